package offline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// chartValues are those that a plan depends on.
type chartValues struct {
	Policies json.RawMessage `json:"policies"`
	Triggers json.RawMessage `json:"triggers"`
}

func (r *reader) readValues(ctx context.Context, at source, document []byte) error {
	var values chartValues
	err := strictjson.UnmarshalCaseSensitivePreserveInts(document, &values)
	if err != nil || values.Policies == nil && values.Triggers == nil {
		return errors.New("it has to be an object with apiVersion and kind, or chart values with policies or triggers")
	}
	var triggers struct{ Resources []schema.GroupKind }
	if values.Triggers != nil && json.Unmarshal(values.Triggers, &triggers) != nil {
		r.report(at, errors.New("triggers.resources: must be a list, each entry with group and kind"))
	}
	for _, kind := range triggers.Resources {
		r.Watched.Kinds = append(r.Watched.Kinds, kind.String())
	}
	var specs map[string]json.RawMessage
	if values.Policies != nil && json.Unmarshal(values.Policies, &specs) != nil {
		return errors.New("policies: must be a map from each policy's name to its spec")
	}
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		// As in Helm, null removes an entry.
		if string(specs[name]) != "null" {
			r.report(at, r.addSpec(ctx, at, name, specs[name]))
		}
	}
	return nil
}

func (r *reader) addSpec(ctx context.Context, at source, name string, spec json.RawMessage) error {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(fmt.Appendf(nil, `{"kind":%q,"spec":%s}`, policyKind, spec)); err != nil {
		return err
	}
	object.SetAPIVersion(v1alpha1.SchemeGroupVersion.String())
	object.SetName(name)
	return r.addPolicy(ctx, at, object)
}

package offline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// addPolicy keeps an invalid policy too, so that all of its faults show and others can name it.
func (r *reader) addPolicy(ctx context.Context, at source, object *unstructured.Unstructured) error {
	name := object.GetName()
	if err := checkName(name, policyKind); err != nil {
		return err
	}
	if file, exists := r.Files[name]; exists {
		return fmt.Errorf("policy %s: it is given twice, first in %s", name, file)
	}
	schema, err := loadSchema()
	if err != nil {
		return err
	}
	refusals := schema.check(ctx, object)
	encoded, _ := object.MarshalJSON() // it was decoded from JSON
	policy, undecoded := plan.DecodeStrictly[v1alpha1.TeardownPolicy](encoded, nil)
	// The schema says better what is wrong with a value that neither takes.
	for _, err := range undecoded {
		if !slices.ContainsFunc(refusals, func(refusal *field.Error) bool { return refusal.Field == err.Field }) {
			refusals = append(refusals, err)
		}
	}
	r.Files[name] = at.file
	r.Policies = append(r.Policies, plan.Compile(name, policy.Spec, refusals...))
	slices.SortFunc(r.Policies, func(a, b plan.Policy) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func checkName(name, kind string) error {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf("metadata.name: %q is no name for a %s", name, kind)
	}
	return nil
}

// Package chartvalues turns the policies in the chart's values into TeardownPolicies. The chart cannot
// make them itself: Helm refuses objects whose CRD is in the same release, and under gardenlet one that
// the API server refuses would fail the installation, and with it every Shoot's reconciliation.
package chartvalues

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// valuesLabel marks a policy as ours, and holds a digest of the values that it was made from.
const valuesLabel = v1alpha1.GroupName + "/from-values"

// Specs holds each policy's spec by its name, undecoded: the API server judges it.
type Specs map[string]json.RawMessage

// Sync makes, changes and removes the policies that come from values. Like Helm, it leaves one alone
// whose values have not changed, so a restart does not undo an operator's edit. The client must not cache.
func Sync(ctx context.Context, c client.Client, specs Specs) error {
	var list v1alpha1.TeardownPolicyList
	if err := c.List(ctx, &list); err != nil {
		return err
	}
	existing := map[string]metav1.ObjectMeta{}
	for _, policy := range list.Items {
		existing[policy.Name] = policy.ObjectMeta
	}
	for _, given := range slices.Sorted(maps.Keys(specs)) {
		name, spec := objectName(given), specs[given]
		meta, digest := existing[name], objectname.New("", 63, given, string(spec))
		delete(existing, name)
		if string(spec) == "null" {
			existing[name] = meta
		} else if meta.Labels[valuesLabel] != digest || meta.Annotations[policystore.RefusalAnnotation] != "" {
			meta.Name = name
			metav1.SetMetaDataLabel(&meta, valuesLabel, digest)
			if err := provide(ctx, c, meta, given, spec); err != nil {
				return fmt.Errorf("policy %s: %w", name, err)
			}
		}
	}
	for name, meta := range existing {
		if meta.Labels[valuesLabel] != "" {
			logf.FromContext(ctx).Info("Removing a policy that is no longer in the values", "policy", name)
			err := c.Delete(ctx, &v1alpha1.TeardownPolicy{ObjectMeta: meta}, client.Preconditions{UID: &meta.UID})
			if client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

func objectName(given string) string {
	if len(given) <= validation.DNS1123LabelMaxLength && len(validation.IsDNS1123Subdomain(given)) == 0 {
		return given
	}
	return objectname.New(given, validation.DNS1123LabelMaxLength, given)
}

// provide has a stand-in take the place of a policy that is refused, so that its clusters are held and
// their Teardowns say why. If its choice of clusters is refused too, it rules none out.
func provide(ctx context.Context, c client.Client, meta metav1.ObjectMeta, given string, spec json.RawMessage) error {
	delete(meta.Annotations, policystore.RefusalAnnotation)
	refusal := fmt.Errorf(
		"%q is no name for a policy: it may have up to 63 of a-z, 0-9, - and dots",
		printable.Clip(given, 80),
	)
	if given == meta.Name {
		refusal = write(ctx, c, meta, spec)
		if apierrors.IsForbidden(refusal) {
			// A 403 is about this policy only if it comes again after another one was allowed.
			if err := write(ctx, client.NewDryRunClient(c), meta, standIn(v1alpha1.TeardownPolicySpec{})); err != nil {
				return err
			}
			refusal = write(ctx, c, meta, spec)
		}
		if !isRefusal(refusal) {
			return refusal
		}
	}
	logf.FromContext(ctx).
		Error(refusal, "A policy in the values is refused, and holds its clusters unless it observes", "policy", meta.Name)
	metav1.SetMetaDataAnnotation(&meta, policystore.RefusalAnnotation, printable.Line(refusal.Error(), 600))
	all := v1alpha1.TeardownPolicySpec{Mode: intendedMode(spec)}
	chosen := all
	if json.Unmarshal(spec, &struct {
		Selector   *metav1.LabelSelector `json:"selector"`
		Namespaces *[]string             `json:"namespaces"`
		Kinds      *[]string             `json:"kinds"`
		OptIn      *bool                 `json:"optIn"`
	}{&chosen.Selector, &chosen.Namespaces, &chosen.Kinds, &chosen.OptIn}) == nil {
		if err := write(ctx, c, meta, standIn(chosen)); !isRefusal(err) {
			return err
		}
	}
	return write(ctx, c, meta, standIn(all))
}

// intendedMode keeps a mistake in a policy that was meant to observe from holding clusters.
func intendedMode(spec json.RawMessage) v1alpha1.Mode {
	var written struct{ Mode string }
	if json.Unmarshal(spec, &written) == nil && strings.EqualFold(written.Mode, string(v1alpha1.ModeObserve)) {
		return v1alpha1.ModeObserve
	}
	return ""
}

// standIn is invalid in itself, because its sweep has no selector.
func standIn(spec v1alpha1.TeardownPolicySpec) json.RawMessage {
	spec.Steps = []v1alpha1.Step{{Name: "refused", Sweep: &v1alpha1.SweepStep{Resources: []string{"none"}}}}
	encoded, _ := json.Marshal(spec) // plain data always encodes
	return encoded
}

func write(ctx context.Context, c client.Client, meta metav1.ObjectMeta, spec json.RawMessage) error {
	meta.ManagedFields = nil
	encoded, err := json.Marshal(map[string]any{
		"apiVersion": v1alpha1.SchemeGroupVersion.String(), "kind": "TeardownPolicy", "metadata": meta, "spec": spec,
	})
	if err != nil {
		return err
	}
	policy, strictly := &unstructured.Unstructured{}, client.FieldValidation(metav1.FieldValidationStrict)
	if err := policy.UnmarshalJSON(encoded); err != nil {
		return err
	}
	if meta.ResourceVersion == "" {
		return c.Create(ctx, policy, strictly)
	}
	return c.Update(ctx, policy, strictly)
}

func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) ||
		apierrors.IsRequestEntityTooLargeError(err)
}

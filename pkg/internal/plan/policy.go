// Package plan turns policies and a tenant's choices into the steps of one teardown. It holds no
// client.
package plan

import (
	"encoding/json"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/celcondition"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
)

// Policy is one version of a policy, checked. Nothing changes it.
type Policy struct {
	Name string
	Spec v1alpha1.TeardownPolicySpec
	// Revision is the name under which Snapshot is stored.
	Revision string
	Snapshot []byte
	// Problem says why the policy is invalid.
	Problem string

	faults   []string
	selector labels.Selector
}

// Compile checks a policy by itself. found are the faults of one that no API server has admitted.
func Compile(name string, spec v1alpha1.TeardownPolicySpec, found ...*field.Error) Policy {
	spec = withObserveDefaults(spec)
	policy := Policy{Name: name, Spec: spec, faults: describe(MergeFaults(found, validate(spec)))}
	policy.Problem = Summarize(policy.faults, "error")
	// Suspending is no new version, and a snapshot that was suspended could never be resumed.
	spec.Suspend = false
	policy.Snapshot, _ = json.Marshal(spec) // it was decoded from JSON
	policy.Revision = objectname.New(name, 63, name, string(policy.Snapshot))
	var err error
	if policy.selector, err = metav1.LabelSelectorAsSelector(&spec.Selector); err != nil {
		// A selector that cannot be read rules no cluster out.
		policy.selector = labels.Everything()
	}
	return policy
}

// Matches reports whether the policy applies to the cluster, or might.
func (p Policy) Matches(spec v1alpha1.TeardownSpec) bool {
	cluster := spec.Cluster
	namesKind := func(entry string) bool { return celcondition.NamesKind(entry, cluster.Kind) }
	_, named := p.choice(spec)
	return p.selector.Matches(labels.Set(cluster.Labels)) &&
		(len(p.Spec.Namespaces) == 0 || slices.Contains(p.Spec.Namespaces, cluster.Namespace)) &&
		(len(p.Spec.Kinds) == 0 || slices.ContainsFunc(p.Spec.Kinds, namesKind)) &&
		(!p.Spec.OptIn || named || spec.ConfigError != "")
}

// Step finds a step's definition.
func (p Policy) Step(name string) (v1alpha1.Step, bool) {
	for _, step := range p.Spec.Steps {
		if step.Name == name {
			return step, true
		}
	}
	return v1alpha1.Step{}, false
}

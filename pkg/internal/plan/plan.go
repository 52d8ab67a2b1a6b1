package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// maxSteps keeps a Teardown's status within what etcd stores.
const maxSteps = 300

// StepID names a step within a teardown.
type StepID struct{ Policy, Name string }

// String gives policy/step.
func (id StepID) String() string { return id.Policy + "/" + id.Name }

// IDOf names the step that a status is about.
func IDOf(status v1alpha1.StepStatus) StepID { return StepID{Policy: status.Policy, Name: status.Name} }

// Step is a step as its next attempt would run it.
type Step struct {
	ID StepID
	// DependsOn has the steps of the policies that come first too.
	DependsOn []StepID
	// Stage is empty for the first one, and while the policy is provisional.
	Stage v1alpha1.Stage
	// HoldsAll means that the step is an approval without dependencies.
	HoldsAll   bool
	Definition v1alpha1.Step
	Revision   string
	Parameters map[string]string
	// ParametersAtDeletion are those that the step's when reads.
	ParametersAtDeletion map[string]string
	// Observes means that the step's policy has the mode Observe.
	Observes bool
	// EditNotTaken says why the step does not follow its policy's latest version.
	EditNotTaken string
	// The limits and Suspended are its policy's.
	MaxConcurrent, MaxClustersPerHour int32
	Suspended                         bool
	// Hold says why no attempt may start.
	Hold *v1alpha1.Cause
}

// Plan is the work of one teardown.
type Plan struct {
	Policies []v1alpha1.PolicySnapshot
	Steps    []Step
	// Unmatched holds the revisions of the policies that exist and do not apply, until the teardown starts.
	Unmatched []string
	// Inventory means that a policy asks for one.
	Inventory bool
	// Warning says what is wrong with the tenant's config, if that holds no step.
	Warning string
}

// Library is what a plan is built from.
type Library struct {
	// Live holds the current policies, sorted by name.
	Live []Policy
	// Snapshots holds, by revision, those of the teardown's policies that could be read.
	Snapshots map[string]Policy
	// Unavailable says, by revision, why a snapshot could not be read or saved.
	Unavailable map[string]error
}

func find(sorted []Policy, name string) (Policy, bool) {
	i, found := slices.BinarySearchFunc(sorted, name, func(p Policy, name string) int { return cmp.Compare(p.Name, name) })
	if !found {
		return Policy{}, false
	}
	return sorted[i], true
}

// Duration is zero for a setting that is left to its default.
func Duration(setting *v1alpha1.Duration) time.Duration {
	return ptr.Deref(setting, v1alpha1.Duration{}).Duration.Duration
}

// DurationOr gives a setting, or else its default.
func DurationOr(setting *v1alpha1.Duration, byDefault time.Duration) time.Duration {
	return cmp.Or(Duration(setting), byDefault)
}

// Causef makes a cause with a formatted message.
func Causef(reason, format string, args ...any) *v1alpha1.Cause {
	return &v1alpha1.Cause{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// HasPolicy reports whether one of a teardown's policies has that name.
func HasPolicy(policies []v1alpha1.PolicySnapshot, name string) bool {
	return slices.ContainsFunc(policies, func(policy v1alpha1.PolicySnapshot) bool { return policy.Name == name })
}

// Held reports whether a step cannot start. Such a plan may want more than it can say.
func (p Plan) Held() bool {
	return slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Hold != nil })
}

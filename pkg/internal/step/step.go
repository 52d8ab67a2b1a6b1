// Package step is the contract between the controller and the kinds of step. Each kind has a folder of its own,
// and package kinds registers them.
package step

import (
	"context"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Attempt is one try of a step.
type Attempt struct {
	Scope

	Definition v1alpha1.Step
	// Saved is the attempt as the Teardown's status has it.
	Saved v1alpha1.Attempt
	// Record is the step's, as the status has it.
	Record v1alpha1.Record
	// Outputs are those of the step's dependencies.
	Outputs plan.Outputs
	// OutputsAreRead means that another step is known to read this one's.
	OutputsAreRead bool
	// Checking is for the final check and for a rehearsal. Nothing may be changed.
	Checking bool
	// Purpose is set for a cluster that lives. So is Observes, if the step's policy has the mode Observe.
	Purpose  Purpose
	Observes bool
	Journal  Journal
}

// Variables are those that the attempt began with.
func (a Attempt) Variables() plan.Variables {
	return plan.Variables{Cluster: a.Teardown.Spec.Cluster, Parameters: a.Saved.Parameters, Outputs: a.Outputs}
}

// Journal is an attempt's line to the controller.
type Journal interface {
	// Launched returns nil once the object is in the saved status.
	Launched(ctx context.Context, object v1alpha1.Object) error
	// Note has the record saved soon.
	Note(record v1alpha1.Record)
	// Save returns nil once the record is in the saved status.
	Save(ctx context.Context, record v1alpha1.Record) error
	// Pin offers the dying cluster's identity, and gives the one that is saved: the first ever offered.
	Pin(ctx context.Context, identity types.UID) (types.UID, error)
	// Progress says what the attempt is waiting for.
	Progress(waitingFor string)
	// Obstacle is Progress for something that keeps the attempt from ending, even when it is told to.
	Obstacle(cause string)
	// Stop is closed when the attempt is to end early, keeping its logs.
	Stop() <-chan struct{}
}

// CleanFunc removes what a scope has launched. It blocks until nothing is left or the deadline passes.
// Once that has been saved, it is called again to go on waiting.
type CleanFunc func(ctx context.Context, cleaning Cleaning) (Cleaned, error)

// Cleaning is a wait for a clean environment.
type Cleaning struct {
	Scope

	// Definitions are those of the attempts in the scope. One that cannot be read is empty.
	Definitions []v1alpha1.Step
	Saved       v1alpha1.Cleaning
	// Objects are those that an attempt has saved as launched.
	Objects []v1alpha1.Object
	// Last asks for Cleaned.NoPodsLeft.
	Last     bool
	Progress func(waitingFor string)
}

// Cleaned is how a wait for a clean environment ended.
type Cleaned struct {
	Clean bool
	// NoPodsLeft means that an uncached read has shown no pod of the whole teardown.
	NoPodsLeft bool
	// Message says what is left.
	Message string
	// Problem says what had to be left in the dying cluster.
	Problem string
	Logs    *v1alpha1.Logs
}

// Scope is an attempt of a teardown or, without a step, the whole teardown.
type Scope struct {
	Teardown *v1alpha1.Teardown
	Step     plan.StepID
	Number   int32
}

// Labels are on all that is made for the scope.
func (s Scope) Labels() map[string]string {
	labels := map[string]string{v1alpha1.LabelClusterUID: string(s.Teardown.Spec.Cluster.UID)}
	if s.Step != (plan.StepID{}) {
		labels[v1alpha1.LabelPolicy], labels[v1alpha1.LabelStep] = s.Step.Policy, s.Step.Name
	}
	if s.Number != 0 {
		labels[v1alpha1.LabelAttempt] = s.Ordinal()
	}
	return labels
}

// Ordinal is the attempt's number, "rehearsal" or "readiness".
func (s Scope) Ordinal() string {
	switch s.Number {
	case rehearsal:
		return "rehearsal"
	case readiness:
		return "readiness"
	}
	return strconv.Itoa(int(s.Number))
}

// Meta is for an object of the scope. Its name is the same on every call, and leaves room for a short
// suffix within a DNS label.
func (s Scope) Meta(namespace, suffix string) metav1.ObjectMeta {
	const maxClusterName, maxStem = 16, 44
	cluster := s.Teardown.Spec.Cluster.Name
	name := objectname.New(cluster[:min(len(cluster), maxClusterName)]+" "+s.Step.Name, maxStem, string(s.Teardown.UID),
		s.Step.String())
	if s.Number != 0 {
		name += "-" + s.Ordinal()
	}
	return metav1.ObjectMeta{
		Namespace:       namespace,
		Name:            name + suffix,
		Labels:          s.Labels(),
		OwnerReferences: []metav1.OwnerReference{s.Teardown.Reference()},
	}
}

package step

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The numbers of attempts for a cluster that lives. They differ, so that neither removes the other's pods.
const rehearsal, readiness = -1, -2

// Purpose says who has asked for a rehearsal.
type Purpose int

const (
	// ForReadiness does what ForPlan does, so that the two never disagree. It keeps no log.
	ForReadiness Purpose = iota + 1
	// ForPlan looks at clusters and clouds only.
	ForPlan
	// ForPreflight may also read from other systems.
	ForPreflight
)

// Rehearsal is an attempt that may only look.
func Rehearsal(teardown *v1alpha1.Teardown, planned plan.Step, purpose Purpose, progress func(string)) Attempt {
	number := int32(rehearsal)
	if purpose == ForReadiness {
		number = readiness
	}
	return Attempt{
		Scope: Scope{
			Teardown: teardown, Step: planned.ID, Number: number,
		},
		Definition: planned.Definition,
		Checking:   true,
		Purpose:    purpose,
		Observes:   planned.Observes,
		Saved: v1alpha1.Attempt{
			StartedAt: metav1.NowMicro(), Parameters: planned.Parameters,
		},
		Journal: unsavedJournal(progress),
	}
}

// AllRehearsals covers what any rehearsal of a teardown has made.
func AllRehearsals(teardown *v1alpha1.Teardown) Scope {
	return Scope{Teardown: teardown, Number: rehearsal}
}

// Rehearsing reports whether the cluster lives.
func (s Scope) Rehearsing() bool { return s.Number < 0 }

// UnsavedJournal saves nothing, so whatever has to be saved first never happens. It passes on progress.
func UnsavedJournal(progress func(waitingFor string)) Journal { return unsavedJournal(progress) }

type unsavedJournal func(waitingFor string)

func (unsavedJournal) Launched(context.Context, v1alpha1.Object) error { return nil }

func (unsavedJournal) Note(v1alpha1.Record) {}

func (unsavedJournal) Save(context.Context, v1alpha1.Record) error {
	return errors.New("a rehearsal changes nothing")
}

func (unsavedJournal) Pin(_ context.Context, identity types.UID) (types.UID, error) {
	return identity, nil
}

func (f unsavedJournal) Progress(waitingFor string) { f(waitingFor) }

func (f unsavedJournal) Obstacle(cause string) { f(cause) }

func (unsavedJournal) Stop() <-chan struct{} { return nil }

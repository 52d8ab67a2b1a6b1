// Package notify tells other systems about teardowns. It reads the cache and never writes a Teardown, so it can neither
// hold nor slow a deletion.
package notify

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Event is what a receiver can ask to be told of.
type Event string

// The events. The last three are the phases of a teardown that has ended.
const (
	Blocked          Event = v1alpha1.ConditionBlocked
	AwaitingApproval Event = "WaitingForApproval"
	NotReady         Event = "NotReady"
	Incomplete             = Event(v1alpha1.PhaseIncomplete)
	Abandoned              = Event(v1alpha1.PhaseAbandoned)
	Succeeded              = Event(v1alpha1.PhaseSucceeded)
)

var (
	defaultEvents = []Event{Blocked, AwaitingApproval, NotReady, Incomplete, Abandoned}
	allEvents     = append(slices.Clone(defaultEvents), Succeeded)
)

// notice is one event of one teardown. It follows from the saved status alone, so a restart finds it again, with the
// same ID.
type notice struct {
	id    string
	event Event
	// cause is what the teardowns of one chat message have in common.
	cause   engine.Blocker
	message string
	since   time.Time
	seed    string
	// teardown is the cache's, and must not be changed.
	teardown *v1alpha1.Teardown
	// isSummary is for a receiver that has found the whole receipt too large.
	isSummary bool
}

func noticesOf(teardown *v1alpha1.Teardown) (notices []notice) {
	status := teardown.Status
	// The ID leaves the reason out, or a step that fails in two ways by turns would be reported again and again.
	add := func(event Event, since metav1.Time, cause engine.Blocker, message string) {
		id := uuid.NewSHA1(uuid.NameSpaceOID,
			fmt.Appendln(nil, teardown.UID, event, since.Unix(), cause.Step, len(status.EarlierVerdicts))).String()
		notices = append(notices,
			notice{id: id, event: event, cause: cause, message: message, since: since.Time, teardown: teardown})
	}
	switch ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); {
	case teardown.Annotations[v1alpha1.AnnotationCopyOf] != "":
	case status.FinishedAt != nil:
		add(Event(status.Phase), *status.FinishedAt, engine.Blocker{}, status.Message)
	case status.Blocked():
		since := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBlocked).LastTransitionTime
		blocker := engine.BlockerOf(status)
		if !engine.IsApprovalReason(blocker.Reason) {
			add(Blocked, since, blocker, status.Message)
		}
		for _, step := range engine.ApprovalRequests(status) {
			add(AwaitingApproval, since, engine.Blocker{Step: plan.IDOf(step)}, step.Message)
		}
	case ready != nil && ready.Status == metav1.ConditionFalse:
		add(NotReady, ready.LastTransitionTime, engine.Blocker{Reason: ready.Reason}, ready.Message)
	}
	return notices
}

// isEnd reports whether the notice is about a receipt.
func (n notice) isEnd() bool { return v1alpha1.Phase(n.event).Ended() }

package cloudresource

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const (
	maxAddresses, maxFinalizers, maxComplaint = 4, 4, 200

	// minWait is what a load balancer gets that is found late: Gardener can take hours to reach the step.
	minWait = 5 * time.Minute
	// An event follows the release of the finalizer, so it may still be on its way.
	eventWait = 15 * time.Second
	// vanishedWait is short, because the Service went long before the step looked.
	vanishedWait = 5 * time.Second
	// reclaimTime covers a forced detach, after 6 minutes, and the provisioner's longest backoff, of 5.
	reclaimTime = 15 * time.Minute
	// stillAttached is how the CSI provisioner says that it waits for a detach. It has not asked the cloud yet.
	stillAttached = "is still attached to node"
)

// Rules say what the caller can vouch for, and how long it waits. The zero value is the inventory's.
type Rules struct {
	// Deleting is for a step, which deletes the objects itself. Only then does the release of a cleanup
	// finalizer confirm anything: before the teardown's turn, Gardener strips finalizers.
	Deleting bool
	// Assume makes a resource Assumed, and not Unconfirmed, when its object is gone and nothing confirms the removal.
	Assume bool
	// ConfirmWithin counts from ClusterDeletedAt. If it is zero, an object is awaited for as long as it exists.
	ConfirmWithin    time.Duration
	ClusterDeletedAt time.Time
}

type presence int

const (
	// unlisted is for a resource from a saved status, until a list has shown whether its object exists.
	unlisted presence = iota
	present
	absent
)

// entry is a resource, and what is known of it beyond the status.
type entry struct {
	v1alpha1.Asset

	presence presence
	// last is the latest observation, if this process has had one.
	last   Observation
	lostAt time.Time
	// sparedBecause is the caller's own reason to keep it.
	sparedBecause string
	// claimRemains means that a PersistentVolume has gone from under its PersistentVolumeClaim.
	claimRemains bool
}

// see takes in a state of an object that exists.
func (e *entry) see(seen Observation, events history, rules Rules) {
	e.seeFinalizers(seen, rules)
	if seen.Kind == v1alpha1.AssetLoadBalancer && seen.Wanted {
		e.renewLoadBalancer(seen, events)
	}
	if seen.ObjectKind == Service && !seen.DeletedAt.IsZero() {
		e.EventsUpTo = new(Seconds(seen.DeletedAt.Add(-time.Second)))
	}
	// An object loses its addresses before it goes, so none is dropped here.
	for _, id := range seen.IDs {
		if !slices.Contains(e.IDs, id) && len(e.IDs) < maxAddresses {
			e.IDs = append(e.IDs, id)
		}
	}
	// A provisioner ignores a PersistentVolume that somebody else has deleted first, unless its finalizer is on it.
	reclaimable := e.Reclaiming || seen.DeletedAt.IsZero() || seen.CleanupFinalizer != ""
	e.Reclaiming = seen.Released && reclaimable && len(e.IDs) > 0
	e.NeedsProof = e.NeedsProof || seen.DeletedWhileBound
	e.Driver, e.KeepsAddress, e.Unwatched = seen.Driver, seen.KeepsAddress, seen.ClaimUnknown
	e.presence, e.last, e.Vanished, e.claimRemains = present, seen, false, false
}

// seeFinalizers keeps track of the finalizer whose release would confirm the removal.
func (e *entry) seeFinalizers(seen Observation, rules Rules) {
	// Only a step that has seen the finalizer can take its absence for a release.
	released := rules.Deleting && !e.Vanished && !seen.Wanted
	if seen.Kind == v1alpha1.AssetLoadBalancer {
		others := slices.DeleteFunc(slices.Clone(seen.Finalizers), func(name string) bool { return name == ServiceFinalizer })
		e.HeldBy = append([]string(nil), others[:min(len(others), maxFinalizers)]...)
		// The finalizers that remain say nothing of it, unless the object has a new load balancer by now.
		replaced := seen.Wanted && len(seen.IDs) > 0 && !slices.Contains(e.IDs, seen.IDs[0])
		if e.Finalizer != "" && e.Finalizer != ServiceFinalizer && !slices.Contains(others, e.Finalizer) && !replaced {
			e.FinalizerLost = e.FinalizerLost || !released
			return
		}
		e.FinalizerLost = false
	}
	if !released || seen.DeletedAt.IsZero() || seen.CleanupFinalizer != "" {
		e.Finalizer = seen.CleanupFinalizer
	}
}

// renewLoadBalancer forgets what became of an earlier load balancer of the same object.
func (e *entry) renewLoadBalancer(seen Observation, events history) {
	// An address that it has given up may be somebody else's by now.
	if len(seen.IDs) > 0 || e.State == v1alpha1.AssetGone {
		e.IDs = nil
	}
	if !events.deleted.IsZero() {
		e.EventsUpTo = new(Seconds(events.deleted))
	}
	e.NeedsProof, e.Complaint = false, ""
}

// hear takes in the events since the removal began. A controller that has announced the removal, or has
// complained of it, would also announce its end: the release of its finalizer alone is then no proof.
func (e *entry) hear(events history) {
	began := e.last.DeletedAt
	if e.ObjectKind == Service && (e.presence == present && e.last.Wanted) {
		return
	}
	if e.isRecent(events.deleting) {
		e.NeedsProof, began = true, cmp.Or(began, events.deleting)
	}
	// Only a Service's complaint can be about anything but its removal.
	complaint := events.complaint
	if complaint.Reason != "" &&
		(e.ObjectKind != Service || !began.IsZero() && !Seconds(complaint.At).Time.Before(began)) {
		e.NeedsProof, e.Complaint = true, printable.Line(complaint.Reason+": "+complaint.Message, maxComplaint)
	}
}

// noteStall marks a volume whose deletion has failed or is overdue. People force such PersistentVolumes away, with the
// same requests that a provisioner sends when it is done. So their removal proves nothing.
func (e *entry) noteStall(complaint Event, now time.Time) {
	failed := complaint.Reason == VolumeDeleteFailedEvent && !strings.Contains(complaint.Message, stillAttached)
	overdue := e.presence == present && e.last.KeptBecause == "" && !e.last.ReleasedAt.IsZero() &&
		now.Sub(e.last.ReleasedAt) > reclaimTime
	e.Stalled = e.Stalled || failed || overdue
}

// isRecent reports whether an event of that time is about the Service's present load balancer.
func (e *entry) isRecent(at time.Time) bool {
	return !at.IsZero() && (e.EventsUpTo == nil || Seconds(at).After(e.EventsUpTo.Time))
}

// confirmation says what shows that the resource of an absent object is gone, if anything does.
func (e *entry) confirmation(events history) string {
	// The service controller sends its event even where another controller owns the load balancer. That one's
	// finalizer may have been stripped.
	announced := e.isRecent(events.deleted) && !events.deleted.Before(events.ensuring) &&
		(!e.Vanished || len(e.HeldBy) == 0)
	switch {
	case e.FinalizerLost, e.Stalled:
	case e.Reclaiming:
		return "its driver has reclaimed it"
	case e.Finalizer != "" && !e.Vanished && !e.NeedsProof:
		return "finalizer " + e.Finalizer + " was released"
	case announced:
		return "a " + DeletedEvent + " event says so"
	}
	return ""
}

// judge gives the state that follows from all that is known, and why.
func (r Rules) judge(e *entry, events history, now time.Time) (v1alpha1.AssetState, string) {
	switch {
	case e.presence == present:
		return r.judgePresent(e, now)
	case e.presence == unlisted, !IsOpen(e.Asset):
		return e.State, ""
	case e.claimRemains:
		return v1alpha1.AssetUnconfirmed, "its PersistentVolume went before its PersistentVolumeClaim"
	case e.confirmation(events) != "":
		return v1alpha1.AssetGone, e.confirmation(events)
	case r.Assume:
		return v1alpha1.AssetAssumed, "its " + e.ObjectKind + " is gone"
	case e.State == v1alpha1.AssetAwaited && now.Before(r.waitsUntil(e)):
		return v1alpha1.AssetAwaited, ""
	}
	return v1alpha1.AssetUnconfirmed, "its " + e.ObjectKind + " is gone, and nothing has confirmed its removal"
}

func (r Rules) judgePresent(e *entry, now time.Time) (v1alpha1.AssetState, string) {
	if why := cmp.Or(e.last.KeptBecause, e.sparedBecause); why != "" {
		return v1alpha1.AssetKept, why
	}
	overdue := e.State == v1alpha1.AssetUnconfirmed || !now.Before(r.waitsUntil(e))
	if r.ConfirmWithin > 0 && !e.last.DeletedAt.IsZero() && overdue {
		return v1alpha1.AssetUnconfirmed, "no confirmation came in time"
	}
	return v1alpha1.AssetAwaited, ""
}

// waitsUntil gives the time at which an awaited resource becomes unconfirmed.
func (r Rules) waitsUntil(e *entry) time.Time {
	switch {
	case r.ConfirmWithin == 0, e.presence == absent && e.ObjectKind != Service:
		return time.Time{} // no event can come
	case e.presence == absent && e.Vanished:
		return e.Since.Add(vanishedWait)
	case e.presence == absent && e.Finalizer != "":
		return e.lostAt.Add(eventWait)
	}
	return Later(r.ClusterDeletedAt.Add(r.ConfirmWithin), e.Since.Add(min(r.ConfirmWithin, minWait)))
}

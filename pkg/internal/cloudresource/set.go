package cloudresource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// MaxTracked keeps one cluster from filling the memory that all teardowns share.
const MaxTracked = 10_000

// Set is the resources of one cluster. It is not safe for concurrent use.
type Set struct {
	rules Rules
	// Changed, if it is set, is told of each new state and why.
	Changed func(resource v1alpha1.Asset, why string)

	entries []*entry
	byUID   map[types.UID]*entry
	events  map[types.UID]history
	// sparedClaims have the label that keeps their resources.
	sparedClaims map[v1alpha1.AssetKind]sets.Set[types.NamespacedName]
	// gap says what was missed for good.
	gap string
}

// NewSet goes on from what Save has given.
func NewSet(rules Rules, saved []v1alpha1.Asset, gap string) *Set {
	s := &Set{rules: rules, byUID: map[types.UID]*entry{}, events: map[types.UID]history{}, gap: gap}
	s.sparedClaims = map[v1alpha1.AssetKind]sets.Set[types.NamespacedName]{}
	for _, resource := range saved {
		s.add(*resource.DeepCopy())
	}
	return s
}

func (s *Set) add(resource v1alpha1.Asset) *entry {
	resource.ObjectKind = ObjectKindOf(resource)
	e := &entry{Asset: resource}
	s.entries, s.byUID[resource.UID] = append(s.entries, e), e
	return e
}

// Inherit adds what the inventory knows, before the first list. If the object turns out to be absent, somebody
// else has removed it.
func (s *Set) Inherit(resource v1alpha1.Asset, now time.Time) {
	if known := s.byUID[resource.UID]; known != nil {
		known.Reclaiming, known.Stalled = known.Reclaiming || resource.Reclaiming, known.Stalled || resource.Stalled
		return
	}
	e := s.add(*resource.DeepCopy())
	e.Vanished = true
	if IsOpen(e.Asset) {
		e.State, e.Since = v1alpha1.AssetAwaited, Seconds(now)
	}
}

// See takes in the states of an object in their order.
func (s *Set) See(seen Observation, now time.Time) {
	e := s.byUID[seen.UID]
	if e == nil && !seen.OnlyIfKnown {
		e = s.track(v1alpha1.Asset{Kind: seen.Kind, ObjectKind: seen.ObjectKind, Object: seen.Object, UID: seen.UID}, now)
	}
	if e != nil {
		e.see(seen, s.events[e.UID], s.rules)
		s.update(e, now)
	}
}

// SeeIfNew is for a state that may be older or newer than those which See gets.
func (s *Set) SeeIfNew(seen Observation, now time.Time) {
	if s.byUID[seen.UID] == nil {
		s.See(seen, now)
	}
}

// track is nil if there is no room.
func (s *Set) track(resource v1alpha1.Asset, now time.Time) *entry {
	if s.Full() {
		s.gap = fmt.Sprintf("the cluster has more than %d load balancers, volumes and snapshots", MaxTracked)
		return nil
	}
	resource.State, resource.Since = v1alpha1.AssetAwaited, Seconds(now)
	return s.add(resource)
}

// Full reports whether further resources are not tracked.
func (s *Set) Full() bool { return len(s.entries) >= MaxTracked }

// Lose is for an object that has left the API, or that no longer stands for a resource.
func (s *Set) Lose(uid types.UID, now time.Time) {
	e := s.byUID[uid]
	if e == nil || e.presence == absent {
		return
	}
	e.presence, e.lostAt = absent, now
	if !s.rules.Deleting && !e.Vanished {
		e.Vanished, e.Since = true, Seconds(now)
	}
	s.update(e, now)
}

// List is a whole list of one kind of object. Each of its objects has been given to See.
type List struct {
	ObjectKind string
	UIDs       sets.Set[types.UID]
	// Claims were listed after the PersistentVolumes.
	Claims []Claim
}

// EndList loses the objects that a list lacks.
func (s *Set) EndList(list List, now time.Time) {
	missing := func(e *entry) bool {
		ofKind := e.ObjectKind == list.ObjectKind || list.ObjectKind == PersistentVolume && e.Kind == v1alpha1.AssetVolume
		return ofKind && !list.UIDs.Has(e.UID)
	}
	for _, e := range s.entries {
		// Only a watch shows the last state of an object.
		e.Unwatched = e.Unwatched || missing(e) && e.presence != absent && !e.Vanished && !s.rules.Deleting
	}
	claimed := s.findLostVolumes(list.Claims, missing, now)
	for _, e := range s.entries {
		switch {
		case claimed[e]:
			// It does not count as vanished, so a living cluster's inventory keeps it for as long as the claim exists.
			e.presence, e.claimRemains, e.NeedsProof, e.Reclaiming, e.Vanished = absent, true, true, false, false
			s.update(e, now)
		case missing(e):
			s.Lose(e.UID, now)
		}
	}
}

// findLostVolumes gives the volumes whose PersistentVolume has gone from under a claim.
func (s *Set) findLostVolumes(claims []Claim, missing func(*entry) bool, now time.Time) map[*entry]bool {
	byName, lost := map[string]*entry{}, map[*entry]bool{}
	for _, e := range s.entries {
		if e.ObjectKind == PersistentVolume && missing(e) && e.State != v1alpha1.AssetGone {
			byName[e.Object] = e
		}
	}
	for _, claim := range claims {
		e := cmp.Or(byName[claim.Volume], s.byUID[claim.UID])
		if e == nil && claim.Lost {
			e = s.track(v1alpha1.Asset{
				Kind:       v1alpha1.AssetVolume,
				ObjectKind: PersistentVolumeClaim,
				Object:     claim.Object,
				UID:        claim.UID,
				IDs:        []string{claim.Volume},
			}, now)
		}
		if e != nil && (claim.Lost || e.ObjectKind == PersistentVolume) {
			lost[e] = true
		}
	}
	return lost
}

// Forget drops resources.
func (s *Set) Forget(drop func(v1alpha1.Asset) bool) {
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool {
		dropped := drop(e.Asset)
		if dropped {
			delete(s.byUID, e.UID)
		}
		return dropped
	})
}

// Hear takes in an event. Events may come in any order, and before their objects.
func (s *Set) Hear(event Event, now time.Time) {
	e := s.byUID[event.UID]
	event.Message = printable.Clip(event.Message, 2*maxComplaint)
	events, counts := s.events[event.UID].with(event)
	if !counts || e == nil && len(s.events) >= MaxTracked {
		return
	}
	s.events[event.UID] = events
	if e != nil {
		s.update(e, now)
	}
}

// Spare keeps a resource for a reason of the caller's own. An empty reason takes that back.
func (s *Set) Spare(uid types.UID, because string, now time.Time) {
	if e := s.byUID[uid]; e != nil {
		e.sparedBecause = because
		s.update(e, now)
	}
}

// SpareClaims keeps the resources of a kind whose PersistentVolumeClaims or VolumeSnapshots are these, and no longer those
// of the claims that were given before. The caller must not change the set afterwards.
func (s *Set) SpareClaims(kind v1alpha1.AssetKind, claims sets.Set[types.NamespacedName], now time.Time) {
	before := s.sparedClaims[kind]
	s.sparedClaims[kind] = claims
	for _, e := range s.entries {
		if e.Kind == kind && claims.Has(e.last.Claim) != before.Has(e.last.Claim) {
			s.update(e, now)
		}
	}
}

// HasObject reports whether a resource's object was there when it was last observed.
func (s *Set) HasObject(uid types.UID) bool {
	e := s.byUID[uid]
	return e != nil && e.presence == present
}

// Find gives a resource as it stands at that time, and what a wait for it can say. It reports false if there is none.
func (s *Set) Find(uid types.UID, now time.Time) (resource v1alpha1.Asset, cause string, found bool) {
	e := s.byUID[uid]
	if e == nil {
		return resource, "", false
	}
	s.update(e, now)
	causes := []string{e.last.Status, e.Complaint}
	if e.Kind == v1alpha1.AssetLoadBalancer {
		causes[0] = "address " + cmp.Or(strings.Join(e.IDs, ", "), "unknown")
	}
	awaitsEvent := e.presence == absent || e.Finalizer == "" && !e.last.Wanted
	if e.ObjectKind == Service && e.State == v1alpha1.AssetAwaited && awaitsEvent && !s.rules.Assume {
		causes = append(causes, "no "+DeletedEvent+" event yet, which is awaited until "+phrase.Clock(s.rules.waitsUntil(e)))
	}
	return *e.DeepCopy(), phrase.Join(causes...), true
}

func (s *Set) update(e *entry, now time.Time) {
	events := s.events[e.UID]
	if e.presence != unlisted && (e.presence == present || e.State != v1alpha1.AssetGone) {
		e.hear(events)
		e.noteStall(events.complaint, now)
	}
	state, why := s.rules.judge(e, events, now)
	// Two watches have no common order, so this holds for an object that has just gone, too.
	if s.sparedClaims[e.Kind].Has(e.last.Claim) && state != v1alpha1.AssetGone {
		state, why = v1alpha1.AssetKept, "its claim has the label "+v1alpha1.LabelNoCleanup
	}
	if state == e.State {
		return
	}
	e.State, e.Since = state, Seconds(now)
	if state == v1alpha1.AssetGone {
		e.Complaint, e.HeldBy = "", nil
	}
	if s.Changed != nil {
		s.Changed(e.Asset, why)
	}
}

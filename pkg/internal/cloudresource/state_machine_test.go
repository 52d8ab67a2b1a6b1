package cloudresource

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var (
	deletedAt = time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)
	stepRules = Rules{Deleting: true, ConfirmWithin: 2 * time.Hour, ClusterDeletedAt: deletedAt}
)

// run is a set with one resource, and a clock.
type run struct {
	*Set

	now time.Time
}

type move func(*run)

func play(rules Rules, moves ...move) v1alpha1.Asset {
	r := &run{NewSet(rules, nil, ""), deletedAt}
	for _, move := range moves {
		move(r)
	}
	resource, _, _ := r.Find("x", r.now)
	return resource
}

func wait(duration time.Duration) move { return func(r *run) { r.now = r.now.Add(duration) } }

func lose(r *run) { r.Lose("x", r.now) }

func event(reason string) move {
	return func(r *run) { r.Hear(Event{UID: "x", Reason: reason, Message: "it is protected", At: r.now}, r.now) }
}

func see(seen Observation, deleted bool, finalizers []string) move {
	return func(r *run) {
		if seen.UID, seen.Object, seen.Finalizers, seen.Wanted = "x", "shop/web", finalizers, !deleted; deleted {
			seen.DeletedAt = r.now
		}
		for _, finalizer := range finalizers {
			if !strings.HasPrefix(finalizer, "example.com/") {
				seen.CleanupFinalizer = finalizer
			}
		}
		r.See(seen, r.now)
	}
}

func service(deleted bool, finalizers ...string) move {
	return see(Observation{Kind: v1alpha1.AssetLoadBalancer, ObjectKind: Service, IDs: []string{"192.0.2.1"}}, deleted,
		finalizers)
}

func volume(released, deleted bool, finalizers ...string) move {
	return see(Observation{
		Kind:              v1alpha1.AssetVolume,
		ObjectKind:        PersistentVolume,
		IDs:               []string{"vol-1"},
		Released:          released,
		ReleasedAt:        deletedAt,
		DeletedWhileBound: deleted && !released,
	}, deleted, finalizers)
}

const living, deleted, bound, released = false, true, false, true

func TestWhatConfirmsALoadBalancer(t *testing.T) {
	const gone, awaited, unconfirmed = v1alpha1.AssetGone, v1alpha1.AssetAwaited, v1alpha1.AssetUnconfirmed
	guarded, terminating, later := service(living, ServiceFinalizer), service(deleted, ServiceFinalizer), wait(time.Minute)
	for name, test := range map[string]struct {
		moves             []move
		toStep, inventory v1alpha1.AssetState
	}{
		"the Service with the finalizer has gone": {[]move{guarded, terminating, lose}, gone, unconfirmed},
		"the finalizer came after the list":       {[]move{service(living), terminating, lose}, gone, unconfirmed},
		"an event":                                {[]move{service(living), lose, later, event(DeletedEvent)}, gone, gone},
		"an event that overtakes the watch":       {[]move{guarded, terminating, event(DeletedEvent), lose}, gone, gone},
		"a late event":                            {[]move{service(living), lose, wait(9 * time.Hour), lose, event(DeletedEvent)}, gone, gone},

		"not while another finalizer is left":     {[]move{guarded, service(deleted, "example.com/a"), event(DeletedEvent)}, awaited, awaited},
		"not a Service that has merely gone":      {[]move{service(living), lose}, awaited, unconfirmed},
		"not a finalizer lost while it lived":     {[]move{guarded, service(living), lose}, awaited, unconfirmed},
		"not an event from before":                {[]move{event(DeletedEvent), later, service(living), lose}, awaited, unconfirmed},
		"not an event before a new load balancer": {[]move{guarded, event(DeletedEvent), later, event(EnsuringEvent), service(living), lose}, awaited, unconfirmed},
		"not an event beside the finalizer":       {[]move{guarded, terminating, event(DeletedEvent)}, awaited, awaited},
		"not a release after a complaint":         {[]move{guarded, terminating, event(SyncFailedEvent), lose, later}, unconfirmed, unconfirmed},
		"not a release that lacks its event":      {[]move{guarded, terminating, event(DeletingEvent), lose, later}, unconfirmed, unconfirmed},

		"nothing by the limit":                  {[]move{guarded, terminating, wait(2 * time.Hour)}, unconfirmed, awaited},
		"one that is found late gets some time": {[]move{wait(3 * time.Hour), service(living), lose, later}, awaited, unconfirmed},
		"the limit never excuses a living one":  {[]move{guarded, wait(9 * time.Hour)}, awaited, awaited},
	} {
		NewWithT(t).Expect(play(stepRules, test.moves...).State).To(Equal(test.toStep), name)
		NewWithT(t).Expect(play(Rules{}, test.moves...).State).To(Equal(test.inventory), "in the inventory: "+name)
	}
}

func TestWhatConfirmsAVolumeThatHasGone(t *testing.T) {
	for name, test := range map[string]struct {
		moves []move
		want  v1alpha1.AssetState
	}{
		"released, then deleted":                {[]move{volume(released, living), volume(released, deleted)}, v1alpha1.AssetGone},
		"deleted first, but guarded":            {[]move{volume(bound, deleted), volume(released, deleted, "provisioner")}, v1alpha1.AssetGone},
		"not when deleted first":                {[]move{volume(bound, deleted), volume(released, deleted)}, v1alpha1.AssetUnconfirmed},
		"not when it went unseen":               {[]move{volume(bound, living)}, v1alpha1.AssetUnconfirmed},
		"not when its provisioner has given up": {[]move{volume(released, living), volume(bound, deleted)}, v1alpha1.AssetUnconfirmed},
	} {
		for _, rules := range []Rules{{}, {Deleting: true}} {
			NewWithT(t).Expect(play(rules, append(test.moves, lose)...).State).To(Equal(test.want), name)
		}
	}
}

func TestTheRemovalOfAStalledVolumeConfirmsNothing(t *testing.T) {
	awaitDetach := func(r *run) {
		r.Hear(Event{
			UID: "x", Reason: VolumeDeleteFailedEvent, Message: "persistentvolume x is still attached to node a", At: r.now,
		}, r.now)
	}
	restart := func(r *run) { r.Set = NewSet(r.rules, r.Save().Assets, "") }
	for name, test := range map[string]struct {
		meanwhile []move
		want      v1alpha1.AssetState
	}{
		"its provisioner waits for a detach": {[]move{awaitDetach, wait(11 * time.Minute)}, v1alpha1.AssetGone},
		"its provisioner fails":              {[]move{event(VolumeDeleteFailedEvent)}, v1alpha1.AssetUnconfirmed},
		"the failure's event expires":        {[]move{event(VolumeDeleteFailedEvent), restart}, v1alpha1.AssetUnconfirmed},
		"no provisioner answers":             {[]move{wait(16 * time.Minute)}, v1alpha1.AssetUnconfirmed},
		"it is never detached":               {[]move{awaitDetach, wait(time.Hour)}, v1alpha1.AssetUnconfirmed},
	} {
		moves := slices.Concat([]move{volume(released, living)}, test.meanwhile, []move{volume(released, deleted), lose})
		for _, rules := range []Rules{{}, {Deleting: true}} {
			NewWithT(t).Expect(play(rules, moves...).State).To(Equal(test.want), name)
		}
	}
}

func TestAnAssumptionIsNamedAsOne(t *testing.T) {
	NewWithT(t).Expect(play(Rules{Deleting: true, Assume: true}, service(living), lose).State).
		To(Equal(v1alpha1.AssetAssumed))
}

func TestALivingServiceHasItsPresentAddressAndADyingOneItsLast(t *testing.T) {
	at := func(addresses ...string) move {
		return see(Observation{Kind: v1alpha1.AssetLoadBalancer, ObjectKind: Service, IDs: addresses}, living, nil)
	}

	NewWithT(t).Expect(play(Rules{}, at("192.0.2.1"), at("192.0.2.2"), at()).IDs).To(ConsistOf("192.0.2.2"))
}

func TestALeftoverNamesWhatHeldItAndWhatTheCloudSaid(t *testing.T) {
	resource := play(stepRules, service(deleted, ServiceFinalizer, "example.com/a"), event(SyncFailedEvent),
		wait(2*time.Hour))

	NewWithT(t).Expect(Describe(resource)).To(And(HaveField("ID", "192.0.2.1"), HaveField("Note", And(
		HavePrefix("Service shop/web, held by finalizer example.com/a"),
		HaveSuffix("SyncLoadBalancerFailed: it is protected")))))
}

func setOf(count int) *Set {
	s := NewSet(Rules{Deleting: true}, nil, "")
	for i := range count {
		s.See(
			Observation{
				Kind:       v1alpha1.AssetVolume,
				ObjectKind: PersistentVolume,
				UID:        types.UID(fmt.Sprint(i)),
				IDs:        []string{"vol"},
				Released:   true,
			},
			deletedAt,
		)
	}
	return s
}

func TestAFullStatusDropsWhatIsGoneFirstAndOwnsUpToTheRest(t *testing.T) {
	g, s := NewWithT(t), setOf(savedLimit.Count+1)
	saved, gap := s.Save().Assets, s.Save().Gap
	g.Expect(saved).To(HaveLen(savedLimit.Count))
	_, gapAfterRestart := NewSet(Rules{}, saved, gap).All()
	g.Expect(gapAfterRestart).To(ContainSubstring("more load balancers, volumes and snapshots than a status can hold"))

	s.Lose("7", deletedAt)

	saved, gap = s.Save().Assets, s.Save().Gap
	g.Expect(saved).To(And(HaveLen(savedLimit.Count), HaveEach(HaveField("State", v1alpha1.AssetAwaited))))
	g.Expect(gap).To(BeEmpty())
}

func TestWhatIsBeyondTheLimitOfMemoryLeavesAGap(t *testing.T) {
	all, gap := setOf(MaxTracked + 1).All()

	NewWithT(t).Expect(all).To(HaveLen(MaxTracked))
	NewWithT(t).Expect(gap).To(ContainSubstring("more than 10000"))
}

func TestASetSaysWhenItHasNoRoomForARetainedDisk(t *testing.T) {
	for others, want := range map[int]bool{savedLimit.Count - 1: false, savedLimit.Count: true} {
		all := []v1alpha1.Asset{{Kind: v1alpha1.AssetVolume, UID: "kept", State: v1alpha1.AssetKept}}
		for i := range others {
			all = append(
				all,
				v1alpha1.Asset{Kind: v1alpha1.AssetVolume, UID: types.UID(strconv.Itoa(i)), State: v1alpha1.AssetAwaited},
			)
		}
		set := NewSet(Rules{}, all, "")

		NewWithT(t).Expect(set.Save().OmitsKept).To(Equal(want))
	}
}

func TestADiskWhoseEndOnlyAListHasShownIsUnwatched(t *testing.T) {
	set := NewSet(Rules{}, []v1alpha1.Asset{
		{Kind: v1alpha1.AssetVolume, UID: "missing", State: v1alpha1.AssetAwaited},
		{Kind: v1alpha1.AssetVolume, UID: "watched", State: v1alpha1.AssetAwaited},
	}, "")

	set.Lose("watched", time.Now())
	set = NewSet(Rules{}, set.Save().Assets, "")
	set.EndList(List{ObjectKind: PersistentVolume}, time.Now())

	NewWithT(
		t,
	).Expect(set.Save().Assets).
		To(HaveExactElements(HaveField("Unwatched", true), HaveField("Unwatched", false)))
}

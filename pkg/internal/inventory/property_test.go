package inventory

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
)

// simulation shows a model to the state machine: first to the inventory's, and then perhaps to a step's.
type simulation struct {
	model

	random *rand.Rand
	moves  []string

	rules cloudresource.Rules
	set   *cloudresource.Set
	saved []byte
	// The numbers of changes and events that have been delivered or missed, and of events that have expired.
	delivered, heard, expired int
	// renewedAt is the change with which a Service last became a LoadBalancer again.
	renewedAt int
	// forged means that somebody has done by hand exactly what the controller does when the resource is gone.
	forged bool
}

func TestNothingThatExistsIsGoneUnlessTheConfirmationWasForged(t *testing.T) {
	endings := map[string]int{}
	for seed := range uint64(8000) {
		s := newSimulation(seed)
		for range 30 {
			s.move()
			// A Service that is a LoadBalancer again cannot be known as one before that change has arrived.
			if s.state() == v1alpha1.AssetGone && s.exists && !s.forged && s.delivered >= s.renewedAt {
				t.Fatalf("seed %d, %s: it is Gone, but exists, after %q", seed, s.name, s.moves)
			}
		}
		endings[fmt.Sprint(s.objectKind, " ", s.state())]++
	}
	for _, variety := range varieties {
		for _, state := range []string{" Gone", " Unconfirmed"} {
			NewWithT(t).Expect(endings[variety.objectKind+state]).
				To(BeNumerically(">", 50), "too few runs ended so to show anything: %v", endings)
		}
	}
}

func TestAnOrderlyRemovalIsConfirmedToTheStepWhereverTheControllerRestarts(t *testing.T) {
	for seed := range uint64(400) {
		s := newSimulation(seed)
		if s.objectKind == cloudresource.Service && !slices.Contains(serviceFinalizers, s.finalizer) {
			continue // nothing can confirm these
		}
		s.cause = "persistentvolume x is still attached to node a"
		s.startStep()
		for _, stage := range []func(){s.askForRemoval, func() { s.reconcile(false) }, func() { s.reconcile(true) }, func() { s.removeFinalizer(otherFinalizer) }} {
			if s.chance(50) {
				s.save()
				s.restart()
			}
			stage()
			for s.delivered < len(s.changes) {
				s.deliverChange()
			}
			s.deliverEvents()
		}
		NewWithT(t).Expect(s.state()).To(Equal(v1alpha1.AssetGone), "seed %d, %s", seed, s.name)
	}
}

func newSimulation(seed uint64) *simulation {
	s := &simulation{random: rand.New(rand.NewPCG(seed, 0)), model: model{now: deletedAt, exists: true}}
	s.variety = varieties[seed%uint64(len(varieties))]
	if s.finalizer != "" {
		s.finalizers = []string{s.finalizer}
	}
	if s.shared {
		s.finalizers = append(s.finalizers, cloudresource.ServiceFinalizer)
	}
	if s.chance(40) {
		s.finalizers = slices.Insert(s.finalizers, s.random.IntN(len(s.finalizers)+1), otherFinalizer)
	}
	s.changes = []object{s.object}
	s.set = cloudresource.NewSet(s.rules, nil, "")
	s.list()
	s.save()
	return s
}

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }

func (s *simulation) state() v1alpha1.AssetState {
	resource, _, _ := s.set.Find("x", s.now)
	return resource.State
}

func (s *simulation) move() {
	s.now = s.now.Add([]time.Duration{0, 300 * time.Millisecond, 3 * time.Second, time.Minute}[s.random.IntN(4)])
	moves := []struct {
		name   string
		weight int
		do     func()
	}{
		{"ask for its removal", 3, s.askForRemoval},
		{"delete", 1, s.deleteByHand},
		{"change type", 2, s.changeType},
		{"reconcile", 4, func() { s.reconcile(true) }},
		{"reconcile and fail", 2, func() { s.reconcile(false) }},
		{"strip its finalizer", 2, s.strip},
		{"remove the other finalizer", 2, func() { s.removeFinalizer(otherFinalizer) }},
		{"deliver a change", 8, s.deliverChange},
		{"deliver an event", 6, s.deliverEvent},
		{"expire an event", 1, func() { s.expired = min(s.expired+1, len(s.events)) }},
		{"miss the watch", 1, s.list},
		{"save", 3, s.save},
		{"restart", 1, s.restart},
		{"start the step", 2, s.startStep},
	}
	for {
		if move := moves[s.random.IntN(len(moves))]; s.random.IntN(8) < move.weight {
			s.moves = append(s.moves, s.now.Format("04:05.0 ")+move.name)
			move.do()
			return
		}
	}
}

// askForRemoval is what a step or Gardener does. For a volume, that is to delete its claim.
func (s *simulation) askForRemoval() {
	if s.objectKind == cloudresource.PersistentVolume {
		s.write(func() { s.unwanted = true })
	} else {
		s.delete()
	}
}

func (s *simulation) deleteByHand() {
	// Deleting a released PersistentVolume is how a provisioner without a finalizer says that it is done.
	guarded := slices.Contains(s.finalizers, s.finalizer)
	s.forged = s.forged || s.objectKind == cloudresource.PersistentVolume && s.unwanted && !guarded && !s.removed
	s.delete()
}

func (s *simulation) changeType() {
	if s.objectKind == cloudresource.Service && s.deletedAt == nil && !s.removed {
		if s.write(func() { s.unwanted = !s.unwanted }); !s.unwanted {
			s.renewedAt = len(s.changes)
		}
	}
}

// strip forges nothing before the step's turn, which is when Gardener does it. For a volume, what counts is
// whether it has been released.
func (s *simulation) strip() {
	if slices.Contains(s.finalizers, s.finalizer) && !s.removed {
		s.forged = s.forged || s.rules.Deleting || s.objectKind == cloudresource.PersistentVolume && s.unwanted
		s.removeFinalizer(s.finalizer)
	}
}

func (s *simulation) deliverChange() {
	if s.delivered == len(s.changes) {
		return
	}
	change := s.changes[s.delivered]
	s.delivered++
	seen, isResource := change.observe()
	takeChange(s.set, seen, isResource, change.removed, s.now)
}

func (s *simulation) deliverEvent() {
	if s.heard == len(s.events) {
		return
	}
	s.heard++
	s.set.Hear(s.events[s.heard-1], s.now)
}

func (s *simulation) deliverEvents() {
	for s.heard < len(s.events) {
		s.deliverEvent()
	}
}

func (s *simulation) list() {
	s.heard = s.expired
	s.deliverEvents()
	list := cloudresource.List{ObjectKind: s.objectKind, UIDs: sets.New[types.UID]()}
	if seen, isResource := s.observe(); isResource && !s.removed {
		list.UIDs.Insert(seen.UID)
		s.set.See(seen, s.now)
	}
	s.set.EndList(list, s.now)
	s.delivered = len(s.changes)
}

func (s *simulation) save() {
	s.saved, _ = json.Marshal(s.set.Save().Assets)
}

func (s *simulation) load() (saved []v1alpha1.Asset) {
	_ = json.Unmarshal(s.saved, &saved)
	return saved
}

// restart loses all that was learnt since the last save.
func (s *simulation) restart() {
	s.set = cloudresource.NewSet(s.rules, s.load(), "")
	s.list()
}

func (s *simulation) startStep() {
	if s.rules.Deleting {
		return
	}
	s.rules = cloudresource.Rules{Deleting: true, ConfirmWithin: 5 * time.Minute, ClusterDeletedAt: deletedAt}
	s.set = cloudresource.NewSet(s.rules, nil, "")
	for _, resource := range s.load() {
		s.set.Inherit(resource, s.now)
	}
	s.list()
	s.save()
}

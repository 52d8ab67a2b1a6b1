package cloud

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// world is a cloud with a cluster's leftovers among decoys. What has to go is known from how each was planted.
type world struct {
	resources []Resource
	rules     Rules
	doomed    []string
}

func plant(t *testing.T, random *rand.Rand) world {
	born := time.Now().Add(-time.Hour)
	neighbours := []string{"prod2", "pro", "Prod", "prod_eu", "a--prod", "prod ", "prod*", "", "kubernetes"}
	neighbour := func() string { return neighbours[random.IntN(len(neighbours))] }
	w, inventory := world{
		rules: Rules{ClusterID: "prod", DNSOwner: "prod", CreatedAt: born, AllDisks: random.IntN(2) == 0},
	}, map[string]string{}
	for i := range 1 + random.IntN(30) {
		r, doomed := ours(Kinds[random.IntN(len(Kinds))], fmt.Sprint("r", i)), true
		r.CreatedAt = born.Add(time.Duration(random.IntN(3000)) * time.Second)
		if state := []string{"Awaited", "Unconfirmed", "Gone", "Kept", ""}[random.IntN(5)]; r.Kind == Volume && state != "" {
			inventory[r.ID], doomed = state, state != "Kept"
		} else if r.Kind == Volume || r.Kind == Snapshot {
			doomed = w.rules.AllDisks
		}
		decoys := []func(){
			func() { r.Maker = "" },
			func() { r.Owners = []string{neighbour()} },
			func() { r.Owners = nil },
			func() { r.Owners = append(r.Owners, neighbour()) },
			func() { r.Owners, r.Ambiguous = append(r.Owners, neighbour()), true },
			func() { r.SharedWith = []string{neighbour()} },
			func() { r.Owners, r.SharedWith = nil, []string{"prod"} },
			func() { r.Protection = "protected" },
			func() { r.CreatedAt = born.Add(-time.Duration(1+random.IntN(1e7)) * time.Second) },
			func() { r.Busy = "attached" },
		}
		for random.IntN(5) < 2 {
			decoys[random.IntN(len(decoys))]()
			doomed = false
		}
		if i > 0 && random.IntN(3) == 0 {
			r.UsedBy = []string{fmt.Sprint("r", random.IntN(i))}
			doomed = doomed && slices.Contains(w.doomed, r.UsedBy[0])
		}
		if w.resources = append(w.resources, r); doomed {
			w.doomed = append(w.doomed, r.ID)
		}
	}
	w.rules.Inventory = inventoryOf(t, inventory)
	return w
}

func (w world) cloud(random *rand.Rand) *memory {
	m := newMemory(w.resources...)
	m.delay, m.lag = time.Duration(random.IntN(20))*time.Second, time.Duration(random.IntN(10))*time.Second
	return m
}

func TestPromise8_NoNeighbourOrDecoyIsEverDeleted(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		for seed := range uint64(1500) {
			random := rand.New(rand.NewPCG(seed, 0))
			w := plant(t, random)
			m := w.cloud(random)
			g.Expect(m.cleanup(w.rules).List(t.Context())).Error().NotTo(HaveOccurred(), "seed %d", seed)
			g.Expect(m.deleted()).To(BeEmpty(), "seed %d", seed)

			report, err := m.cleanup(w.rules).Delete(t.Context())

			g.Expect(err).NotTo(HaveOccurred(), "seed %d", seed)
			g.Expect(m.deleted()).To(ConsistOf(w.doomed), "seed %d", seed)
			states := statesOf(report)
			for _, r := range w.resources {
				g.Expect(states[r.ID] == Deleted).To(Equal(slices.Contains(w.doomed, r.ID)), "seed %d: %s", seed, r.ID)
				if r.Maker != "" && slices.Contains(r.Owners, "prod") {
					g.Expect(states).To(HaveKey(r.ID), "seed %d", seed)
				}
			}
		}
	})
}

func TestKilledAtAnyCallAndRunAgainItEndsInTheSameState(t *testing.T) {
	remaining := func(report Report) map[string]State {
		states := statesOf(report)
		maps.DeleteFunc(states, func(_ string, state State) bool { return state == Deleted })
		return states
	}
	inBubble(t, func(t *testing.T, g Gomega) {
		for seed := range uint64(40) {
			w := plant(t, rand.New(rand.NewPCG(seed, 1)))
			whole := w.cloud(rand.New(rand.NewPCG(seed, 2)))
			want, err := whole.cleanup(w.rules).Delete(t.Context())
			g.Expect(err).NotTo(HaveOccurred())
			for point := range 2 * len(whole.calls) {
				m := w.cloud(rand.New(rand.NewPCG(seed, 2)))
				// The fatal call takes effect or does not. No later one does.
				from := func(call int) func(string) error {
					return func(string) error {
						if len(m.calls) > call {
							return errors.New("killed")
						}
						return nil
					}
				}
				m.onCall, m.afterCall = from(point/2+point%2), from(point/2)
				_, err := m.cleanup(w.rules).Delete(t.Context())
				g.Expect(err).To(MatchError(ContainSubstring("killed")), "seed %d, point %d", seed, point)
				m.onCall, m.afterCall = nil, nil

				got, err := m.cleanup(w.rules).Delete(t.Context())

				g.Expect(remaining(got), err).To(Equal(remaining(want)), "seed %d, point %d", seed, point)
				g.Expect(m.deleted()).To(Equal(whole.deleted()), "seed %d, point %d", seed, point)
				g.Expect(got.Gone).To(ContainElements(slices.DeleteFunc(slices.Clone(want.Gone), func(entry Entry) bool {
					return slices.ContainsFunc(
						w.rules.Inventory.entries,
						func(e inventoryEntry) bool { return e.ID == entry.ID && e.State == entryGone },
					)
				})), "seed %d, point %d", seed, point)
			}
		}
	})
}

package apply

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// world is a cloud with a cluster's leftovers among decoys. What has to go is known from how each was planted.
type world struct {
	resources []resource
	born      time.Time
	evidence  api.Evidence
	doomed    []string
}

func plant(random *rand.Rand) world {
	neighbours := []string{"prod2", "pro", "Prod", "prod_eu", "a--prod", "prod ", "prod*", "kubernetes"}
	neighbour := func() string { return neighbours[random.IntN(len(neighbours))] }
	w := world{born: time.Now().Add(-time.Hour)}
	w.evidence.All = slices.DeleteFunc(slices.Clone(api.Kinds), func(api.Kind) bool { return random.IntN(2) == 0 })
	for i := range 1 + random.IntN(30) {
		r := ours(api.Kinds[random.IntN(len(api.Kinds))], fmt.Sprint("r", i))
		r.CreatedAt = w.born.Add(time.Duration(random.IntN(3000)) * time.Second)
		doomed := slices.Contains(w.evidence.All, r.Kind) ||
			!slices.Contains(
				[]api.Kind{api.Volume, api.Snapshot, api.FloatingIP, api.Backup, api.AccessPoint, api.Share},
				r.Kind,
			)
		decoys := []func(){
			func() { r.Maker = nil },
			func() { r.Maker = &provider.Maker{NamedOnly: true} },
			func() { r.Owners = []string{neighbour()} },
			func() { r.Owners = nil },
			func() { r.Owners = append(r.Owners, neighbour()) },
			func() { r.Owners, r.Ambiguous = append(r.Owners, neighbour()), true },
			func() { r.SharedWith = []string{neighbour()} },
			func() { r.Owners, r.SharedWith = nil, []string{"prod"} },
			func() { r.Protection = "protected" },
			func() { r.Doubt = "a copy" },
			func() { r.Busy = "attached" },
			func() { r.Targets = []provider.Target{{ID: "i-1", ClusterIDs: []string{neighbour()}}} },
			func() { r.PointsAt = []provider.Pointer{{Address: "192.0.2.1"}} },
		}
		if state := []api.EntryState{"Awaited", "Unconfirmed", "Gone", "Kept", ""}[random.IntN(5)]; r.Kind == api.Volume &&
			state != "" {
			w.evidence.Inventory.Resources, doomed = append(w.evidence.Inventory.Resources, volume(r.ID, state)), state != "Kept"
		} else {
			decoys = append(decoys, func() { r.CreatedAt = w.born.Add(-time.Duration(1+random.IntN(1e7)) * time.Second) })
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
	return w
}

func (w world) cloud(random *rand.Rand) *memory {
	m := newMemory(w.resources...)
	m.delay, m.lag = time.Duration(random.IntN(20))*time.Second, time.Duration(random.IntN(10))*time.Second
	return m
}

func (w world) run(ctx context.Context, m *memory, action api.Action) (api.Report, error) {
	job := m.job(action)
	job.Request.CreatedAt, job.Request.Evidence = w.born, w.evidence
	job.Request.SeenHere = true
	return job.Run(ctx)
}

func TestPromise8_NoNeighbourOrDecoyIsEverDeleted(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		for seed := range uint64(1000) {
			random := rand.New(rand.NewPCG(seed, 0))
			w := plant(random)
			m := w.cloud(random)
			g.Expect(w.run(ctx, m, api.List)).Error().NotTo(HaveOccurred(), "seed %d", seed)
			g.Expect(m.deleted()).To(BeEmpty(), "seed %d", seed)

			report, err := w.run(ctx, m, api.Delete)

			g.Expect(m.deleted(), err).To(ConsistOf(w.doomed), "seed %d", seed)
			states := statesOf(report)
			for _, r := range w.resources {
				g.Expect(states[r.ID] == api.Deleted).To(Equal(slices.Contains(w.doomed, r.ID)), "seed %d: %s", seed, r.ID)
				if slices.Contains(r.ClusterIDs(), "prod") {
					g.Expect(states).To(HaveKey(r.ID), "seed %d", seed)
				}
			}
		}
	})
}

func TestKilledAtAnyCallAndRunAgainItEndsInTheSameState(t *testing.T) {
	remaining := func(report api.Report) states {
		states := statesOf(report)
		maps.DeleteFunc(states, func(_ string, state api.State) bool { return state == api.Deleted })
		return states
	}
	inBubble(t, func(ctx context.Context, g Gomega) {
		for seed := range uint64(25) {
			w := plant(rand.New(rand.NewPCG(seed, 1)))
			whole := w.cloud(rand.New(rand.NewPCG(seed, 2)))
			want, err := w.run(ctx, whole, api.Delete)
			g.Expect(err).NotTo(HaveOccurred())
			// An entry that was known to be gone is reported only by the run that deletes its resource.
			wantGone := slices.DeleteFunc(slices.Clone(want.Gone), func(entry api.Entry) bool {
				return slices.ContainsFunc(w.evidence.Inventory.Resources,
					func(resource api.InventoryEntry) bool {
						return resource.ID == entry.ID && resource.State == api.EntryGone
					})
			})
			for point := range 2 * len(whole.calls) {
				m := w.cloud(rand.New(rand.NewPCG(seed, 2)))
				doomed, kill := context.WithCancel(ctx)
				// The fatal call takes effect or does not. No later one does.
				from := func(call int) func(string) error {
					return func(string) error {
						if len(m.calls) > call {
							kill()
						}
						return doomed.Err()
					}
				}
				m.onCall, m.afterCall = from(point/2+point%2), from(point/2)
				g.Expect(errorOf(w.run(doomed, m, api.Delete))).To(MatchError(context.Canceled), "seed %d, point %d", seed, point)
				m.onCall, m.afterCall = nil, nil

				got, err := w.run(ctx, m, api.Delete)

				g.Expect(remaining(got), err).To(Equal(remaining(want)), "seed %d, point %d", seed, point)
				g.Expect(m.deleted()).To(Equal(whole.deleted()), "seed %d, point %d", seed, point)
				g.Expect(got.Gone).To(ContainElements(wantGone), "seed %d, point %d", seed, point)
			}
		}
	})
}

package apply

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
)

type (
	resource = provider.Resource
	states   = map[string]api.State
)

// inBubble gives the test synctest's clock.
func inBubble(t *testing.T, test func(context.Context, Gomega)) {
	synctest.Test(t, func(t *testing.T) { test(t.Context(), NewWithT(t)) })
}

// memory is a cloud whose deletions take time, and whose listings lag.
type memory struct {
	region string
	// delay is how long a deletion takes, and lag how long a deleted resource stays listed after that. latency is how
	// long the call for a deletion takes.
	delay, lag, latency time.Duration
	// onCall may fail a call before it takes effect, and afterCall after that. They may change the cloud.
	onCall, afterCall func(call string) error
	// onListing may change the nth listing.
	onListing func(nth int, listing *provider.Listing)
	search    provider.Search

	mutex     sync.Mutex
	resources map[string]resource
	askedAt   map[string]time.Time
	calls     []string
	listings  int
}

func newMemory(resources ...resource) *memory {
	m := &memory{region: "north", resources: map[string]resource{}, askedAt: map[string]time.Time{}}
	for _, resource := range resources {
		m.resources[resource.ID] = resource
	}
	return m
}

func (m *memory) Location() api.Location { return api.Location{Account: "1", Region: m.region} }

func (*memory) Kinds() []api.Kind { return api.Kinds }

func (m *memory) call(ctx context.Context, name string, do func() error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	m.calls = append(m.calls, name)
	for _, part := range []func(string) error{m.onCall, func(string) error { return do() }, m.afterCall} {
		if part == nil {
			continue
		}
		if err := part(name); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) goneFor(id string, margin time.Duration) bool {
	asked, found := m.askedAt[id]
	return found && time.Since(asked) >= m.delay+margin
}

func (m *memory) List(ctx context.Context, query provider.Query) provider.Listing {
	listing := provider.Listing{Location: m.Location()}
	isUnlisted := func(id string) bool { return m.goneFor(id, m.lag) }
	err := m.call(ctx, "list", func() error {
		for _, id := range slices.Sorted(maps.Keys(m.resources)) {
			resource := m.resources[id]
			if resource.UsedBy = slices.DeleteFunc(slices.Clone(resource.UsedBy), isUnlisted); !isUnlisted(id) {
				listing.Resources = append(listing.Resources, resource)
			}
		}
		listing.Zones = []provider.Zone{{Marked: true}}
		if m.listings++; m.onListing != nil {
			m.onListing(m.listings, &listing)
		}
		return nil
	})
	if err != nil {
		listing.Resources = nil
		for _, kind := range query.Kinds {
			listing.Add(kind, nil, err)
		}
	}
	listing.FindAbsent(query, func(handle provider.Handle) string {
		if handle.Controller != "" {
			return ""
		}
		return handle.ID
	})
	return listing
}

func (m *memory) Search(context.Context, provider.Query) provider.Search { return m.search }

func (m *memory) Delete(ctx context.Context, resource resource) error {
	if m.latency > 0 {
		_ = sleep.For(ctx, m.latency) // the call has the context's error too
	}
	return m.call(ctx, "delete "+resource.ID, func() error {
		if current := m.resources[resource.ID]; current.Busy != "" ||
			slices.ContainsFunc(current.UsedBy, func(id string) bool { return !m.goneFor(id, 0) }) {
			return errors.New("it was deleted out of turn")
		}
		if _, asked := m.askedAt[resource.ID]; !asked {
			m.askedAt[resource.ID] = time.Now()
		}
		return nil
	})
}

func (m *memory) deleted() []string { return slices.Sorted(maps.Keys(m.askedAt)) }

// job has the operator's word for every kind.
func (m *memory) job(action api.Action, resources ...api.InventoryEntry) Job {
	return Job{
		Request: api.Request{
			Action: action, ClusterIDs: []string{"prod"}, MaxDeletions: api.DefaultMaxDeletions, Wait: 10 * time.Minute,
			DNS:      api.DNS{Owner: "prod", Zones: []string{"example.com"}},
			Evidence: api.Evidence{All: api.Kinds, Inventory: api.Inventory{Resources: resources}},
		},
		Connect: func(context.Context) []provider.Place { return []provider.Place{provider.PlaceOf(m)} },
		Log:     func(string) {},
	}
}

var controller = &provider.Maker{Name: "the controller"}

// ours has both marks of the cluster prod.
func ours(kind api.Kind, id string, changes ...func(*resource)) resource {
	made := resource{Kind: kind, ID: id, Maker: controller, Owners: []string{"prod"}}
	for _, change := range changes {
		change(&made)
	}
	return made
}

func usedBy(ids ...string) func(*resource) { return func(r *resource) { r.UsedBy = ids } }
func attached(r *resource)                 { r.Busy = "it is attached" }
func unmarked(r *resource)                 { r.Maker = nil }

func volume(id string, state api.EntryState) api.InventoryEntry {
	return api.InventoryEntry{Kind: api.Volume, ID: id, State: state, Object: "pv-" + id}
}

func statesOf(report api.Report) states {
	found := states{}
	for _, finding := range report.Resources {
		found[finding.ID] = finding.State
	}
	return found
}

// errorOf is needed because a report is filled in after an error too, which Gomega's Error does not allow.
func errorOf(_ api.Report, err error) error { return err }

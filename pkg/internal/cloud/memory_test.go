package cloud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"
)

// memory is a cloud whose deletions take time, and whose listings lag.
type memory struct {
	// delay is how long a deletion takes, and lag how long a deleted resource stays listed after that.
	delay, lag time.Duration
	// onCall may fail a call before it takes effect, and afterCall after that.
	onCall, afterCall func(call string) error

	mu        sync.Mutex
	resources map[string]Resource
	askedAt   map[string]time.Time
	calls     []string
}

func newMemory(resources ...Resource) *memory {
	m := &memory{resources: map[string]Resource{}, askedAt: map[string]time.Time{}}
	for _, resource := range resources {
		m.resources[resource.ID] = resource
	}
	return m
}

func (*memory) Location() Location { return Location{Account: "1", Region: "north"} }

func (*memory) Kinds() []Kind { return Kinds }

func (m *memory) call(name string, do func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, name)
	for _, part := range []func(string) error{m.onCall, func(string) error { return do() }, m.afterCall} {
		if part != nil {
			if err := part(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *memory) goneFor(id string, margin time.Duration) bool {
	asked, found := m.askedAt[id]
	return found && time.Since(asked) >= m.delay+margin
}

func (m *memory) List(_ context.Context, query Query) (listed []Resource, _ error) {
	err := m.call("list", func() error {
		for _, id := range slices.Sorted(maps.Keys(m.resources)) {
			resource := m.resources[id]
			resource.UsedBy = slices.DeleteFunc(
				slices.Clone(resource.UsedBy),
				func(id string) bool { return m.goneFor(id, m.lag) },
			)
			if !m.goneFor(id, m.lag) && slices.Contains(query.Kinds, resource.Kind) {
				listed = append(listed, resource)
			}
		}
		return nil
	})
	return listed, err
}

func (m *memory) Delete(_ context.Context, resource Resource) error {
	return m.call("delete "+resource.ID, func() error {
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

func (m *memory) Exists(_ context.Context, handles []Handle) (map[Handle]bool, error) {
	answers := map[Handle]bool{}
	return answers, m.call("exists", func() error {
		for _, handle := range handles {
			if _, planted := m.resources[handle.ID]; handle.Controller == "" {
				answers[handle] = planted && !m.goneFor(handle.ID, 0)
			}
		}
		return nil
	})
}

func (m *memory) deleted() []string { return slices.Sorted(maps.Keys(m.askedAt)) }

func (m *memory) cleanup(rules Rules) *Cleanup {
	return &Cleanup{
		Provider: m, Query: Query{Kinds: Kinds}, Rules: rules,
		MaxDeletions: DefaultMaxDeletions, Patience: 10 * time.Minute, Log: func(string) {},
	}
}

// ours has both marks of the cluster prod.
func ours(kind Kind, id string, changes ...func(*Resource)) Resource {
	resource := Resource{Kind: kind, ID: id, Maker: "controller", Owners: []string{"prod"}}
	for _, change := range changes {
		change(&resource)
	}
	return resource
}

func usedBy(ids ...string) func(*Resource) { return func(r *Resource) { r.UsedBy = ids } }

// inventoryOf takes each volume's state by its handle.
func inventoryOf(t *testing.T, states map[string]string) Inventory {
	content := "things: ["
	for _, id := range slices.Sorted(maps.Keys(states)) {
		content += fmt.Sprintf("{kind: Volume, id: %q, state: %s},", id, states[id])
	}
	inventory, err := ParseInventory([]byte(content + "]"))
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func statesOf(report Report) map[string]State {
	states := map[string]State{}
	for _, finding := range report.Resources {
		states[finding.ID] = finding.State
	}
	return states
}

// Package queue limits how many steps run at once, across teardowns: first come, first served.
package queue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Queue mirrors the Teardowns' statuses, which hold each step's place. It is safe for concurrent use.
type Queue struct {
	limit int
	wake  func(teardown string)

	mu     sync.Mutex
	claims map[string][]*claim
	// rules holds the latest that any caller has given, so that a change reaches all claims at once.
	rules map[string]Rule
}

// Rule is a policy's.
type Rule struct {
	// Limit is 0 if there is none.
	Limit     int32
	Suspended bool
}

// claim is a step that holds a slot or waits for one.
type claim struct {
	teardown string
	step     plan.StepID
	queuedAt time.Time
	holding  bool
}

// New returns a queue with limit slots. It calls wake for a Teardown whose turn has come.
func New(limit int, wake func(teardown string)) *Queue {
	return &Queue{limit: limit, wake: wake, claims: map[string][]*claim{}, rules: map[string]Rule{}}
}

// Note records a Teardown's claims. After a restart, note all Teardowns before admitting any step.
func (q *Queue) Note(teardown string, status v1alpha1.TeardownStatus, rules map[string]Rule) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.note(teardown, status, rules)
}

// Admit records a Teardown's claims, and gives those of its queued steps that now hold a slot. rules
// is by policy. If the steps do not start, the next call takes their slots back.
func (q *Queue) Admit(teardown string, status v1alpha1.TeardownStatus, rules map[string]Rule) map[plan.StepID]bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	had := len(q.claims[teardown])
	q.note(teardown, status, rules)
	if had == 0 && len(q.claims[teardown]) == 0 {
		return nil
	}
	admitted := map[plan.StepID]bool{}
	for _, claim := range q.next() {
		if claim.teardown == teardown {
			claim.holding, admitted[claim.step] = true, true
		} else {
			q.wake(claim.teardown)
		}
	}
	return admitted
}

// Explain says, for each of a Teardown's steps that waits for a slot, which limit is reached and what holds its slots.
func (q *Queue) Explain(teardown string) map[plan.StepID]string {
	q.mu.Lock()
	defer q.mu.Unlock()
	explained := map[plan.StepID]string{}
	for _, waiting := range q.claims[teardown] {
		if waiting.holding {
			continue
		}
		policy, limit := waiting.step.Policy, int(q.rules[waiting.step.Policy].Limit)
		limiter, holders := "policy "+policy, q.holders(policy)
		if limit == 0 || len(holders) < limit {
			limiter, limit, holders = "the controller", q.limit, q.holders("")
		}
		explained[waiting.step] = "earlier steps are about to take the free slots"
		if len(holders) >= limit {
			explained[waiting.step] = fmt.Sprintf(
				"%s allows %s at once; running: %s",
				limiter,
				phrase.Count(limit, "step"),
				phrase.List(holders),
			)
		}
	}
	return explained
}

// holders names the steps that hold a slot: those of one policy, or of all.
func (q *Queue) holders(policy string) (names []string) {
	for _, claims := range q.claims {
		for _, claim := range claims {
			if claim.holding && (policy == "" || claim.step.Policy == policy) {
				names = append(names, claim.step.String()+" of teardown "+claim.teardown)
			}
		}
	}
	slices.Sort(names)
	return names
}

func (q *Queue) note(teardown string, status v1alpha1.TeardownStatus, rules map[string]Rule) {
	maps.Copy(q.rules, rules)
	delete(q.claims, teardown)
	for _, step := range status.Steps {
		next := &claim{teardown: teardown, step: plan.IDOf(step), holding: holdsSlot(step)}
		if step.QueuedAt != nil {
			next.queuedAt = step.QueuedAt.Time
		} else if !next.holding {
			continue
		}
		q.claims[teardown] = append(q.claims[teardown], next)
	}
}

// holdsSlot lets go of an attempt or a cleaning that is stuck past its deadline, or it would starve the fleet.
func holdsSlot(step v1alpha1.StepStatus) bool {
	attempt := ptr.Deref(engine.Latest(step), v1alpha1.Attempt{})
	return step.Phase == v1alpha1.StepRunning && !attempt.Overdue ||
		step.Phase == v1alpha1.StepCleaning && !attempt.Cleaning.TimedOut
}

// next gives the waiting claims that the free slots belong to. One whose policy is full or suspended
// keeps its place, and holds up no other policy.
func (q *Queue) next() (next []*claim) {
	var waiting []*claim
	total, byPolicy := 0, map[string]int32{}
	for _, claims := range q.claims {
		for _, claim := range claims {
			if claim.holding {
				total++
				byPolicy[claim.step.Policy]++
			} else {
				waiting = append(waiting, claim)
			}
		}
	}
	if total >= q.limit {
		return nil
	}
	slices.SortFunc(waiting, func(a, b *claim) int {
		return cmp.Or(a.queuedAt.Compare(b.queuedAt), cmp.Compare(a.teardown, b.teardown),
			cmp.Compare(a.step.Policy, b.step.Policy), cmp.Compare(a.step.Name, b.step.Name))
	})
	for _, claim := range waiting {
		if rule := q.rules[claim.step.Policy]; total < q.limit && !rule.Suspended &&
			(rule.Limit == 0 || byPolicy[claim.step.Policy] < rule.Limit) {
			total++
			byPolicy[claim.step.Policy]++
			next = append(next, claim)
		}
	}
	return next
}

package teardown

import (
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// rateCounter counts the clusters that have begun each policy within the last hour. It mirrors the Teardowns'
// status.admissions, so a new leader counts on. It is safe for concurrent use.
type rateCounter struct {
	mu       sync.Mutex
	admitted map[string]map[types.UID]time.Time
}

// note records the admissions of a saved status.
func (c *rateCounter) note(teardown *v1alpha1.Teardown) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, admission := range teardown.Status.Admissions {
		if admission.AdmittedAt != nil {
			c.of(admission.Policy)[teardown.UID] = admission.AdmittedAt.Time
		}
	}
}

// admit takes one of a policy's places, if there is one. A teardown whose status was not saved keeps its place.
func (c *rateCounter) admit(policy string, limit int32, teardown types.UID, now time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	admitted := c.of(policy)
	maps.DeleteFunc(admitted, func(_ types.UID, at time.Time) bool { return now.Sub(at) >= time.Hour })
	if _, has := admitted[teardown]; !has && len(admitted) >= int(limit) {
		return false
	}
	admitted[teardown] = now
	return true
}

func (c *rateCounter) of(policy string) map[types.UID]time.Time {
	if c.admitted == nil {
		c.admitted = map[string]map[types.UID]time.Time{}
	}
	if c.admitted[policy] == nil {
		c.admitted[policy] = map[types.UID]time.Time{}
	}
	return c.admitted[policy]
}

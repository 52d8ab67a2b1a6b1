package queue

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var limits = map[string]Rule{"dns": {Limit: 1}}

func queued(policy string, second int64) v1alpha1.TeardownStatus {
	return v1alpha1.TeardownStatus{
		Steps: []v1alpha1.StepStatus{
			{Policy: policy, Phase: v1alpha1.StepQueued, QueuedAt: &metav1.MicroTime{Time: time.Unix(second, 0)}},
		},
	}
}

func cleaning(policy string, timedOut bool) v1alpha1.TeardownStatus {
	attempts := []v1alpha1.Attempt{{Cleaning: &v1alpha1.Cleaning{TimedOut: timedOut}}}
	return v1alpha1.TeardownStatus{
		Steps: []v1alpha1.StepStatus{{Policy: policy, Phase: v1alpha1.StepCleaning, Attempts: attempts}},
	}
}

func TestAFreeSlotGoesToWhoeverCameFirstEvenAfterARestart(t *testing.T) {
	g := NewWithT(t)
	var woken []string
	q := New(9, func(teardown string) { woken = append(woken, teardown) })
	q.Note("running", cleaning("dns", false), limits)
	q.Note("first", queued("dns", 1), limits)

	g.Expect(q.Admit("a-second", queued("dns", 2), limits)).To(BeEmpty())
	g.Expect(q.Admit("other-policy", queued("disks", 3), limits)).To(HaveLen(1))
	g.Expect(woken).To(BeEmpty())

	q.Admit("running", v1alpha1.TeardownStatus{}, nil)
	g.Expect(woken).To(ConsistOf("first"))
	g.Expect(q.Admit("a-second", queued("dns", 2), limits)).To(BeEmpty())
	g.Expect(q.Admit("first", queued("dns", 1), limits)).To(HaveLen(1))
}

func TestASlotIsTakenAtOnceAndGivenBackByAStuckPod(t *testing.T) {
	g, q := NewWithT(t), New(1, func(string) {})

	g.Expect(q.Admit("a", queued("disks", 2), nil)).To(HaveLen(1))
	g.Expect(q.Admit("b", queued("dns", 1), nil)).To(BeEmpty(), "a's start may not be saved yet")

	q.Admit("a", cleaning("disks", true), nil)
	g.Expect(q.Admit("b", queued("dns", 1), nil)).To(HaveLen(1))
}

func TestASuspendedStepKeepsItsPlaceAndTakesNoSlot(t *testing.T) {
	g, q := NewWithT(t), New(9, func(string) {})
	suspended := map[string]Rule{"dns": {Limit: 1, Suspended: true}}
	g.Expect(q.Admit("first", queued("dns", 1), suspended)).To(BeEmpty())
	g.Expect(q.Admit("second", queued("dns", 2), suspended)).To(BeEmpty())

	g.Expect(q.Admit("second", queued("dns", 2), limits)).To(BeEmpty())
	g.Expect(q.Admit("first", queued("dns", 1), limits)).To(HaveLen(1))
}

func TestAQueuedStepIsToldWhatHoldsTheSlots(t *testing.T) {
	g, q := NewWithT(t), New(1, func(string) {})
	q.Note("prod", cleaning("dns", false), limits)
	q.Admit("same-policy", queued("dns", 1), limits)
	q.Admit("other-policy", queued("disks", 2), limits)

	g.Expect(q.Explain("same-policy")).To(ConsistOf("policy dns allows 1 step at once; running: dns/ of teardown prod"))
	g.Expect(q.Explain("other-policy")).
		To(ConsistOf("the controller allows 1 step at once; running: dns/ of teardown prod"))
}

package trigger

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAnOwnerIsToldAfterFiveSecondsOrOnceItIsBlocked(t *testing.T) {
	g, now, teardown := NewWithT(t), time.Now(), &v1alpha1.Teardown{}
	ago := func(age time.Duration) *metav1.Time { return new(metav1.NewTime(now.Add(-age))) }

	teardown.Spec.Cluster.DeletionTimestamp = ago(-time.Hour)
	g.Expect(UntilOwnerIsTold(teardown, now)).To(Equal(5 * time.Second))
	teardown.Spec.DeletionConfirmedAt = ago(time.Minute)
	g.Expect(UntilOwnerIsTold(teardown, now)).To(BeZero(), "it has not started")
	teardown.Status.StartedAt = ago(2 * time.Second)
	g.Expect(UntilOwnerIsTold(teardown, now)).To(Equal(3 * time.Second))
	teardown.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionBlocked, Status: metav1.ConditionTrue}}
	g.Expect(UntilOwnerIsTold(teardown, now)).To(BeZero())
}

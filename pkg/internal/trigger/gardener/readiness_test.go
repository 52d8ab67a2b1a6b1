package gardener

import (
	"testing"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	testclock "k8s.io/utils/clock/testing"
)

func TestOnlyAChangeOfReadinessChangesTheConditions(t *testing.T) {
	g, now := NewWithT(t), testclock.NewFakeClock(time.Now())
	foreign := []gardencorev1beta1.Condition{{Type: "Foreign"}}
	missing := &metav1.Condition{Status: metav1.ConditionFalse, Message: "the Secret is missing"}
	reported := withReadiness(now, foreign, missing)
	g.Expect(reported).To(HaveExactElements(foreign[0], HaveField("Message", HaveSuffix(missing.Message))))
	now.Step(time.Hour)

	g.Expect(withReadiness(now, reported, missing)).To(Equal(reported))
	g.Expect(withReadiness(now, reported, &metav1.Condition{Status: metav1.ConditionFalse, Message: "it is empty"})).
		To(HaveExactElements(foreign[0], HaveField("Message", HaveSuffix("it is empty"))))
	g.Expect(withReadiness(now, reported, &metav1.Condition{Status: metav1.ConditionTrue})).To(Equal(foreign))
	g.Expect(withReadiness(now, reported, nil)).To(Equal(foreign))
	g.Expect(withReadiness(now, nil, nil)).To(BeEmpty())
}

package engine

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestWhatAnAttemptResolvesCountsOnlyOnceItsStepHasSucceeded(t *testing.T) {
	things := []v1alpha1.Thing{{Kind: "LoadBalancer", ID: "1"}}
	for name, test := range map[string]struct {
		second v1alpha1.Result
		left   []v1alpha1.Thing
	}{
		"given up":  {failure, things},
		"succeeded": {success, nil},
	} {
		w := newWorld(t, "a", "b")
		w.Plan.Steps[1].Definition = v1alpha1.Step{OnFailure: v1alpha1.FailureContinues, MaxAttempts: 2}
		w.decide()
		w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeIncomplete, Details: &v1alpha1.Details{Leftovers: things}})

		w.finish("b", v1alpha1.Result{
			Outcome: v1alpha1.OutcomeFailed, Reason: "VerifyFailed", Details: &v1alpha1.Details{Resolved: things},
		})

		w.Expect(w.step("a").Leftovers).To(Equal(things), name)
		w.Now = w.last.WakeAt
		w.decide()
		w.finish("b", test.second)
		w.Expect(w.step("a").Leftovers).To(Equal(test.left), name)
	}
}

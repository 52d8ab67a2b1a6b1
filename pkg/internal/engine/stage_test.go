package engine

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestPromise3_TheFirstHoldGoesOnlyAfterTheFirstStagesCleaningAndChecks(t *testing.T) {
	w := newWorld(t, "late", "early")
	w.Plan.Steps[0].Stage, w.Teardown.Spec.SecondHold = v1alpha1.StageAfterInfrastructure, &v1alpha1.SecondHold{}
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("early"), 1}))
	w.Expect(w.finish("early", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Recheck: true}).FirstStageFinishedAt).
		To(BeNil())
	w.Expect(w.confirmClean().FirstStageFinishedAt).To(BeNil())
	delete(w.Reports, finalCleaning)

	between := w.report(Check, "early", Report{Result: &success})

	w.Expect(between).To(And(HaveField("FirstStageFinishedAt", Not(BeNil())), HaveField("Phase", v1alpha1.PhaseRunning),
		HaveField("Message", HavePrefix("dns/late waits until the infrastructure is gone"))))
	w.Expect(Tasks(between)).To(BeEmpty())
	w.Teardown.Spec.SecondHold.InfrastructureGoneAt = &metav1.Time{}
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("late"), 1}))
	w.finish("late", success)
	// The cluster is gone, so the first stage is not checked again.
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseSucceeded))
}

func TestTheFirstHoldWaitsAMomentForTheInventory(t *testing.T) {
	for name, happen := range map[string]func(*world){
		"listed":    func(w *world) { w.Teardown.Status.Inventory.WatchedSince = &metav1.Time{Time: w.Now} },
		"no answer": func(w *world) { w.Now = w.last.WakeAt },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "late")
			w.Plan.Steps[0].Stage, w.Teardown.Spec.SecondHold = v1alpha1.StageAfterInfrastructure, &v1alpha1.SecondHold{}
			w.Plan.Inventory, w.Teardown.Spec.Cluster.DeletionTimestamp = true, &metav1.Time{Time: w.Now}
			w.decide()
			w.Expect(w.confirmClean()).To(And(HaveField("FirstStageFinishedAt", BeNil()),
				HaveField("Message", HaveSuffix("waiting for the inventory to list the cluster"))))

			happen(w)

			w.Expect(w.decide().FirstStageFinishedAt).NotTo(BeNil())
		})
	}
}

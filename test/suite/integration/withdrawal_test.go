package integration

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAPolicyThatAppliedWhenItsClusterWasDeletedRuns(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*Cluster){
		"one command deletes both": func(v *Cluster) { v.Run("delete --wait=false -n NAME democluster/NAME teardownpolicy/NAME") },
		"the policy goes while the deleted cluster is paused": func(v *Cluster) {
			v.Patch(v.Holder, `{"spec":{"paused":true}}`)
			v.Delete(v.Holder)
			v.AwaitMessage("nothing has been started")
			v.Run("delete teardownpolicy NAME")
			v.ExpectHeld()
			v.Patch(v.Holder, `{"spec":{"paused":false}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Policy(s.QuickStep("a"))
			v := s.Cluster()

			remove(v)

			v.ExpectReleased(v1alpha1.PhaseSucceeded)
			v.ExpectEachStepRanOnce()
		})
	}
}

func TestAPolicyThatIsDeletedBeforeADyingShootsTurnRuns(t *testing.T) {
	s := parallel(t)
	policy := s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()
	shoot.DeletionTimestamp = new(metav1.Now())
	s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateProcessing)).
		To(Succeed())

	s.Delete(policy)

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce()
}

func TestAPolicyThatStoppedApplyingJustBeforeTheDeletionIsOnTheReceipt(t *testing.T) {
	t.Parallel()
	for name, withdraw := range map[string]string{
		"it is deleted":               "delete teardownpolicy NAME",
		"the cluster loses its label": "label -n NAME democluster NAME test-",
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Policy(s.QuickStep("a"))
			v := s.Cluster()
			s.Run(withdraw)
			v.ExpectHeld()
			v.AwaitMessage(s.Expand("policy NAME stopped applying"))

			s.Delete(v.Holder)

			v.ExpectReleased(v1alpha1.PhaseIncomplete)
			s.Expect(v.Teardown().Status).
				To(And(HaveField("Steps", BeEmpty()), HaveField("Message", ContainSubstring(s.Expand("policy NAME stopped applying")))))
		})
	}
}

package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAClusterThatNobodyTracksIsALeakOfItsOwnScenario(t *testing.T) {
	s, other := parallel(t), another(t)
	s.Policy(s.Task().Step("a"))
	s.Cluster(Named("tracked"))
	object, shoot := localcluster.DemoCluster(s.Name, "untracked"), gardenlet.NewShoot(s.Env.Client, s.Name, s.Labels())
	object.SetLabels(s.Labels())

	s.Create(object)
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())

	s.Eventually(s.Leaks).Should(ConsistOf(HaveField("UID", object.GetUID()), HaveField("UID", shoot.UID)))
	s.Expect(other.Leaks()).To(BeEmpty())
	s.Expect(s.Env.CheckAllEnded(s.Ctx)).To(MatchError(ContainSubstring(s.Name + "/untracked is left behind")))
	for _, v := range s.Leaks() {
		v.Remove()
	}
	s.Consistently(s.Leaks).Should(BeEmpty())
}

func TestATestThatEndsLeavesNoClusterTeardownOrPolicy(t *testing.T) {
	s := parallel(t)
	var clusters []*Cluster
	var policy *v1alpha1.TeardownPolicy

	t.Run("it ends with clusters that live, have just been deleted, and wait", func(t *testing.T) {
		inner := another(t)
		policy = inner.Policy(inner.Task().Step("a"))
		clusters = deleteMany(inner, 1)
		clusters[0].AwaitMessage("Busy")
		clusters = append(clusters, inner.Cluster(Named("living")), inner.Cluster(Named("deleted")))
		inner.Delete(clusters[2].Holder)
	})

	s.AwaitDeleted(policy)
	s.Consistently(func(g Gomega) {
		for _, v := range clusters {
			var teardowns v1alpha1.TeardownList
			g.Expect(s.Env.Client.List(s.Ctx, &teardowns, v.Selector())).To(Succeed())
			g.Expect(teardowns.Items).To(BeEmpty())
			g.Expect(s.Get(v.Holder)()).To(MatchError(ContainSubstring("not found")))
		}
	}).Should(Succeed())
}

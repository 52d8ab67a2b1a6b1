package release

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

const (
	// namespace is that of the clusters in testdata/upgrade.
	namespace     = "upgrade"
	workNamespace = "teardown-work"
)

// installation is the chart on the node, before and after its upgrade.
type installation struct {
	user

	client   client.Client
	previous previousRelease
}

func newInstallation(t *testing.T, u user) installation {
	previous := buildPreviousRelease(t, u)
	config, err := u.cluster.Config()
	u.Expect(err).NotTo(HaveOccurred())
	c, err := localcluster.NewClient(config)
	u.Expect(err).NotTo(HaveOccurred())
	return installation{user: u, client: c, previous: previous}.in(t)
}

// in makes failures those of a subtest.
func (i installation) in(t *testing.T) installation {
	i.WithT = NewWithT(t)
	i.SetDefaultEventuallyTimeout(2 * time.Minute)
	i.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	return i
}

// sh runs a script in testdata/upgrade.
func (i installation) sh(script string) string { return i.run("testdata/upgrade", script) }

// previousPlugin runs the released plugin.
func (i installation) previousPlugin(args string) string {
	return i.sh(`"` + i.previous.plugin() + `" ` + args)
}

// install always uses the release's values, as an operator would who changes nothing.
func (i installation) install(checkout, repository string) {
	i.sh(`helm upgrade --install ` + project + ` "` + filepath.Join(checkout, localcluster.Chart) + `" \
		--namespace ` + localcluster.Namespace + ` --create-namespace --wait --timeout=3m \
		--values "` + i.previous.path("test/localcluster/values.yaml") + `" --values values.yaml \
		--set image.repository=` + repository)
	i.Eventually(func() []corev1.Pod { return i.pods(client.InNamespace(localcluster.Namespace)) }).
		Should(ConsistOf(HaveField("Spec.Containers", ConsistOf(HaveField("Image", repository+":dev")))))
}

func (i installation) pods(options ...client.ListOption) []corev1.Pod {
	var list corev1.PodList
	i.Expect(i.client.List(i.ctx, &list, options...)).To(Succeed())
	return list.Items
}

func (i installation) teardowns() []v1alpha1.Teardown {
	var list v1alpha1.TeardownList
	i.Expect(i.client.List(i.ctx, &list)).To(Succeed())
	return list.Items
}

// teardown is empty if the cluster has none.
func (i installation) teardown(cluster string) v1alpha1.Teardown {
	found := slices.DeleteFunc(i.teardowns(), func(t v1alpha1.Teardown) bool { return t.Spec.Cluster.Name != cluster })
	i.Expect(len(found)).To(BeNumerically("<=", 1), "cluster %s has several Teardowns", cluster)
	return append(found, v1alpha1.Teardown{})[0]
}

func (i installation) awaitStatus(cluster string, matcher OmegaMatcher) {
	i.Eventually(func() v1alpha1.TeardownStatus { return i.teardown(cluster).Status }).Should(matcher, cluster)
}

func (i installation) awaitPhase(cluster string, phase v1alpha1.Phase) {
	i.awaitStatus(cluster, HaveField("Phase", phase))
}

// awaitRelease returns the Teardown once it has ended and no finalizer is left.
func (i installation) awaitRelease(cluster string, phase v1alpha1.Phase) v1alpha1.Teardown {
	i.awaitPhase(cluster, phase)
	i.Eventually(func() []string { return i.teardown(cluster).Finalizers }).Should(BeEmpty(), cluster)
	i.Expect(i.sh("kubectl -n " + namespace + " get --ignore-not-found democluster " + cluster)).To(BeEmpty())
	return i.teardown(cluster)
}

func (i installation) deleteClusters(names string) {
	i.sh("kubectl -n " + namespace + " delete --wait=false democluster " + names)
}

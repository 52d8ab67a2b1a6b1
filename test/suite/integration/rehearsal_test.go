package integration

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// It takes the whole dying cluster, whose every load balancer and claim a plan lists.
func TestAPlanListsWhatWouldGoAndChangesNothing(t *testing.T) {
	p := inOwnCluster(t)
	web := p.Inside.LoadBalancer("web")
	_, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Apply(ConfigMap("doomed", ""),
		Labelled("v1", "ConfigMap", "NAME/spared", Ours+", shoot.gardener.cloud/no-cleanup: 'true'", ""))
	r := p.Remote(p.Name, "remote")
	r.Answers(http.MethodGet, InState("Busy"))
	p.Policy(p.BuiltIn("name: fence, fence: {}"), p.BuiltIn("name: balancers, dependsOn: [fence], "+LoadBalancersStep),
		p.BuiltIn("name: volumes, "+VolumesStep), p.BuiltIn("name: sweep, "+SweepOf("cm")),
		r.Step("name: http, ", "request: {url: URL/retire}"), PodStep("pod", "true", DependsOn("balancers")))
	v := p.Cluster()
	// With Kubernetes 1.30, kubectl prints an empty list of admission policies as an item, with the list's version.
	const everything = "get services,pvc,configmaps,validatingadmissionpolicies,clusterrolebindings -n NAME " +
		"-o jsonpath={.items[?(@.metadata.uid)]}"
	before, name := p.Inside.Run(everything), v.Teardown().Name
	p.Expect(before).To(ContainAll(`"doomed"`, `"web"`, `"data"`))
	foretold := ContainAll(
		"1. "+p.Name+"/fence (fence)\n   would refuse every new LoadBalancer Service",
		"2. "+p.Name+"/balancers (loadBalancers), after fence\n   would delete 1 object\n   delete Service "+p.Name+"/web (LoadBalancer "+AddressOf(
			web,
		)+")",
		"3. "+p.Name+"/pod (pod), after balancers",
		"delete PersistentVolumeClaim "+p.Name+"/data",
		"wait for PersistentVolume "+volume.Name,
		"delete ConfigMap "+p.Name+"/doomed",
		"keep ConfigMap "+p.Name+"/spared",
		"would send POST "+r.Bridge.URL()+"/retire",
	)

	p.Expect(p.KubectlBlock(manual.Commands(t, "docs/check.md")[0], "prod", name)).To(HaveExactElements(
		ContainSubstring("Armed"), foretold, And(foretold, ContainSubstring("it has no preflight command")),
	))

	p.Expect(v.EverCreated()).To(BeEmpty())
	p.Expect(p.Inside.Run(everything)).To(Equal(before))
	p.Expect(r.Got(http.MethodPost)).To(BeEmpty())
	p.Expect(v.Pods()).To(BeEmpty())
	p.Expect(v.Phase()).To(Equal(v1alpha1.PhaseArmed))
}

func TestARehearsalNeedsItsVerbAndGivesWayToTheDeletion(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "echo for real", Preflight("true")))
	v := s.Cluster()
	s.Run("create clusterrole NAME --verb=get,patch --resource=teardowns")
	s.Run("create clusterrolebinding NAME --clusterrole=NAME --user=NAME")
	s.Eventually(func() error { return s.Refusal("", "teardown", "plan", v.Teardown().Name, "--as", s.Name) }).
		Should(MatchError(ContainSubstring(`needs the verb "rehearse"`)))
	s.Kubectl("annotate", "teardown", v.Teardown().Name, v1alpha1.AnnotationRehearse+"="+v1alpha1.RehearsePreflight+"1")
	preflight := v.LaunchedPod("a")

	s.Delete(v.Holder)

	s.AwaitDeleted(preflight)
	s.Expect(v.LaunchedPod("a").Spec.Containers[0].Command).To(ContainElement("echo for real"))
	s.Expect(s.Refusal("", "teardown", "rehearse", v.Teardown().Name)).
		To(MatchError(ContainSubstring("the teardown has started")))
}

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func preflight(script string) stepOption {
	return withStep(func(step *v1alpha1.Step) {
		step.Pod.Preflight = &v1alpha1.Command{Command: []string{"sh", "-c"}, Args: []string{script}}
	})
}

// It takes the whole dying cluster, whose every load balancer and claim a plan lists.
func testRehearsalChangesNothing(t *testing.T) {
	p := paired(serial(t))
	web := p.inside.loadBalancer("web")
	_, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	p.inside.apply(configMap("doomed", ""), labelled("v1", "ConfigMap", "NAME/spared", ours+", shoot.gardener.cloud/no-cleanup: 'true'", ""))
	r := p.remote(p.name, "remote")
	p.secret(p.name, p.name+"-dns", "dns-token")
	company := withPod(func(pod *corev1.PodSpec) {
		hook := &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"sh", "-c", "echo FORBIDDEN >/proc/1/fd/1"}}}
		pod.Containers[0].Lifecycle, pod.Containers[0].Args = &corev1.Lifecycle{PostStart: hook}, []string{"FORBIDDEN"}
		pod.InitContainers, pod.Containers = []corev1.Container{shell("init", "echo FORBIDDEN")}, append([]corev1.Container{shell("sidecar", "echo FORBIDDEN")}, pod.Containers...)
	})
	p.policy(
		p.builtIn("name: fence, fence: {}"), p.builtIn("name: balancers, dependsOn: [fence], "+loadBalancersStep), p.builtIn("name: volumes, "+volumesStep),
		p.builtIn("name: sweep, "+sweepOf("cm")), r.step("name: http, ", "request: {url: URL/retire}"),
		podStep("pod", "echo FORBIDDEN", company, withStep(func(step *v1alpha1.Step) { step.Pod.Container = "main" }), dependsOn("balancers"), credentials(false), verify("echo FORBIDDEN"),
			clusterAccess("view"), preflight("echo attempt $TEARDOWN_ATTEMPT with $(cat /teardown/inputs/creds/token) and kubeconfig [$KUBECONFIG]")),
		asJob(podStep("job", "echo FORBIDDEN", preflight("echo the job can start")), batchv1.JobSpec{}), podStep("plain", "echo FORBIDDEN"),
	)
	v := p.cluster()
	const everything = "get services,pvc,configmaps,validatingadmissionpolicies,clusterrolebindings -n NAME -o yaml"
	before, name := p.inside.run(everything), v.teardown().Name
	foretold := containAll(
		"1. "+p.name+"/fence (fence)\n   would refuse every new LoadBalancer Service",
		"2. "+p.name+"/balancers (loadBalancers), after fence\n   would delete 1 object\n   delete Service "+p.name+"/web (LoadBalancer "+addressOf(web)+")",
		"3. "+p.name+"/pod (pod), after balancers",
		"delete PersistentVolumeClaim "+p.name+"/data", "wait for PersistentVolume "+volume.Name,
		"delete ConfigMap "+p.name+"/doomed", "keep ConfigMap "+p.name+"/spared", "would send POST "+r.bridge.URL()+"/retire")

	p.Expect(p.kubectl("teardown", "plan", name)).To(foretold)
	p.Expect(v.everCreated()).To(BeEmpty())
	rehearsed := p.kubectl("teardown", "rehearse", name)

	p.Expect(rehearsed).To(And(foretold, containAll("attempt rehearsal with [masked] and kubeconfig []", "the job can start", "it has no preflight command")))
	p.Expect(v.everCreated()).To(And(HaveLen(2), HaveEach(HaveField("Spec", And(HaveField("InitContainers", BeEmpty()), HaveField("Containers", HaveLen(1)))))))
	p.Expect(rehearsed + string(raw(v.everCreated()).Raw)).NotTo(ContainSubstring("FORBIDDEN"))
	p.Expect(p.inside.run(everything)).To(Equal(before))
	p.Expect(append(r.got(http.MethodPost), r.got(http.MethodGet)...)).To(BeEmpty())
	p.Expect(v.pods()).To(BeEmpty())
	p.Expect(v.phase()).To(Equal(v1alpha1.PhaseArmed))
}

func TestARehearsalShowsABadImageAndBadCredentials(t *testing.T) {
	s := parallel(t)
	s.policy(
		podStep("image", "true", preflight("true"), creationTimeout(15), withMain(func(main *corev1.Container) { main.Image = "localhost/absent:dev" })),
		podStep("token", "true", preflight("echo the token has expired; exit 3")),
	)
	v := s.cluster()
	v.awaitReadiness("Ready", "nothing is known")

	output, err := s.try("", "kubectl", "teardown", "rehearse", v.teardown().Name)

	s.Expect(err).To(HaveOccurred())
	s.Expect(output).To(And(MatchRegexp(`FAILS: .*localhost/absent:dev`), containAll("FAILS: container main exited 3", "the token has expired", "2 steps would fail")))
	s.Expect(v.pods()).To(BeEmpty())
}

func TestARehearsalNeedsItsVerbAndGivesWayToTheDeletion(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "echo for real", preflight(hang)))
	v := s.cluster()
	s.run("create clusterrole NAME --verb=get,patch --resource=teardowns")
	s.run("create clusterrolebinding NAME --clusterrole=NAME --user=NAME")
	s.Eventually(func() error { return s.refusal("", "teardown", "plan", v.teardown().Name, "--as", s.name) }).Should(MatchError(ContainSubstring(`needs the verb "rehearse"`)))
	s.kubectl("annotate", "teardown", v.teardown().Name, v1alpha1.AnnotationRehearse+"="+v1alpha1.RehearsePreflight+"1")
	s.Eventually(v.pods).Should(ConsistOf(HaveField("Status.Phase", corev1.PodRunning)))

	s.delete(v.holder)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.logs()).To(ContainSubstring("for real"))
	s.Expect(s.refusal("", "teardown", "rehearse", v.teardown().Name)).To(MatchError(ContainSubstring("the teardown has started")))
}

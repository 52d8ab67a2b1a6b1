package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

const presetSweep = "sweep: {preset: Workload, exclude: {matchLabels: {keep: me}}, " + OwnSelector

func TestAFinalizerIsNamedAndStrippedOnlyWhenThePolicySaysSo(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Define("Widget", Ours)
	p.Inside.Apply(Custom("Widget", "NAME/stuck", Ours), Custom("Widget", "NAME/free", Ours))
	p.Inside.SetFinalizers("widgets.NAME.example.com -n NAME stuck", "example.com/nobody", "example.com/other")

	v := p.Deleted(p.BuiltIn("timeout: 15s, " + presetSweep + "}"))

	p.Expect(v.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"),
		HaveField("Result.Message", ContainSubstring(p.Expand(
			"1 gone, 2 left; waiting for Widget.NAME.example.com NAME/stuck (held by finalizer example.com/nobody, example.com/other)",
		)))))
	p.Expect(v.Step("a").Leftovers).
		To(HaveExactElements(HaveField("Note", ContainSubstring("example.com/nobody")), HaveField("Kind", HavePrefix("CustomResourceDefinition"))))
	p.Inside.ExpectUntouched("crd widgets.NAME.example.com")

	p.Policy(p.BuiltIn(presetSweep + ", stripFinalizers: {names: [example.com/nobody], after: 5s}}"))
	v.AwaitMessage("(held by finalizer example.com/other)")
	p.Inside.ExpectUntouched("crd widgets.NAME.example.com")
	p.Inside.SetFinalizers("widgets.NAME.example.com -n NAME stuck")

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Message()).To(ContainSubstring("finalizers were stripped"))
	p.Expect(v.Record("a").Stripped).
		To(ConsistOf(And(HaveField("ID", p.Name+"/stuck"), HaveField("Note", "example.com/nobody"))))
	p.Expect(p.Inside.Names("crd widgets.NAME.example.com")).To(BeEmpty())
}

func TestAnUnselectedObjectThatIsTerminatingKeepsItsCRDWaiting(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Define("Child", Ours)
	p.Inside.Apply(Custom("Child", "NAME/c", ""))
	p.Inside.SetFinalizers("childs.NAME.example.com -n NAME c", "example.com/operator")
	p.Inside.Run("delete childs.NAME.example.com -n NAME c --wait=false")

	v := p.Deleted(p.BuiltIn(SweepOf("crds", "stripFinalizers: {names: [example.com/operator], after: 1s}")))

	v.AwaitMessage("/c (held by finalizer example.com/operator)")
	p.Consistently(func() []string { return p.Inside.Names("childs.NAME.example.com -n NAME c") }).
		WithTimeout(3 * time.Second).
		Should(HaveLen(1))
	p.Inside.ExpectUntouched("crd childs.NAME.example.com")
	p.Inside.SetFinalizers("childs.NAME.example.com -n NAME c")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

// The test plays the operator, which can clear a finalizer only while all of its parts are there.
func TestCustomResourcesGoBeforeTheirOperator(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Define("Widget", "")
	p.Inside.Apply(
		Labelled("v1", "Namespace", "NAME-operator", Ours, ""),
		Labelled("rbac.authorization.k8s.io/v1", "ClusterRole", "NAME", Ours, ""),
		Labelled("apps/v1", "Deployment", "NAME/operator", Ours,
			"spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: "+PodSpecUsing(
				"none")+"}}"),
		Custom("Widget", "NAME/selected", Ours),
		Custom("Widget", "NAME-operator/beside", ""),
		Custom("Widget", "NAME/foreign", ""),
	)
	widgets := []string{"widgets.NAME.example.com -n NAME selected", "widgets.NAME.example.com -n NAME-operator beside"}
	for _, widget := range widgets {
		p.Inside.SetFinalizers(widget, "example.com/operator")
	}

	v := p.Deleted(p.BuiltIn(SweepOf("Deployment, ns, clusterrole, widgets.v1.NAME.example.com")))

	v.AwaitMessage("/selected", "/beside", "example.com/operator")
	for _, widget := range widgets {
		v.ExpectHeld()
		p.Inside.ExpectUntouched("-n NAME deployment/operator namespace/NAME-operator clusterrole/NAME")
		p.Inside.SetFinalizers(widget)
	}
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("-n NAME deployment/operator namespace/NAME-operator clusterrole/NAME")).To(BeEmpty())
	p.Expect(p.Inside.Names("-A widgets.NAME.example.com")).To(ConsistOf(HaveSuffix("/foreign")))
}

func TestASweepDeletesOnlyThisClustersObjects(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Apply(ConfigMap("ours", ""), Labelled("v1", "ConfigMap", "NAME/similar", "owner: NAME-2", ""),
		Labelled("v1", "ConfigMap", "NAME/blank", "owner: ''", ""))
	all := p.Inside.Names("cm -n NAME ours similar blank")
	policy := p.Policy(p.BuiltIn("sweep: {resources: [cm], selector: {}}"))
	v := p.Cluster(Configured(p.Expand("policies: [{name: NAME, parameters: {owner: 'x,owner notin (y)'}}]")))
	p.Delete(v.Holder)
	blockedBy := func(cause ...string) {
		p.T.Helper()
		p.Eventually(v.Teardown).
			Should(HaveField("Status", And(HaveField("Phase", v1alpha1.PhaseBlocked), HaveField("Message", ContainAll(cause...)))))
		p.Expect(p.Inside.Names("cm -n NAME ours similar blank")).To(Equal(all))
	}
	selecting := func(value string) {
		p.PolicyNamed(policy.Name, v1alpha1.TeardownPolicySpec{
			Parameters: []v1alpha1.Parameter{{Name: "owner", Pattern: ".*"}},
			Steps: []v1alpha1.Step{
				p.BuiltIn("sweep: {quietPeriod: 1s, resources: [cm], selector: {matchLabels: {owner: '" + value + "'}}}"),
			},
		})
	}

	blockedBy("sweep.selector: Required value: an empty selector")
	selecting("${cluster.technicalID}")
	blockedBy("nothing is swept", "${cluster.technicalID} is empty for this cluster")
	selecting("${params.owner}")
	blockedBy("nothing is swept", "a valid label must be")
	selecting("${cluster.name}")

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("cm -n NAME ours similar blank")).To(ConsistOf("configmap/similar", "configmap/blank"))
}

func TestTheWorkloadPresetSparesWhatIsKept(t *testing.T) {
	p := inSharedCluster(t)
	const rbac, admission = "rbac.authorization.k8s.io/v1", "admissionregistration.k8s.io/v1"
	for _, kind := range []string{"Widget", "Keeper", "Stranger"} {
		p.Inside.Define(kind, Ours)
	}
	p.Inside.Apply(
		Labelled(rbac, "ClusterRole", "NAME", Ours, ""),
		Labelled(rbac, "ClusterRole", "NAME-spared", Ours+", shoot.gardener.cloud/no-cleanup: 'true'", ""),
		Labelled(rbac, "ClusterRoleBinding", "NAME", Ours,
			"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}"),
		Labelled("storage.k8s.io/v1", "StorageClass", "NAME", Ours, "provisioner: example.com/none"),
		Labelled("v1", "Namespace", "NAME-gone", Ours, ""),
		Labelled("v1", "Namespace", "NAME-kept", Ours, ""),
		Labelled("v1", "Secret", "NAME-kept/precious", "keep: me", ""),
		Labelled("v1", "Namespace", "kube-public", Ours, ""),
		ConfigMap("not-in-the-preset", ""),
		Custom("Widget", "NAME/w", Ours),
		Custom("Keeper", "NAME/k", Ours+", keep: me"),
		Custom("Stranger", "NAME/s", ""),
		Labelled(admission, "MutatingWebhookConfiguration", "NAME", Ours, ""),
		// Its server does not exist, so it refuses to let a Widget go.
		Labelled(admission, "ValidatingWebhookConfiguration", "NAME", Ours,
			"webhooks: [{name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], "+
				"clientConfig: {service: {namespace: NAME, name: none}}, rules: [{operations: [DELETE], apiGroups: [NAME.example.com], apiVersions: [v1], resources: [widgets]}]}]"),
	)

	v := p.Deleted(p.BuiltIn(presetSweep + ", resources: [absent.example.com]}"))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("-A -l owner=NAME cm,ns,crd,sc,clusterroles,clusterrolebindings,validatingwebhookconfigurations,mutatingwebhookconfigurations")).
		To(ConsistOf("configmap/not-in-the-preset", "namespace/NAME-kept", "namespace/kube-public",
			HaveSuffix("/NAME-spared"), HaveSuffix("/keepers.NAME.example.com"), HaveSuffix("/strangers.NAME.example.com")))
	p.Inside.ExpectUntouched("-A -l owner=NAME ns,crd,keepers.NAME.example.com")
	p.Expect(v.Record("a")).To(And(HaveField("Removed", int32(8)), HaveField("Kept", HaveLen(6))))
	p.Expect(v.Status()).
		To(ContainAll("8 objects removed", "does not serve absent.example.com", "kube-public is a system namespace", "/precious, which is kept", "/s, which is not selected", "it is excluded"))
}

func TestATerminatingNamespaceIsExplained(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Run("label namespace NAME owner=NAME")
	p.Inside.Apply(Labelled("v1", "Secret", "NAME/stuck", "", ""))
	p.Inside.SetFinalizers("secret -n NAME stuck", "example.com/nobody")

	v := p.Deleted(p.BuiltIn(SweepOf("namespaces")))

	v.AwaitMessage(p.Expand("Namespace NAME (it has Secret NAME/stuck (held by finalizer example.com/nobody))"))
	p.Policy(p.BuiltIn(SweepOf("namespaces", "stripFinalizers: {names: [example.com/nobody], after: 1s}")))
	v.Override("retry", "a")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Status()).To(ContainSubstring(p.Expand("Stripped: Secret NAME/stuck (example.com/nobody)")))
}

// lock makes a ConfigMap and a Secret that cannot be deleted while the binding NAME exists.
func lock(p *Pair) {
	const admission = "admissionregistration.k8s.io/v1"
	p.Inside.Apply(
		ConfigMap("locked", ""),
		Labelled("v1", "Secret", "NAME/locked", Ours, ""),
		Labelled(admission, "ValidatingAdmissionPolicy", "NAME", "",
			"spec: {matchConstraints: {objectSelector: {matchLabels: {"+Ours+"}}, "+
				"resourceRules: [{operations: [DELETE], apiGroups: [''], apiVersions: [v1], resources: [configmaps, secrets], resourceNames: [locked]}]}, "+
				"validations: [{expression: 'false', messageExpression: \"'no ' + request.resource.resource + ' today'\"}]}"),
		Labelled(admission, "ValidatingAdmissionPolicyBinding", "NAME", "",
			"spec: {policyName: NAME, validationActions: [Deny]}"),
	)
	p.Eventually(func() error { return p.Inside.Refusal("", "delete", "cm", "-n", p.Name, "locked", "--dry-run=server") }).
		Should(HaveOccurred())
}

func TestALabelSparesAnObjectThatIsAlreadyAwaited(t *testing.T) {
	p := inSharedCluster(t)
	lock(p)
	p.Inside.Apply(ConfigMap("slow", "finalizers: [example.com/slow]"))
	v := p.Deleted(p.BuiltIn(SweepOf("cm")))
	v.AwaitMessage("no configmaps today", "example.com/slow")

	p.Inside.Run("label cm -n NAME locked shoot.gardener.cloud/no-cleanup=true")
	p.Inside.Run("delete validatingadmissionpolicybinding NAME")

	p.Eventually(v.Message).Should(And(ContainSubstring("example.com/slow"), Not(ContainSubstring("locked"))))
	p.Inside.SetFinalizers("cm -n NAME slow")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("cm -n NAME locked")).To(HaveLen(1))
}

func TestAVersionThatIsNotServedIsNoAbsence(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Define("Widget", "")

	v := p.Deleted(p.BuiltIn(SweepOf("widgets.v1alpha2.NAME.example.com")))

	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "UnknownResource"), HaveField("Result.Message", ContainSubstring("not in version v1alpha2"))))
	v.ExpectHeld()
}

func TestEveryRefusedDeleteIsReported(t *testing.T) {
	p := inSharedCluster(t)
	lock(p)
	p.Inside.Apply(ConfigMap("free", ""))

	v := p.Deleted(p.BuiltIn(SweepOf("'cm,secrets'")))

	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "DeleteRefused"), HaveField("Result.Message", ContainAll("1 gone, 2 left", "no configmaps today", "no secrets today"))))
	p.Expect(v.Step("a").Leftovers).To(HaveLen(2))
	p.Inside.Run("delete validatingadmissionpolicybinding NAME")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestASweepOfSeveralPagesOutlastsAnOutage(t *testing.T) {
	p := inSharedCluster(t)
	const count = 520
	for i := range count {
		p.Inside.Create(&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: p.Name, Name: fmt.Sprint("c", i), Labels: map[string]string{"owner": p.Name},
			},
		})
	}
	p.Inside.SetFinalizers("cm -n NAME c0", "example.com/slow")
	v := p.Deleted(p.BuiltIn(SweepOf("configmaps")))
	v.AwaitMessage("519 gone, 1 left")

	mend := p.Bridge.Cut()
	p.Inside.SetFinalizers("cm -n NAME c0")

	p.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	v.ExpectHeld()
	mend()
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("cm -A -l owner=NAME")).To(BeEmpty())
}

func TestASweepOfTheHostNeedsItsRulesAndSparesTheController(t *testing.T) {
	p := inSharedCluster(t)
	const byUID = "target: Host, quietPeriod: 1s, selector: {matchLabels: {" + v1alpha1.LabelClusterUID + ": '${cluster.uid}'}}"
	p.Policy(p.BuiltIn("sweep: {target: Host, resources: [cm], selector: {matchLabels: {owner: '${cluster.name}'}}}"))
	v := p.Cluster(func(object *unstructured.Unstructured) { object.SetName("without-kubeconfig") })
	v.AwaitMessage("on the Host it has to identify one cluster")
	mine := v1alpha1.LabelClusterUID + ": " + string(v.UID)
	p.Apply(Labelled("v1", "ConfigMap", "NAME/mine", mine, ""),
		Labelled("v1", "ConfigMap", "NAME/other", v1alpha1.LabelClusterUID+": other", ""),
		Labelled("v1", "ConfigMap", WorkNamespace+"/NAME", mine, ""), Labelled("v1", "Namespace", "NAME", mine, ""),
		Labelled("v1", "Namespace", "NAME-extra", mine, ""), Labelled("v1", "Namespace", "garden", mine, ""))

	p.Policy(p.BuiltIn("sweep: {resources: [cm, sc, priorityclasses], " + byUID + "}"))
	p.Delete(v.Holder)

	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "Forbidden"), HaveField("Result.Message", ContainAll("hostSweep.rules", "storageclasses", "priorityclasses"))))
	p.Policy(p.BuiltIn("sweep: {resources: [cm, ns], " + byUID + "}"))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Names("-n NAME cm/mine cm/other ns/NAME ns/NAME-extra")).To(ConsistOf("configmap/other", "namespace/NAME"))
	p.ExpectUntouched("-n " + WorkNamespace + " cm/NAME ns/NAME ns/garden")
}

// breakDiscovery adds an API group that does not answer.
func breakDiscovery(p *Pair) (mend func()) {
	p.Inside.Apply(Labelled(
		"apiregistration.k8s.io/v1",
		"APIService",
		"v1.NAME.example.com",
		"",
		"spec: {group: NAME.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: NAME, name: none}}",
	))
	mend = sync.OnceFunc(func() { p.Inside.Run("delete apiservice v1.NAME.example.com") })
	p.T.Cleanup(mend)
	p.Eventually(func() error {
		_, err := kubernetes.NewForConfigOrDie(p.Inside.Env.Admin).Discovery().ServerPreferredResources()
		return err
	}).Should(MatchError(ContainSubstring(p.Name)))
	return mend
}

func TestASweepThatWaitsNoticesThatDiscoveryHasHealed(t *testing.T) {
	p := inOwnCluster(t)
	p.Inside.Apply(ConfigMap("stuck", "finalizers: [example.com/slow]"))
	mend := breakDiscovery(p)
	v := p.Deleted(p.BuiltIn(SweepOf("cm")))
	v.AwaitMessage("example.com/slow", "does not answer")

	mend()

	p.Eventually(v.Message).Should(And(ContainSubstring("example.com/slow"), Not(ContainSubstring("does not answer"))))
	p.Inside.SetFinalizers("cm -n NAME stuck")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Step("a").Attempts).To(HaveLen(1))
}

func TestIncompleteDiscoveryIsNeverClean(t *testing.T) {
	p := inOwnCluster(t)
	p.Inside.Apply(ConfigMap("ours", ""))
	breakDiscovery(p)
	p.Inside.Run("label namespace NAME owner=NAME")

	v := p.Deleted(p.BuiltIn(SweepOf("cm")), p.BuiltIn("name: b, "+SweepOf("ns")))

	p.Expect(v.Ended("b", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "DiscoveryIncomplete"))
	p.Inside.ExpectUntouched("namespace NAME")
	p.Inside.Run("label namespace NAME owner-")
	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "DiscoveryIncomplete"), HaveField("Result.Message", ContainSubstring(p.Name+".example.com/v1 does not answer"))))
	p.Expect(p.Inside.Names("cm -n NAME ours")).To(BeEmpty())
	p.Policy(p.BuiltIn(SweepOf("cm", "ignoreGroups: [NAME.example.com]")),
		p.BuiltIn("name: b, "+SweepOf("ns", "ignoreGroups: [NAME.example.com]")))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestASweptObjectIsAwaitedEvenAfterItsLabelIsRemoved(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Apply(ConfigMap("slow", "finalizers: [example.com/slow]"))
	v := p.Deleted(p.BuiltIn(SweepOf("cm")))
	v.AwaitMessage("example.com/slow")

	p.Inside.Run("label cm -n NAME slow owner-")

	v.ExpectHeld()
	v.Override("retry", "a")
	v.AwaitMessage("attempt 2: 0 gone, 1 left", "/slow (held by finalizer example.com/slow)")
	p.Inside.SetFinalizers("cm -n NAME slow")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestAFinalizerThatWasStrippedDespiteAnErrorIsOnTheReceipt(t *testing.T) {
	p := inSharedCluster(t)
	target, err := url.Parse(p.Inside.Env.Admin.Host)
	p.Expect(err).NotTo(HaveOccurred())
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport, err = rest.TransportFor(p.Inside.Env.Admin)
	p.Expect(err).NotTo(HaveOccurred())
	proxy := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPatch {
			forward.ServeHTTP(w, r)
			return
		}
		forward.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusInternalServerError)
	}))
	t.Cleanup(proxy.Close)
	p.SetKubeconfig(
		[]byte(`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: "` + proxy.URL + `", insecure-skip-tls-verify: true}}], users: [{name: u, user: {}}]}`),
	)
	p.Inside.Apply(ConfigMap("stuck", "finalizers: [example.com/nobody]"))

	v := p.Deleted(p.BuiltIn(SweepOf("cm", "stripFinalizers: {names: [example.com/nobody], after: 1s}")))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Record("a").Stripped).To(ConsistOf(HaveField("ID", p.Name+"/stuck")))
}

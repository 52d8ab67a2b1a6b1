package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	ours        = "owner: NAME"
	ownSelector = "quietPeriod: 1s, selector: {matchLabels: {owner: '${cluster.name}'}}"
	presetSweep = "sweep: {preset: Workload, exclude: {matchLabels: {keep: me}}, " + ownSelector
)

func sweepOf(resources string, more ...string) string {
	return "sweep: {resources: [" + resources + "], " + strings.Join(append(more, ownSelector), ", ") + "}"
}

// configMap is selected by sweepOf.
func configMap(name, metadata string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: NAME, name: " + name + ", labels: {" + ours + "}, " + metadata + "}}"
}

func labelled(apiVersion, kind, name, labels, rest string) string {
	namespace, name, namespaced := strings.Cut(name, "/")
	if !namespaced {
		namespace, name = "''", namespace
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, labels: {%s}}, %s}", apiVersion, kind, namespace, name, labels, rest)
}

// define makes a CRD in the scenario's own group.
func (s *scenario) define(kind, labels string) {
	s.t.Helper()
	plural := strings.ToLower(kind) + "s"
	s.apply(labelled("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+".NAME.example.com", labels,
		"spec: {group: NAME.example.com, scope: Namespaced, names: {kind: "+kind+", plural: "+plural+"}, "+
			"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}"))
	s.Eventually(func() error { return s.refusal("", "get", s.expand(plural+".NAME.example.com")) }).Should(Succeed())
}

func custom(kind, name, labels string) string {
	return labelled("NAME.example.com/v1", kind, name, labels, "")
}

func (s *scenario) setFinalizers(object string, finalizers ...string) {
	s.run("patch " + object + ` --type=merge -p {"metadata":{"finalizers":` + string(raw(finalizers).Raw) + "}}")
}

func (s *scenario) expectUntouched(objects string) {
	s.t.Helper()
	s.Expect(s.run("get " + objects + " -o yaml")).NotTo(ContainSubstring("deletionTimestamp"))
}

func testSweep(t *testing.T) {
	for name, test := range map[string]func(*pair){
		"C4 a finalizer is named, and stripped only when the policy says so": testStuckCustomResource,
		"C5 custom resources go before their operator":                       testOperatorGoesLast,
		"C7 only this cluster's objects go":                                  testOnlyOwnObjects,
		"the preset, and what is kept":                                       testPreset,
		"an unselected object that is terminating keeps its CRD waiting":     testCascade,
		"a terminating namespace is explained":                               testStuckNamespace,
		"every refusal is reported":                                          testRefusedDeletes,
		"a label spares an object that is already awaited":                   testSparedMeanwhile,
		"a version that is not served is no absence":                         testUnservedVersion,
		"more than a page, and a cluster that goes away meanwhile":           testManyObjects,
		"the host": testHostSweep,
	} {
		t.Run(name, func(t *testing.T) { test(paired(parallel(t))) })
	}
}

func testStuckCustomResource(p *pair) {
	p.inside.define("Widget", ours)
	p.inside.apply(custom("Widget", "NAME/stuck", ours), custom("Widget", "NAME/free", ours))
	p.inside.setFinalizers("widgets.NAME.example.com -n NAME stuck", "example.com/nobody", "example.com/other")

	v := p.deleted(p.builtIn("timeout: 15s, " + presetSweep + "}"))

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"),
		HaveField("Result.Message", ContainSubstring(p.expand("1 gone, 2 left; waiting for Widget.NAME.example.com NAME/stuck (held by finalizer example.com/nobody, example.com/other)")))))
	p.Expect(v.step("a").Leftovers).To(HaveExactElements(HaveField("Note", ContainSubstring("example.com/nobody")), HaveField("Kind", HavePrefix("CustomResourceDefinition"))))
	p.inside.expectUntouched("crd widgets.NAME.example.com")

	p.policy(p.builtIn(presetSweep + ", stripFinalizers: {names: [example.com/nobody], after: 5s}}"))
	v.awaitMessage("(held by finalizer example.com/other)")
	p.inside.expectUntouched("crd widgets.NAME.example.com")
	p.inside.setFinalizers("widgets.NAME.example.com -n NAME stuck")

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.message()).To(ContainSubstring("finalizers were stripped"))
	p.Expect(v.record("a").Stripped).To(ConsistOf(And(HaveField("ID", p.name+"/stuck"), HaveField("Note", "example.com/nobody"))))
	p.Expect(p.inside.names("crd widgets.NAME.example.com")).To(BeEmpty())
}

func testCascade(p *pair) {
	p.inside.define("Child", ours)
	p.inside.apply(custom("Child", "NAME/c", ""))
	p.inside.setFinalizers("childs.NAME.example.com -n NAME c", "example.com/operator")
	p.inside.run("delete childs.NAME.example.com -n NAME c --wait=false")

	v := p.deleted(p.builtIn(sweepOf("crds", "stripFinalizers: {names: [example.com/operator], after: 1s}")))

	v.awaitMessage("/c (held by finalizer example.com/operator)")
	p.Consistently(func() []string { return p.inside.names("childs.NAME.example.com -n NAME c") }).WithTimeout(3 * time.Second).Should(HaveLen(1))
	p.inside.expectUntouched("crd childs.NAME.example.com")
	p.inside.setFinalizers("childs.NAME.example.com -n NAME c")
	v.expectReleased(v1alpha1.PhaseSucceeded)
}

// The test plays the operator, which can clear a finalizer only while all of its parts are there.
func testOperatorGoesLast(p *pair) {
	p.inside.define("Widget", "")
	p.inside.apply(
		labelled("v1", "Namespace", "NAME-operator", ours, ""),
		labelled("rbac.authorization.k8s.io/v1", "ClusterRole", "NAME", ours, ""),
		labelled("apps/v1", "Deployment", "NAME/operator", ours, "spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: "+podSpecUsing("none")+"}}"),
		custom("Widget", "NAME/selected", ours), custom("Widget", "NAME-operator/beside", ""), custom("Widget", "NAME/foreign", ""))
	widgets := []string{"widgets.NAME.example.com -n NAME selected", "widgets.NAME.example.com -n NAME-operator beside"}
	for _, widget := range widgets {
		p.inside.setFinalizers(widget, "example.com/operator")
	}

	v := p.deleted(p.builtIn(sweepOf("Deployment, ns, clusterrole, widgets.v1.NAME.example.com")))

	v.awaitMessage("/selected", "/beside", "example.com/operator")
	for _, widget := range widgets {
		v.expectHeld()
		p.inside.expectUntouched("-n NAME deployment/operator namespace/NAME-operator clusterrole/NAME")
		p.inside.setFinalizers(widget)
	}
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("-n NAME deployment/operator namespace/NAME-operator clusterrole/NAME")).To(BeEmpty())
	p.Expect(p.inside.names("-A widgets.NAME.example.com")).To(ConsistOf(HaveSuffix("/foreign")))
}

func testOnlyOwnObjects(p *pair) {
	p.inside.apply(configMap("ours", ""), labelled("v1", "ConfigMap", "NAME/similar", "owner: NAME-2", ""), labelled("v1", "ConfigMap", "NAME/blank", "owner: ''", ""))
	all := p.inside.names("cm -n NAME ours similar blank")
	policy := p.policy(p.builtIn("sweep: {resources: [cm], selector: {}}"))
	v := p.cluster(configured(p.expand("policies: [{name: NAME, parameters: {owner: 'x,owner notin (y)'}}]")))
	p.delete(v.holder)
	blockedBy := func(cause ...string) {
		p.t.Helper()
		p.Eventually(v.teardown).Should(HaveField("Status", And(HaveField("Phase", v1alpha1.PhaseBlocked), HaveField("Message", containAll(cause...)))))
		p.Expect(p.inside.names("cm -n NAME ours similar blank")).To(Equal(all))
	}
	selecting := func(value string) {
		p.policyNamed(policy.Name, v1alpha1.TeardownPolicySpec{
			Parameters: []v1alpha1.Parameter{{Name: "owner", Pattern: ".*"}},
			Steps:      []v1alpha1.Step{p.builtIn("sweep: {quietPeriod: 1s, resources: [cm], selector: {matchLabels: {owner: '" + value + "'}}}")},
		})
	}

	blockedBy("sweep.selector: Required value: an empty selector")
	selecting("${cluster.technicalID}")
	blockedBy("nothing is swept", "${cluster.technicalID} is empty for this cluster")
	selecting("${params.owner}")
	blockedBy("nothing is swept", "a valid label must be")
	selecting("${cluster.name}")

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("cm -n NAME ours similar blank")).To(ConsistOf("configmap/similar", "configmap/blank"))
}

func testPreset(p *pair) {
	const rbac, admission = "rbac.authorization.k8s.io/v1", "admissionregistration.k8s.io/v1"
	for _, kind := range []string{"Widget", "Keeper", "Stranger"} {
		p.inside.define(kind, ours)
	}
	p.inside.apply(
		labelled(rbac, "ClusterRole", "NAME", ours, ""),
		labelled(rbac, "ClusterRole", "NAME-spared", ours+", shoot.gardener.cloud/no-cleanup: 'true'", ""),
		labelled(rbac, "ClusterRoleBinding", "NAME", ours, "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}"),
		labelled("storage.k8s.io/v1", "StorageClass", "NAME", ours, "provisioner: example.com/none"),
		labelled("v1", "Namespace", "NAME-gone", ours, ""), labelled("v1", "Namespace", "NAME-kept", ours, ""),
		labelled("v1", "Secret", "NAME-kept/precious", "keep: me", ""),
		labelled("v1", "Namespace", "kube-public", ours, ""),
		configMap("not-in-the-preset", ""),
		custom("Widget", "NAME/w", ours), custom("Keeper", "NAME/k", ours+", keep: me"), custom("Stranger", "NAME/s", ""),
		labelled(admission, "MutatingWebhookConfiguration", "NAME", ours, ""),
		// Its server does not exist, so it refuses to let a Widget go.
		labelled(admission, "ValidatingWebhookConfiguration", "NAME", ours, "webhooks: [{name: w.example.com, sideEffects: None, admissionReviewVersions: [v1], "+
			"clientConfig: {service: {namespace: NAME, name: none}}, rules: [{operations: [DELETE], apiGroups: [NAME.example.com], apiVersions: [v1], resources: [widgets]}]}]"),
	)

	v := p.deleted(p.builtIn(presetSweep + ", resources: [absent.example.com]}"))

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("-A -l owner=NAME cm,ns,crd,sc,clusterroles,clusterrolebindings,validatingwebhookconfigurations,mutatingwebhookconfigurations")).To(ConsistOf(
		"configmap/not-in-the-preset", "namespace/NAME-kept", "namespace/kube-public", HaveSuffix("/NAME-spared"), HaveSuffix("/keepers.NAME.example.com"), HaveSuffix("/strangers.NAME.example.com")))
	p.inside.expectUntouched("-A -l owner=NAME ns,crd,keepers.NAME.example.com")
	p.Expect(v.record("a")).To(And(HaveField("Removed", int32(8)), HaveField("Kept", HaveLen(6))))
	p.Expect(v.status()).To(containAll("8 objects removed", "does not serve absent.example.com", "kube-public is a system namespace", "/precious, which is kept", "/s, which is not selected", "it is excluded"))
}

func testStuckNamespace(p *pair) {
	p.inside.run("label namespace NAME owner=NAME")
	p.inside.apply(labelled("v1", "Secret", "NAME/stuck", "", ""))
	p.inside.setFinalizers("secret -n NAME stuck", "example.com/nobody")

	v := p.deleted(p.builtIn(sweepOf("namespaces")))

	v.awaitMessage(p.expand("Namespace NAME (it has Secret NAME/stuck (held by finalizer example.com/nobody))"))
	p.policy(p.builtIn(sweepOf("namespaces", "stripFinalizers: {names: [example.com/nobody], after: 1s}")))
	v.override("retry", "a")
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.status()).To(ContainSubstring(p.expand("Stripped: Secret NAME/stuck (example.com/nobody)")))
}

// lock makes a ConfigMap and a Secret that cannot be deleted while the binding NAME exists.
func (p *pair) lock() {
	const admission = "admissionregistration.k8s.io/v1"
	p.inside.apply(configMap("locked", ""), labelled("v1", "Secret", "NAME/locked", ours, ""),
		labelled(admission, "ValidatingAdmissionPolicy", "NAME", "", "spec: {matchConstraints: {objectSelector: {matchLabels: {"+ours+"}}, "+
			"resourceRules: [{operations: [DELETE], apiGroups: [''], apiVersions: [v1], resources: [configmaps, secrets], resourceNames: [locked]}]}, "+
			"validations: [{expression: 'false', messageExpression: \"'no ' + request.resource.resource + ' today'\"}]}"),
		labelled(admission, "ValidatingAdmissionPolicyBinding", "NAME", "", "spec: {policyName: NAME, validationActions: [Deny]}"))
	p.Eventually(func() error { return p.inside.refusal("", "delete", "cm", "-n", p.name, "locked", "--dry-run=server") }).Should(HaveOccurred())
}

func testSparedMeanwhile(p *pair) {
	p.lock()
	p.inside.apply(configMap("slow", "finalizers: [example.com/slow]"))
	v := p.deleted(p.builtIn(sweepOf("cm")))
	v.awaitMessage("no configmaps today", "example.com/slow")

	p.inside.run("label cm -n NAME locked shoot.gardener.cloud/no-cleanup=true")
	p.inside.run("delete validatingadmissionpolicybinding NAME")

	p.Eventually(v.message).Should(And(ContainSubstring("example.com/slow"), Not(ContainSubstring("locked"))))
	p.inside.setFinalizers("cm -n NAME slow")
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("cm -n NAME locked")).To(HaveLen(1))
}

func testUnservedVersion(p *pair) {
	p.inside.define("Widget", "")

	v := p.deleted(p.builtIn(sweepOf("widgets.v1alpha2.NAME.example.com")))

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "UnknownResource"), HaveField("Result.Message", ContainSubstring("not in version v1alpha2"))))
	v.expectHeld()
}

func testRefusedDeletes(p *pair) {
	p.lock()
	p.inside.apply(configMap("free", ""))

	v := p.deleted(p.builtIn(sweepOf("'cm,secrets'")))

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "DeleteRefused"), HaveField("Result.Message", containAll("1 gone, 2 left", "no configmaps today", "no secrets today"))))
	p.Expect(v.step("a").Leftovers).To(HaveLen(2))
	p.inside.run("delete validatingadmissionpolicybinding NAME")
	v.expectReleased(v1alpha1.PhaseSucceeded)
}

func testManyObjects(p *pair) {
	const count = 520
	for i := range count {
		p.inside.create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.name, Name: fmt.Sprint("c", i), Labels: map[string]string{"owner": p.name}}})
	}
	p.inside.setFinalizers("cm -n NAME c0", "example.com/slow")
	v := p.deleted(p.builtIn(sweepOf("configmaps")))
	v.awaitMessage("519 gone, 1 left")

	mend := p.bridge.Cut()
	p.inside.setFinalizers("cm -n NAME c0")

	p.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	v.expectHeld()
	mend()
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("cm -A -l owner=NAME")).To(BeEmpty())
}

func testHostSweep(p *pair) {
	const byUID = "target: Host, quietPeriod: 1s, selector: {matchLabels: {" + v1alpha1.LabelClusterUID + ": '${cluster.uid}'}}"
	p.policy(p.builtIn("sweep: {target: Host, resources: [cm], selector: {matchLabels: {owner: '${cluster.name}'}}}"))
	v := p.cluster(func(object *unstructured.Unstructured) { object.SetName("without-kubeconfig") })
	v.awaitMessage("on the Host it has to identify one cluster")
	mine := v1alpha1.LabelClusterUID + ": " + string(v.uid)
	p.apply(labelled("v1", "ConfigMap", "NAME/mine", mine, ""), labelled("v1", "ConfigMap", "NAME/other", v1alpha1.LabelClusterUID+": other", ""),
		labelled("v1", "ConfigMap", workNamespace+"/NAME", mine, ""), labelled("v1", "Namespace", "NAME", mine, ""), labelled("v1", "Namespace", "NAME-extra", mine, ""))

	p.policy(p.builtIn("sweep: {resources: [cm, sc, priorityclasses], " + byUID + "}"))
	p.delete(v.holder)

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "Forbidden"), HaveField("Result.Message", containAll("hostSweep.rules", "storageclasses", "priorityclasses"))))
	p.policy(p.builtIn("sweep: {resources: [cm, ns], " + byUID + "}"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.names("-n NAME cm/mine cm/other ns/NAME ns/NAME-extra")).To(ConsistOf("configmap/other", "namespace/NAME"))
	p.expectUntouched("-n " + workNamespace + " cm/NAME ns/NAME")
}

// breakDiscovery adds an API group that does not answer.
func (p *pair) breakDiscovery() (mend func()) {
	p.inside.apply(labelled("apiregistration.k8s.io/v1", "APIService", "v1.NAME.example.com", "",
		"spec: {group: NAME.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: NAME, name: none}}"))
	mend = sync.OnceFunc(func() { p.inside.run("delete apiservice v1.NAME.example.com") })
	p.t.Cleanup(mend)
	p.Eventually(func() error {
		_, err := kubernetes.NewForConfigOrDie(dying.config).Discovery().ServerPreferredResources()
		return err
	}).Should(MatchError(ContainSubstring(p.name)))
	return mend
}

func testDiscoveryHeals(t *testing.T) {
	p := paired(serial(t))
	p.inside.apply(configMap("stuck", "finalizers: [example.com/slow]"))
	mend := p.breakDiscovery()
	v := p.deleted(p.builtIn(sweepOf("cm")))
	v.awaitMessage("example.com/slow", "does not answer")

	mend()

	p.Eventually(v.message).Should(And(ContainSubstring("example.com/slow"), Not(ContainSubstring("does not answer"))))
	p.inside.setFinalizers("cm -n NAME stuck")
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.step("a").Attempts).To(HaveLen(1))
}

func testIncompleteDiscovery(t *testing.T) {
	p := paired(serial(t))
	p.inside.apply(configMap("ours", ""))
	p.breakDiscovery()
	p.inside.run("label namespace NAME owner=NAME")

	v := p.deleted(p.builtIn(sweepOf("cm")), p.builtIn("name: b, "+sweepOf("ns")))

	p.Expect(v.ended("b", 1)).To(endedAs(v1alpha1.OutcomeFailed, "DiscoveryIncomplete"))
	p.inside.expectUntouched("namespace NAME")
	p.inside.run("label namespace NAME owner-")
	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "DiscoveryIncomplete"), HaveField("Result.Message", ContainSubstring(p.name+".example.com/v1 does not answer"))))
	p.Expect(p.inside.names("cm -n NAME ours")).To(BeEmpty())
	p.policy(p.builtIn(sweepOf("cm", "ignoreGroups: [NAME.example.com]")), p.builtIn("name: b, "+sweepOf("ns", "ignoreGroups: [NAME.example.com]")))
	v.expectReleased(v1alpha1.PhaseSucceeded)
}

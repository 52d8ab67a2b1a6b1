package restart

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// These tests have Cluster API's kinds, and none of its controllers.

func defineClusterAPIKind(s *Scenario, group, kind string) (crd string) {
	plural := strings.ToLower(kind) + "s"
	s.Apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.%s},
  spec: {group: %[2]s, scope: Namespaced, names: {kind: %[3]s, plural: %[1]s}, versions: [{name: v1beta2, served: true,
    storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		plural, group, kind))
	s.Eventually(s.Refusal).WithArguments("", "get", plural+"."+group).Should(Succeed())
	return plural + "." + group
}

func clusterAPICluster(s *Scenario, name, spec string) *Cluster {
	object := &unstructured.Unstructured{}
	s.Expect(yaml.Unmarshal([]byte(s.Expand("{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, "+
		"metadata: {namespace: NAME, name: "+name+", labels: {test: NAME}}, spec: "+spec+"}")), object)).To(Succeed())
	s.Create(object)
	return s.Track(object.GetUID(), object)
}

func TestWithoutRuntimeSDKTheChartInstallsAndSaysWhatIsNotHeld(t *testing.T) {
	s := serial(t)
	defineClusterAPIKind(s, "cluster.x-k8s.io", "Cluster")
	s.Policy(s.QuickStep("a"))
	helm := func(line string) (string, error) {
		return s.Try("", "helm", append(strings.Fields(line), "--namespace", localcluster.Namespace)...)
	}

	// The values of an older release lack these.
	upgrade(s, localcluster.Chart, "--set", "triggers.clusterAPI.enabled=true,triggers.clusterAPI.hook=null,"+
		"triggers.clusterAPI.holdWithoutTopology=null,triggers.clusterAPI.serviceAccountName=null")

	s.Expect(helm("get notes " + localcluster.Release)).To(ContainAll(
		"NOT HELD: Cluster API's Clusters with a topology, because this cluster has no ExtensionConfig CRD",
		"NOT HELD: Cluster API's Clusters without a topology"))
	clusterAPICluster(s, "plain", "{}").AwaitMessage("only once it is gone: the Cluster has no topology")
	v := clusterAPICluster(s, "classy", "{topology: {version: v1.34.3}}")
	s.Expect(v.Teardown().Spec.Unheld).To(ContainSubstring("RuntimeSDK"))
	v.AwaitReadiness("Ready", "deletion will not wait", "RuntimeSDK")

	const registered = "kind: ExtensionConfig"
	template := "template " + localcluster.Chart + " --set triggers.clusterAPI.enabled=true"
	s.Expect(helm(template)).To(ContainSubstring(registered))
	s.Expect(helm(template + ",triggers.clusterAPI.hook=false")).NotTo(ContainSubstring(registered))

	// Cluster API installs the CRD even when the gate is off.
	crd := defineClusterAPIKind(s, "runtime.cluster.x-k8s.io", "ExtensionConfig")
	defer s.Run("delete crd/" + crd + " validatingwebhookconfiguration/capi-validating-webhook-configuration")
	s.Apply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: capi-validating-webhook-configuration}, webhooks: [{name: unused.example.com, sideEffects: None,
    admissionReviewVersions: [v1], clientConfig: {service: {namespace: NAME, name: unused}}}]}`)
	for gate, want := range map[string]OmegaMatcher{
		"false": And(ContainSubstring("feature gate RuntimeSDK is off"), Not(ContainSubstring(registered))),
		"true":  ContainSubstring(registered),
	} {
		s.Apply(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: NAME, name: capi-controller-manager},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [
    {name: manager, image: localhost/unused, args: ['--feature-gates=MachinePool=true,RuntimeSDK=` + gate + `']}]}}}}`)
		s.Expect(helm("upgrade --dry-run=server --set triggers.clusterAPI.enabled=true --values " + localcluster.Values +
			" " + localcluster.Release + " " + localcluster.Chart)).To(want)
	}
}

func TestTheAdmissionPolicyRefusesOnlyClusterAPIsDeletesOfAHeldCluster(t *testing.T) {
	const core = "system:serviceaccount:anywhere:capi-manager"
	s := serial(t)
	defineClusterAPIKind(s, "cluster.x-k8s.io", "Cluster")
	machines := defineClusterAPIKind(s, "cluster.x-k8s.io", "Machine")
	planes := defineClusterAPIKind(s, "provider.example.com", "Plane")
	s.Policy(s.QuickStep("a"))
	upgrade(
		s,
		localcluster.Chart,
		"--set",
		"triggers.clusterAPI.enabled=true,triggers.clusterAPI.holdWithoutTopology=true",
	)
	plain := clusterAPICluster(s, "plain", "{controlPlaneRef: {kind: Plane, name: referenced}}")
	classy := clusterAPICluster(s, "classy", "{topology: {version: v1.34.3}}")
	owned := func(group, kind, name string, owner *Cluster, otherOwner string) string {
		return fmt.Sprintf(`{apiVersion: %s/v1beta2, kind: %s, metadata: {namespace: NAME, name: %s,
  labels: {cluster.x-k8s.io/cluster-name: %s}, ownerReferences: [
    {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: %[4]s, uid: %[5]s}, %[6]s]}}`,
			group, kind, name, owner.Holder.GetName(), owner.UID, otherOwner)
	}
	s.Apply(owned("cluster.x-k8s.io", "Machine", "alone", plain, ""),
		owned("cluster.x-k8s.io", "Machine", "adopted", plain,
			"{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: set, uid: set}"),
		owned("cluster.x-k8s.io", "Machine", "classy", classy, ""),
		owned("provider.example.com", "Plane", "referenced", plain, ""),
		owned("provider.example.com", "Plane", "other", plain, ""))
	deleteAs := func(user, object string) error {
		return s.Refusal("", "delete", "--dry-run=server", "-n", s.Name, object, "--as", user, "--as-group=system:masters")
	}
	refused := MatchError(ContainSubstring("Cluster plain is held until its teardown has ended"))

	s.Eventually(deleteAs).WithArguments(core, machines+"/alone").Should(refused)
	s.Expect(deleteAs(core, planes+"/referenced")).To(refused)
	s.Expect(deleteAs("someone", planes+"/referenced")).To(Succeed())
	for _, object := range []string{machines + "/adopted", machines + "/classy", planes + "/other"} {
		s.Expect(deleteAs(core, object)).To(Succeed())
	}

	// An uninstall ends the hold twice over: it removes the finalizer, and then the admission policy.
	s.Expect(s.Run("get validatingadmissionpolicy,validatingadmissionpolicybinding -o yaml " +
		localcluster.Release + "-cluster-api")).NotTo(ContainSubstring("resource-policy"))
	whileControllerIsDown(s, func() {
		s.Expect(prepareUninstall(s)).To(Succeed())
		s.Eventually(deleteAs).WithArguments(core, planes+"/referenced").Should(Succeed())
	})
	plain.AwaitPhase(v1alpha1.PhaseArmed)
	classy.AwaitPhase(v1alpha1.PhaseArmed)
}

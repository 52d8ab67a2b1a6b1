package integration

import (
	"slices"
	"testing"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/networkpolicy"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	"github.com/gardener/gardener/pkg/utils/kubernetes/health/checker"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAShootsOwnerSeesReadinessAndTheShootIsNotUnhealthy(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "true", DependsOn("a")))
	shoot, v := s.Shoot()
	conditions := func() ([]gardencorev1beta1.Condition, error) {
		extension := ExtensionOf(shoot)
		err := s.Get(extension)()
		return extension.Status.Conditions, err
	}

	var reported []gardencorev1beta1.Condition
	s.Eventually(func() (_ []gardencorev1beta1.Condition, err error) {
		reported, err = conditions()
		return reported, err
	}).Should(ConsistOf(HaveField("Type", gardencorev1beta1.ShootObservabilityComponentsHealthy)))

	shown := checker.NewHealthChecker(logr.Discard(), s.Env.Client, clock.RealClock{}).CheckExtensionCondition(
		v1beta1helper.InitConditionWithClock(clock.RealClock{}, reported[0].Type),
		[]checker.ExtensionCondition{
			{Condition: reported[0], ExtensionType: "Extension", LastHeartbeatTime: new(metav1.NowMicro())},
		},
		&metav1.Duration{Duration: 5 * time.Minute})
	s.Expect(shown).
		To(And(HaveField("Reason", "ExtensionTeardownNotReady"), HaveField("Message", ContainSubstring("a cycle"))))
	succeeded := &gardencorev1beta1.LastOperation{State: gardencorev1beta1.LastOperationStateSucceeded}
	s.Expect(gardenerutils.ComputeShootStatus(succeeded, nil, *shown)).To(Equal(gardenerutils.ShootStatusProgressing))
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())
	s.Expect(conditions()).To(Equal(reported))

	s.Policy(s.QuickStep("a"))

	s.Eventually(conditions).Should(BeEmpty())
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestTheChartReportsReadinessWhereGardenletFindsItsHeartbeat(t *testing.T) {
	s := parallel(t)
	for values, want := range map[string]bool{
		"seed=true":                 false,
		"gardener.version=v1.155.2": true,
		"gardener.version=v1.155.2,triggers.gardener.reportReadiness=null":  true,
		"gardener.version=v1.155.2,triggers.gardener.reportReadiness=false": false,
	} {
		deployment := &appsv1.Deployment{}
		renderInto(s, deployment, "deployment.yaml", values)
		s.Expect(slices.Contains(deployment.Spec.Template.Spec.Containers[0].Args, "--gardener-report-readiness")).
			To(Equal(want), values)
	}
}

func TestWithPlainHelmTheSeedsPrometheusGetsAServiceMonitor(t *testing.T) {
	s := parallel(t)
	s.Expect(s.Try("", "helm", "template", localcluster.Chart, "--namespace", s.Name, "--set=seed=true,monitoring.alerts.enabled=true")).
		To(ContainAll("kind: ServiceMonitor\nmetadata:\n  name: seed-"+localcluster.Release, `matchNames: ["`+s.Name+`"]`))
}

func TestASeedsNetworkPoliciesLetThePrometheusInAndTheControllerOut(t *testing.T) {
	s, controlPlane := parallel(t), another(t)
	deployment, metrics := &appsv1.Deployment{}, &corev1.Service{}
	renderInto(s, deployment, "deployment.yaml", "seed=true")
	renderInto(s, metrics, "service.yaml", "seed=true")
	s.Create(metrics)
	s.Apply("{apiVersion: v1, kind: Namespace, metadata: {name: garden}}")
	controller := labelledPod(s, s.Name, deployment.Spec.Template.Labels)
	prometheus := labelledPod(s, v1beta1constants.GardenNamespace, map[string]string{
		resourcesv1alpha1.NetworkPolicyLabelKeyPrefix + "to-" + v1beta1constants.LabelNetworkPolicyExtensionsNamespaceAlias +
			"-" + v1beta1constants.LabelNetworkPolicySeedScrapeTargets: v1beta1constants.LabelNetworkPolicyAllowed,
	})
	apiServer := apiServerService(controlPlane)

	s.Expect(openPorts(s, prometheus, metrics)).To(ConsistOf(8080))
	s.Expect(openPorts(s, controller, apiServer)).To(BeEmpty())

	// gardenlet gives an extension's namespace this label. With plain Helm, the operator has to.
	s.Run("label namespace NAME gardener.cloud/role=extension")

	s.Expect(openPorts(s, controller, apiServer)).To(ConsistOf(443))
}

func renderInto(s *Scenario, object client.Object, template, values string) {
	rendered, err := s.Try("", "helm", "template", localcluster.Chart, "--namespace", s.Name,
		"--show-only=templates/"+template, "--set", values)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(yaml.Unmarshal([]byte(rendered), object)).To(Succeed())
}

func labelledPod(s *Scenario, namespace string, podLabels map[string]string) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: s.Name, Labels: podLabels},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: localcluster.Busybox}}},
	}
	// The namespace's ServiceAccount comes a moment later.
	s.Eventually(func() error { return s.Env.Client.Create(s.Ctx, pod) }).Should(Succeed())
	return pod
}

// apiServerService has the annotations that gardenlet gives it for extensions.
func apiServerService(s *Scenario) *corev1.Service {
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Name,
			Name:      v1beta1constants.DeploymentNameKubeAPIServer,
			Annotations: map[string]string{
				resourcesv1alpha1.NetworkingPodLabelSelectorNamespaceAlias: v1beta1constants.LabelNetworkPolicyShootNamespaceAlias,
			},
		},
		Spec: corev1.ServiceSpec{Selector: map[string]string{"role": "apiserver"}, Ports: []corev1.ServicePort{{Port: 443}}},
	}
	s.Expect(gardenerutils.InjectNetworkPolicyNamespaceSelectors(service, metav1.LabelSelector{
		MatchLabels: map[string]string{v1beta1constants.GardenRole: v1beta1constants.GardenRoleExtension},
	})).To(Succeed())
	s.Create(service)
	return service
}

// openPorts has the resource manager write the policies for a Service. It gives the ports on which they let a pod from
// another namespace both out and in.
func openPorts(s *Scenario, from *corev1.Pod, to *corev1.Service) []int {
	manager := &networkpolicy.Reconciler{TargetClient: s.Env.Client, Recorder: &events.FakeRecorder{}}
	s.Expect(manager.Reconcile(s.Ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(to)})).To(BeZero())
	var policies networkingv1.NetworkPolicyList
	s.Expect(s.Env.Client.List(s.Ctx, &policies, client.MatchingLabels{resourcesv1alpha1.NetworkingServiceNamespace: to.Namespace})).
		To(Succeed())
	selects := func(selector *metav1.LabelSelector, set labels.Set) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		return err == nil && parsed.Matches(set)
	}
	var out, in []int
	for _, policy := range policies.Items {
		for _, rule := range policy.Spec.Egress {
			if policy.Namespace == from.Namespace && selects(&policy.Spec.PodSelector, from.Labels) {
				out = append(out, rule.Ports[0].Port.IntValue())
			}
		}
		for _, rule := range policy.Spec.Ingress {
			if peer := rule.From[0]; selects(peer.PodSelector, from.Labels) &&
				selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: from.Namespace}) {
				in = append(in, rule.Ports[0].Port.IntValue())
			}
		}
	}
	return slices.DeleteFunc(out, func(port int) bool { return !slices.Contains(in, port) })
}

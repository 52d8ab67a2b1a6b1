package scenario

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/testcloud"
)

// CleanupFinalizer is that of Kubernetes' service controller.
const CleanupFinalizer = "service.kubernetes.io/load-balancer-cleanup"

// ConfigMap is selected by SweepOf.
func ConfigMap(name, metadata string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: NAME, name: " + name + ", labels: {" + Ours + "}, " + metadata + "}}"
}

// Labelled is an object for Apply. Its name may have the form NAMESPACE/NAME.
func Labelled(apiVersion, kind, name, labels, rest string) string {
	namespace, name, namespaced := strings.Cut(name, "/")
	if !namespaced {
		namespace, name = "''", namespace
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, labels: {%s}}, %s}", apiVersion,
		kind, namespace, name, labels, rest)
}

// Define makes a CRD in the scenario's own group.
func (s *Scenario) Define(kind, labels string) {
	s.T.Helper()
	plural := strings.ToLower(kind) + "s"
	s.Apply(Labelled("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+".NAME.example.com", labels,
		"spec: {group: NAME.example.com, scope: Namespaced, names: {kind: "+kind+", plural: "+plural+"}, "+
			"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}"))
	s.Eventually(func() error { return s.Refusal("", "get", s.Expand(plural+".NAME.example.com")) }).Should(Succeed())
}

// Custom is an object of a kind that Define has made.
func Custom(kind, name, labels string) string {
	return Labelled("NAME.example.com/v1", kind, name, labels, "")
}

// PodSpecUsing is the spec of a pod that mounts a PersistentVolumeClaim.
func PodSpecUsing(claim string) string {
	return "{terminationGracePeriodSeconds: 1, automountServiceAccountToken: false, containers: [{name: main, image: localhost/busybox:dev, command: [sleep, '3600']}], " +
		"volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]}"
}

// NewService is a LoadBalancer Service that has yet to be created.
func (s *Scenario) NewService(name string) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: name}, Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}},
	}}
}

// LoadBalancer creates a Service, and waits until the cloud has its load balancer, unless it has a class.
func (s *Scenario) LoadBalancer(name string, changes ...func(*corev1.Service)) *corev1.Service {
	s.T.Helper()
	service, before := s.NewService(name), len(s.Env.Cloud.LoadBalancers(s.Name))
	for _, change := range changes {
		change(service)
	}
	s.Create(service)
	s.DiscardLater(service)
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil {
		s.Eventually(func() []string { return s.Env.Cloud.LoadBalancers(s.Name) }).Should(HaveLen(before + 1))
		s.Eventually(func() bool {
			return s.Get(service)() == nil &&
				(len(service.Status.LoadBalancer.Ingress) > 0 || service.Annotations[testcloud.NoAddress] != "")
		}).Should(BeTrue())
	}
	return service
}

// AddressOf gives the address of a Service's load balancer.
func AddressOf(service *corev1.Service) string {
	return service.Status.LoadBalancer.Ingress[0].Hostname
}

// NewClaim is a PersistentVolumeClaim that has yet to be created.
func (s *Scenario) NewClaim(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: name},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
			},
		},
	}
}

// Disk creates a claim, and waits until it is bound to a disk of the cloud.
func (s *Scenario) Disk(
	name string, policy corev1.PersistentVolumeReclaimPolicy,
) (*corev1.PersistentVolumeClaim, *corev1.PersistentVolume) {
	s.T.Helper()
	claim := s.NewClaim(name)
	s.Create(claim)
	volume, err := s.Env.Cloud.Provision(s.Ctx, claim, policy)
	s.Expect(err).NotTo(HaveOccurred())
	s.DiscardLater(volume)
	s.DiscardLater(claim)
	s.Eventually(func() (corev1.PersistentVolumeClaimPhase, error) {
		err := s.Get(claim)()
		return claim.Status.Phase, err
	}).Should(Equal(corev1.ClaimBound))
	return claim, volume
}

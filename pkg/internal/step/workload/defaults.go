package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

// nonRoot lets an image that names no user run under the restricted Pod Security level.
const nonRoot int64 = 65532

var smallRequests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")}

// applyDefaults makes a pod restricted, small and tokenless wherever its template is silent.
func applyDefaults(spec *corev1.PodSpec) {
	if spec.ServiceAccountName == "" {
		spec.AutomountServiceAccountToken = cmp.Or(spec.AutomountServiceAccountToken, new(false))
	}
	spec.EnableServiceLinks = cmp.Or(spec.EnableServiceLinks, new(false))
	spec.SecurityContext = cmp.Or(spec.SecurityContext, &corev1.PodSecurityContext{})
	pod := spec.SecurityContext
	pod.SeccompProfile = cmp.Or(pod.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	if pod.RunAsUser == nil && ptr.Deref(pod.RunAsNonRoot, true) {
		pod.RunAsUser, pod.RunAsGroup = new(nonRoot), cmp.Or(pod.RunAsGroup, new(nonRoot))
	}
	pod.RunAsNonRoot = cmp.Or(pod.RunAsNonRoot, new(ptr.Deref(pod.RunAsUser, 0) != 0))
	for _, container := range containersOf(spec) {
		restrict(container)
		if spec.Resources == nil {
			request(&container.Resources)
		}
	}
}

func restrict(container *corev1.Container) {
	container.SecurityContext = cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
	security := container.SecurityContext
	if ptr.Equal(security.RunAsUser, new(int64(0))) {
		security.RunAsNonRoot = cmp.Or(security.RunAsNonRoot, new(false))
	}
	if ptr.Deref(security.Privileged, false) {
		return
	}
	security.Capabilities = cmp.Or(security.Capabilities, &corev1.Capabilities{})
	if security.Capabilities.Drop == nil {
		security.Capabilities.Drop = []corev1.Capability{"ALL"}
	}
	// The API server refuses to combine the two.
	if !slices.Contains(security.Capabilities.Add, "CAP_SYS_ADMIN") {
		security.AllowPrivilegeEscalation = cmp.Or(security.AllowPrivilegeEscalation, new(false))
	}
}

func request(resources *corev1.ResourceRequirements) {
	for name, quantity := range smallRequests {
		_, requested := resources.Requests[name]
		if _, limited := resources.Limits[name]; requested || limited {
			continue
		}
		if resources.Requests == nil {
			resources.Requests = corev1.ResourceList{}
		}
		resources.Requests[name] = quantity.DeepCopy()
	}
}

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

var smallRequests = corev1.ResourceList{
	corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi"),
}

// defaultRequests are small, but yield to the namespace's LimitRanges. The API server gives each limit on containers a
// default request, which it applies itself.
func defaultRequests(ranges []corev1.LimitRange) corev1.ResourceList {
	requests := smallRequests.DeepCopy()
	for _, limits := range ranges {
		for _, limit := range limits.Spec.Limits {
			for name, small := range requests {
				_, hasDefault := limit.DefaultRequest[name]
				if least := limit.Min[name]; hasDefault {
					delete(requests, name)
				} else if limit.Type == corev1.LimitTypePod && least.Cmp(small) > 0 {
					requests[name] = least
				}
			}
		}
	}
	return requests
}

// applyDefaults makes a pod restricted, small and tokenless wherever its template is silent.
func applyDefaults(spec *corev1.PodSpec, requests corev1.ResourceList) {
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
			request(&container.Resources, requests)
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

func request(resources *corev1.ResourceRequirements, defaults corev1.ResourceList) {
	for name, quantity := range defaults {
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

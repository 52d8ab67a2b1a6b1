package workload

import (
	"cmp"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// followConventions gives a pod what a seed expects, wherever its template is silent.
func (s *Session) followConventions(template *corev1.PodTemplateSpec) {
	template.Spec.PriorityClassName = cmp.Or(template.Spec.PriorityClassName, s.PriorityClass)
	for _, container := range containersOf(&template.Spec) {
		if image, err := s.Images.FindImage(container.Image); err == nil {
			container.Image = image.String()
		}
	}
	if s.Teardown.Spec.Cluster.Shoot == nil {
		return
	}
	// A control plane's namespace denies all other traffic.
	const allowed = v1beta1constants.LabelNetworkPolicyAllowed
	traffic := labels.Set{v1beta1constants.LabelNetworkPolicyToDNS: allowed, v1beta1constants.LabelNetworkPolicyToPublicNetworks: allowed}
	if s.settings.ClusterAccess != nil {
		traffic[gardenerutils.NetworkPolicyLabel(v1beta1constants.DeploymentNameKubeAPIServer, 443)] = allowed
	}
	template.Labels = labels.Merge(traffic, template.Labels)
}

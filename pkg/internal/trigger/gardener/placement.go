package gardener

import (
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

// PodNamespace is the Shoot's control plane.
func (Route) PodNamespace(teardown *v1alpha1.Teardown) string { return teardown.Spec.Holder.Namespace }

// PodLabels open the network policies of a control plane, which deny all other traffic.
func (Route) PodLabels(needed clusteraccess.Traffic) labels.Set {
	const allowed = v1beta1constants.LabelNetworkPolicyAllowed
	traffic := labels.Set{
		v1beta1constants.LabelNetworkPolicyToDNS:            allowed,
		v1beta1constants.LabelNetworkPolicyToPublicNetworks: allowed,
	}
	if needed.PrivateNetworks {
		traffic[v1beta1constants.LabelNetworkPolicyToPrivateNetworks] = allowed
	}
	if needed.Cluster {
		traffic[gardenerutils.NetworkPolicyLabel(v1beta1constants.DeploymentNameKubeAPIServer, 443)] = allowed
	}
	return traffic
}

// PodEnv describes the Shoot.
func (Route) PodEnv(cluster v1alpha1.Cluster) []corev1.EnvVar {
	shoot := ptr.Deref(cluster.Shoot, v1alpha1.Shoot{})
	return []corev1.EnvVar{
		{Name: "TEARDOWN_CLUSTER_PROJECT", Value: shoot.Project},
		{Name: "TEARDOWN_CLUSTER_TECHNICAL_ID", Value: shoot.TechnicalID},
		{Name: "TEARDOWN_CLUSTER_PROVIDER", Value: shoot.Provider},
		{Name: "TEARDOWN_CLUSTER_REGION", Value: shoot.Region},
	}
}

package makers

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"
	awsprovider "k8s.io/cloud-provider-aws/pkg/providers/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/makers"
)

const zone = awscloud.Region + "a"

func startCloudController(t *testing.T, site *makers.Site, cluster makers.Cluster) cloudprovider.LoadBalancer {
	defer useAccount(t, site)()
	pool := site.Pools[cluster.ID]
	config := fmt.Sprintf("[Global]\nRegion=%s\nZone=%s\nKubernetesClusterID=%s\nVPC=%s\nSubnetID=%s\n%s\n",
		awscloud.Region, zone, cluster.ID, pool.VPC, pool.Subnet, cluster.CloudConfig)
	provider, err := cloudprovider.GetCloudProvider(awsprovider.ProviderName, strings.NewReader(config))
	must(t, err)
	balancers, _ := provider.LoadBalancer()
	return balancers
}

// createBalancers gives each Service's host name.
func createBalancers(t *testing.T, site *makers.Site, cluster makers.Cluster) (map[string]string, func()) {
	controller := startCloudController(t, site, cluster)
	nodes := []*corev1.Node{{
		ObjectMeta: metav1.ObjectMeta{Name: "node"},
		Spec:       corev1.NodeSpec{ProviderID: "aws:///" + zone + "/" + site.Pools[cluster.ID].Instance},
	}}
	hostNames := map[string]string{}
	for i, service := range cluster.Services {
		_, err := controller.EnsureLoadBalancer(t.Context(), cluster.ID, newService(cluster, i), nodes)
		must(t, err)
		// Only in a listing does the mock give a host name in the form that AWS has.
		status, _, err := controller.GetLoadBalancer(t.Context(), cluster.ID, newService(cluster, i))
		must(t, err)
		hostNames[service.Name] = status.Ingress[0].Hostname
	}
	return hostNames, func() {
		for i := range cluster.Services {
			must(t, controller.EnsureLoadBalancerDeleted(t.Context(), cluster.ID, newService(cluster, i)))
		}
	}
}

func newService(cluster makers.Cluster, index int) *corev1.Service {
	name := cluster.Services[index].Name
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, UID: types.UID(cluster.UID(name))},
		Spec: corev1.ServiceSpec{
			Type: corev1.ServiceTypeLoadBalancer, SessionAffinity: corev1.ServiceAffinityNone,
			Ports: []corev1.ServicePort{{Protocol: corev1.ProtocolTCP, Port: 443, NodePort: 30443 + int32(index)}},
		},
	}
	if cluster.Services[index].NLB {
		service.Annotations = map[string]string{awsprovider.ServiceAnnotationLoadBalancerType: "nlb"}
	}
	return service
}

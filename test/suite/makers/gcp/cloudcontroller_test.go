package gcp

import (
	"testing"

	"github.com/GoogleCloudPlatform/k8s-cloud-provider/pkg/cloud"
	"golang.org/x/oauth2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/cloud-provider-gcp/providers/gce"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

type cloudController struct {
	t       *testing.T
	site    *gcpmakers.Site
	cluster gcpmakers.Cluster
	client  kubeClient
	cloud   *gce.Cloud
}

// startCloudController gives it Gardener's configuration, in which the node tag is the technical ID.
func startCloudController(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) cloudController {
	provider, err := gce.CreateGCECloud(&gce.CloudConfig{
		ProjectID: site.ID, Region: gcpcloud.Region, Zone: gcpcloud.Zone, NodeTags: []string{cluster.ID},
		NetworkName: cluster.NetworkName(), SubnetworkName: cluster.SubnetName(),
		TokenSource:      oauth2.StaticTokenSource(&oauth2.Token{AccessToken: site.Token()}),
		AlphaFeatureGate: gce.NewAlphaFeatureGate(nil),
	})
	must(t, err)
	provider.SetRateLimiter(&cloud.NopRateLimiter{})
	client := newKubeClient(cluster)
	provider.Initialize(clientBuilder{client: client}, t.Context().Done())
	waitUntil(t, "the cloud controller has read ingress-uid", func() bool {
		id, _ := provider.ClusterID.GetID()
		return id == cluster.IngressUID()
	})
	return cloudController{t: t, site: site, cluster: cluster, client: client, cloud: provider}
}

func (c cloudController) createService(service *corev1.Service) {
	_, err := c.client.CoreV1().Services(service.Namespace).Create(c.t.Context(), service, metav1.CreateOptions{})
	must(c.t, err)
}

// createBalancers gives the IP addresses by the Service's name.
func (c cloudController) createBalancers() (ips map[string]string, deleteAll func()) {
	ctx, ips := c.t.Context(), map[string]string{}
	var deletions []func()
	for _, wanted := range c.cluster.Services {
		if wanted.IsIngressGCEs() {
			continue
		}
		service := kubeService(c.cluster, wanted)
		c.createService(service)
		if wanted.IsUnfinished {
			c.beginBalancer(service)
		} else {
			status, err := c.ensureBalancer(service)
			must(c.t, err)
			ips[wanted.Name] = status.Ingress[0].IP
		}
		deletions = append(deletions, func() { must(c.t, c.cloud.EnsureLoadBalancerDeleted(ctx, c.cluster.ID, service)) })
	}
	return ips, inReverse(deletions)
}

func (c cloudController) ensureBalancer(service *corev1.Service) (*corev1.LoadBalancerStatus, error) {
	return c.cloud.EnsureLoadBalancer(c.t.Context(), c.cluster.ID, service, []*corev1.Node{node(c.cluster)})
}

func (c cloudController) beginBalancer(service *corev1.Service) {
	allow := c.site.RefuseCreation("forwardingRules")
	defer allow()
	if _, err := c.ensureBalancer(service); err == nil {
		c.t.Fatal("the cloud controller has finished a load balancer without a forwarding rule")
	}
}

// createRoute passes the Node's UID as the hint for the name, as the route controller does.
func (c cloudController) createRoute() (deleteAll func()) {
	ctx := c.t.Context()
	if !c.cluster.HasRoute {
		return func() {}
	}
	route := &cloudprovider.Route{TargetNode: types.NodeName(c.cluster.NodeName()), DestinationCIDR: podCIDR}
	must(c.t, c.cloud.CreateRoute(ctx, c.cluster.ID, c.cluster.UID("node"), route))
	return func() {
		routes, err := c.cloud.ListRoutes(ctx, c.cluster.ID)
		must(c.t, err)
		// The listing goes by prefix, so it can have a neighbour's routes. The route controller leaves those outside
		// its own pod range.
		for _, listed := range routes {
			if listed.TargetNode == route.TargetNode {
				must(c.t, c.cloud.DeleteRoute(ctx, c.cluster.ID, listed))
			}
		}
	}
}

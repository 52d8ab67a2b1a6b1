package gcp

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	kuberecord "k8s.io/client-go/tools/record"
	"k8s.io/ingress-gce/pkg/backends"
	"k8s.io/ingress-gce/pkg/events"
	"k8s.io/ingress-gce/pkg/instancegroups"
	"k8s.io/ingress-gce/pkg/loadbalancers"
	negtypes "k8s.io/ingress-gce/pkg/neg/types"
	"k8s.io/ingress-gce/pkg/network"
	"k8s.io/ingress-gce/pkg/utils"
	"k8s.io/ingress-gce/pkg/utils/common"
	"k8s.io/ingress-gce/pkg/utils/namer"
	"k8s.io/ingress-gce/pkg/utils/zonegetter"
	"k8s.io/klog/v2"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

// ingressGCE runs the real NEG controller. For load balancers it calls the code that the L4 and Ingress controllers
// call, in their order.
type ingressGCE struct {
	cloudController

	namer     *namer.Namer
	l4Namer   *namer.L4Namer
	informers *negtypes.TestContext
	zones     *zonegetter.ZoneGetter
	log       klog.Logger
}

func exposeWithIngressGCE(controller cloudController) (deleteAll func()) {
	cluster := controller.cluster
	if !slices.ContainsFunc(cluster.Services, gcpmakers.Service.IsIngressGCEs) {
		return func() {}
	}
	g := &ingressGCE{cloudController: controller, log: klog.Background()}
	g.namer = namer.NewNamer(cluster.IngressUID(), cluster.IngressUID(), g.log)
	g.l4Namer = namer.NewL4Namer(cluster.KubeSystemUID(), g.namer)
	g.startNEGController()
	expose := map[gcpmakers.Exposure]func(gcpmakers.Service) func(){
		gcpmakers.L4Internal:                 g.createL4Internal,
		gcpmakers.L4External:                 g.createL4External,
		gcpmakers.L4ExternalOnInstanceGroups: g.createL4ExternalOnInstanceGroups,
		gcpmakers.StandaloneNEG:              g.createStandaloneNEG,
		gcpmakers.Ingress:                    g.createIngress,
		gcpmakers.IngressWithV1Names:         g.createIngress,
	}
	var deletions []func()
	for _, service := range cluster.Services {
		if service.IsIngressGCEs() {
			deletions = append(deletions, expose[service.Exposure](service))
		}
	}
	return inReverse(deletions)
}

func (g *ingressGCE) resolver() network.Resolver {
	return network.NewNetworksResolver(nil, nil, g.cloud, false, g.log)
}

func (g *ingressGCE) linkNEG(port utils.ServicePort) {
	pool := backends.NewPool(g.cloud, port.BackendNamer)
	linker := backends.NewNEGLinker(pool, negtypes.NewAdapter(g.cloud), g.cloud,
		g.informers.SvcNegInformer.GetIndexer(), g.log)
	must(g.t, linker.Link(port, []backends.GroupKey{{Zone: gcpcloud.Zone}}))
}

func (g *ingressGCE) createL4Internal(wanted gcpmakers.Service) (deleteAll func()) {
	service := kubeService(g.cluster, wanted)
	service.Finalizers = []string{common.ILBFinalizerV2}
	deleteNEG := g.createNEG(service)
	handler := func() *loadbalancers.L4 {
		return loadbalancers.NewL4Handler(&loadbalancers.L4ILBParams{
			Service: service, Cloud: g.cloud, Namer: g.l4Namer, Recorder: &kuberecord.FakeRecorder{},
			NetworkResolver: g.resolver(),
		}, g.log)
	}
	creator := handler()
	must(g.t, creator.EnsureInternalLoadBalancer([]string{g.cluster.NodeName()}, service).Error)
	g.linkNEG(creator.ServicePort)
	return func() {
		must(g.t, handler().EnsureInternalLoadBalancerDeleted(service).Error)
		deleteNEG()
	}
}

// createL4Frontend gives the port through which backends are linked.
func (g *ingressGCE) createL4Frontend(wanted gcpmakers.Service) (port utils.ServicePort, deleteAll func()) {
	service, usesNEG := kubeService(g.cluster, wanted), wanted.Exposure == gcpmakers.L4External
	handler := func() *loadbalancers.L4NetLB {
		return loadbalancers.NewL4NetLB(&loadbalancers.L4NetLBParams{
			Service: service, Cloud: g.cloud, Namer: g.l4Namer, Recorder: &kuberecord.FakeRecorder{},
			NetworkResolver: g.resolver(), UseNEGs: usesNEG, DualStackEnabled: wanted.DualStack,
		}, g.log)
	}
	must(g.t, handler().EnsureFrontend([]string{g.cluster.NodeName()}, service).Error)
	port = utils.ServicePort{
		ID:           utils.ServicePortID{Service: types.NamespacedName{Namespace: service.Namespace, Name: service.Name}},
		BackendNamer: g.l4Namer, L4RBSEnabled: true, VMIPNEGEnabled: usesNEG,
	}
	return port, func() { must(g.t, handler().EnsureLoadBalancerDeleted(service).Error) }
}

func (g *ingressGCE) createL4External(wanted gcpmakers.Service) (deleteAll func()) {
	service := kubeService(g.cluster, wanted)
	service.Finalizers = []string{common.NetLBFinalizerV3}
	deleteNEG := g.createNEG(service)
	port, deleteFrontend := g.createL4Frontend(wanted)
	g.linkNEG(port)
	return inReverse([]func(){deleteNEG, deleteFrontend})
}

func (g *ingressGCE) createL4ExternalOnInstanceGroups(wanted gcpmakers.Service) (deleteAll func()) {
	groups := instancegroups.NewManager(&instancegroups.ManagerConfig{
		Cloud: g.cloud, Namer: g.namer, Recorders: events.RecorderProducerMock{}, BasePath: utils.GetBasePath(g.cloud),
		ZoneGetter: g.zones, MaxIGSize: 1000,
	})
	_, err := groups.EnsureInstanceGroupsAndPorts(g.namer.InstanceGroup(), nil, g.log)
	must(g.t, err)
	must(g.t, groups.Sync([]string{g.cluster.NodeName()}, g.log))
	port, deleteFrontend := g.createL4Frontend(wanted)
	linker := backends.NewRegionalInstanceGroupLinker(groups, backends.NewPool(g.cloud, g.l4Namer), g.log)
	must(g.t, linker.Link(port, g.site.ID, []string{gcpcloud.Zone}))
	return func() {
		deleteFrontend()
		must(g.t, groups.DeleteInstanceGroup(g.namer.InstanceGroup(), g.log))
	}
}

package gcp

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
	"k8s.io/ingress-gce/pkg/flags"
	"k8s.io/ingress-gce/pkg/neg"
	"k8s.io/ingress-gce/pkg/neg/syncers/labels"
	negtypes "k8s.io/ingress-gce/pkg/neg/types"
	"k8s.io/ingress-gce/pkg/utils"
	"k8s.io/ingress-gce/pkg/utils/endpointslices"
	"k8s.io/ingress-gce/pkg/utils/zonegetter"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

const negAnnotation = "cloud.google.com/neg"

// Without its flag's default, the NEG controller exports metrics in a busy loop.
func init() { flags.F.NegMetricsExportInterval = time.Hour }

func (g *ingressGCE) startNEGController() {
	// The controller's workers spin once it has been stopped, so it runs until the process ends.
	c, stop := negtypes.NewTestContextWithKubeClient(g.client), wait.NeverStop
	must(g.t, c.EndpointSliceInformer.AddIndexers(cache.Indexers{
		endpointslices.EndpointSlicesByServiceIndex: endpointslices.EndpointSlicesByServiceFunc,
	}))
	zones, err := zonegetter.NewZoneGetter(c.NodeInformer, c.NodeTopologyInformer, g.cloud.SubnetworkURL())
	must(g.t, err)
	const (
		gcPeriod, gcWorkers = 200 * time.Millisecond, 1
		l4Internal          = true
		l4External          = true
		forIngress          = true
	)
	controller, err := neg.NewController(g.client, c.SvcNegClient, g.client, types.UID(g.cluster.KubeSystemUID()),
		c.IngressInformer, c.ServiceInformer, c.PodInformer, c.NodeInformer, c.EndpointSliceInformer, c.SvcNegInformer,
		nil, nil, c.NodeTopologyInformer, func() bool { return true }, g.l4Namer, utils.ServicePort{},
		negtypes.NewAdapter(g.cloud), zones, g.namer, time.Hour, gcPeriod, gcWorkers, false, l4Internal, false, false,
		labels.PodLabelPropagationConfig{}, false, false, l4External, false, forIngress, stop, g.log)
	must(g.t, err)
	for _, informer := range []cache.SharedIndexInformer{
		c.ServiceInformer, c.PodInformer, c.NodeInformer, c.EndpointSliceInformer, c.SvcNegInformer,
	} {
		go informer.Run(stop)
		waitUntil(g.t, "an informer has synced", informer.HasSynced)
	}
	go controller.Run()
	g.informers, g.zones = c, zones
}

// createEndpoints gives a Service one ready pod.
func (g *ingressGCE) createEndpoints(service *corev1.Service) {
	object := metav1.ObjectMeta{
		Namespace: service.Namespace, Name: service.Name,
		Labels: map[string]string{discoveryv1.LabelServiceName: service.Name},
	}
	must(g.t, g.informers.PodInformer.GetIndexer().Add(&corev1.Pod{
		ObjectMeta: object, Spec: corev1.PodSpec{NodeName: g.cluster.NodeName()},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, PodIP: podIP, PodIPs: []corev1.PodIP{{IP: podIP}}},
	}))
	must(g.t, g.informers.EndpointSliceInformer.GetIndexer().Add(&discoveryv1.EndpointSlice{
		ObjectMeta: object, AddressType: discoveryv1.AddressTypeIPv4,
		Ports: []discoveryv1.EndpointPort{{Name: new(""), Port: new(int32(8443)), Protocol: new(corev1.ProtocolTCP)}},
		Endpoints: []discoveryv1.Endpoint{{
			Addresses: []string{podIP}, NodeName: new(g.cluster.NodeName()),
			TargetRef: &corev1.ObjectReference{Namespace: service.Namespace, Name: service.Name},
		}},
	}))
}

// createNEG creates a Service, and waits until the controller has made its network endpoint group and filled it.
func (g *ingressGCE) createNEG(service *corev1.Service) (deleteNEG func()) {
	before, group := g.site.IDs(), ""
	g.createEndpoints(service)
	g.createService(service)
	waitUntil(g.t, "the Service's network endpoint group has its endpoint", func() bool {
		for _, id := range g.site.IDs() {
			if !slices.Contains(before, id) && strings.Contains(g.site.Get(id), `"size":1`) {
				group = id
			}
		}
		return group != ""
	})
	return func() {
		must(g.t, g.client.CoreV1().Services(service.Namespace).Delete(g.t.Context(), service.Name, metav1.DeleteOptions{}))
		waitUntil(g.t, "the NEG controller has deleted "+group, func() bool { return !g.site.Exists(group) })
	}
}

func (g *ingressGCE) createStandaloneNEG(wanted gcpmakers.Service) (deleteAll func()) {
	service := kubeService(g.cluster, wanted)
	service.Spec.Type = corev1.ServiceTypeClusterIP
	if service.Annotations[negAnnotation] == "" {
		service.Annotations[negAnnotation] = `{"exposed_ports": {"443": {}}}`
	}
	return g.createNEG(service)
}

package gcp

import (
	"github.com/GoogleCloudPlatform/k8s-cloud-provider/pkg/cloud/meta"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/cloud-provider-gcp/providers/gce"
	"k8s.io/ingress-gce/pkg/annotations"
	"k8s.io/ingress-gce/pkg/backends"
	"k8s.io/ingress-gce/pkg/events"
	"k8s.io/ingress-gce/pkg/firewalls"
	"k8s.io/ingress-gce/pkg/healthchecks"
	"k8s.io/ingress-gce/pkg/loadbalancers"
	"k8s.io/ingress-gce/pkg/translator"
	"k8s.io/ingress-gce/pkg/utils"
	"k8s.io/ingress-gce/pkg/utils/common"
	"k8s.io/ingress-gce/pkg/utils/namer"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

// createIngress serves HTTP and HTTPS from the Service's network endpoint group.
func (g *ingressGCE) createIngress(wanted gcpmakers.Service) (deleteAll func()) {
	deleteNEG := g.createStandaloneNEG(wanted)
	port := utils.ServicePort{
		ID: utils.ServicePortID{
			Service: types.NamespacedName{Namespace: gcpmakers.Namespace, Name: wanted.Name},
			Port:    networkingv1.ServiceBackendPort{Number: 443},
		},
		Port: 443, TargetPort: intstr.FromInt32(8443), Protocol: annotations.ProtocolHTTP, NEGEnabled: true,
		BackendNamer: g.namer,
	}
	return inReverse([]func(){
		deleteNEG, g.createBackend(port), g.createFrontend(port, wanted.Exposure == gcpmakers.IngressWithV1Names),
		g.createIngressFirewall(),
	})
}

func (g *ingressGCE) createBackend(port utils.ServicePort) (deleteAll func()) {
	checks := healthchecks.NewHealthChecker(g.cloud, "/", types.NamespacedName{}, events.RecorderProducerMock{},
		healthchecks.NewFakeServiceGetter(), healthchecks.HealthcheckFlags{})
	syncer := backends.NewBackendSyncer(backends.NewPool(g.cloud, g.namer), checks, g.cloud,
		backends.NewFakeProbeProvider(nil))
	must(g.t, syncer.Sync([]utils.ServicePort{port}, g.log))
	g.linkNEG(port)
	return func() { must(g.t, syncer.GC(nil, g.log)) }
}

func (g *ingressGCE) createFrontend(port utils.ServicePort, hasV1Names bool) (deleteAll func()) {
	ingress := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{
		Namespace: gcpmakers.Namespace, Name: "storefront", Finalizers: []string{common.FinalizerKeyV2},
	}}
	if hasV1Names {
		ingress.Finalizers = []string{common.FinalizerKey}
	}
	urlMap := utils.NewGCEURLMap(g.log)
	urlMap.DefaultBackend = &port
	pool := loadbalancers.NewLoadBalancerPool(g.cloud, g.namer, events.RecorderProducerMock{},
		namer.NewFrontendNamerFactory(g.namer, types.UID(g.cluster.KubeSystemUID()), g.log), g.log)
	const certificate = "not a certificate"
	_, err := pool.Ensure(&loadbalancers.L7RuntimeInfo{
		Ingress: ingress, UrlMap: urlMap, AllowHTTP: true,
		TLS: []*translator.TLSCerts{{Cert: certificate, Key: "not a key", CertHash: translator.GetCertHash(certificate)}},
	})
	must(g.t, err)
	if hasV1Names {
		return func() { must(g.t, pool.GCv1(nil)) }
	}
	return func() { must(g.t, pool.GCv2(ingress, meta.Global)) }
}

func (g *ingressGCE) createIngressFirewall() (deleteAll func()) {
	pool := firewalls.NewFirewallPool(g.cloud, g.namer, gce.L7LoadBalancerSrcRanges(), nil, g.log)
	must(g.t, pool.Sync([]string{g.cluster.NodeName()}, []string{"8443"}, nil, false))
	return func() { must(g.t, pool.GC()) }
}

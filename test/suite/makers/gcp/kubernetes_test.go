package gcp

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/features"
	"k8s.io/client-go/kubernetes"
	kubefake "k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	restfake "k8s.io/client-go/rest/fake"
	cloudprovider "k8s.io/cloud-provider"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

const nodeIP, podCIDR, podIP = "10.250.0.2", "100.96.0.0/24", "100.96.0.5"

// The makers' informers are older than streaming lists, which fake clients cannot serve.
func init() { features.ReplaceFeatureGates(withoutWatchList{features.FeatureGates()}) }

type withoutWatchList struct{ features.Gates }

func (g withoutWatchList) Enabled(feature features.Feature) bool {
	return feature != features.WatchListClient && g.Gates.Enabled(feature)
}

// kubeClient is client-go's fake with the REST client through which the cloud controller lists ingress-uid.
type kubeClient struct {
	*kubefake.Clientset

	ingressUID corev1.ConfigMap
}

func newKubeClient(cluster gcpmakers.Cluster) kubeClient {
	ingressUID := corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "ingress-uid"},
		Data:       map[string]string{"uid": cluster.IngressUID(), "provider-uid": cluster.IngressUID()},
	}
	return kubeClient{Clientset: kubefake.NewSimpleClientset(&ingressUID, node(cluster)), ingressUID: ingressUID}
}

func (c kubeClient) CoreV1() corev1client.CoreV1Interface {
	return coreClient{CoreV1Interface: c.Clientset.CoreV1(), ingressUID: c.ingressUID}
}

type coreClient struct {
	corev1client.CoreV1Interface

	ingressUID corev1.ConfigMap
}

func (c coreClient) RESTClient() rest.Interface {
	return &restfake.RESTClient{
		GroupVersion: corev1.SchemeGroupVersion, NegotiatedSerializer: scheme.Codecs.WithoutConversion(),
		Client: restfake.CreateHTTPClient(func(request *http.Request) (*http.Response, error) {
			if request.URL.Query().Has("watch") {
				<-request.Context().Done()
				return nil, request.Context().Err()
			}
			answer := httptest.NewRecorder()
			answer.Header().Set("Content-Type", "application/json")
			err := json.NewEncoder(answer).Encode(corev1.ConfigMapList{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}, Items: []corev1.ConfigMap{c.ingressUID},
			})
			return answer.Result(), err
		}),
	}
}

type clientBuilder struct {
	cloudprovider.ControllerClientBuilder

	client kubernetes.Interface
}

func (b clientBuilder) ClientOrDie(string) kubernetes.Interface { return b.client }

func node(cluster gcpmakers.Cluster) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: cluster.NodeName(), Labels: map[string]string{
			corev1.LabelTopologyZone: gcpcloud.Zone, corev1.LabelFailureDomainBetaZone: gcpcloud.Zone,
		}},
		Spec: corev1.NodeSpec{
			ProviderID: "gce://project/" + gcpcloud.Zone + "/" + cluster.NodeName(),
			PodCIDR:    podCIDR, PodCIDRs: []string{podCIDR},
		},
		Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: nodeIP}},
		},
	}
}

func kubeService(cluster gcpmakers.Cluster, wanted gcpmakers.Service) *corev1.Service {
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: gcpmakers.Namespace, Name: wanted.Name, UID: types.UID(cluster.UID(wanted.Name)),
			Annotations: map[string]string{},
		},
		Spec: corev1.ServiceSpec{
			Type: corev1.ServiceTypeLoadBalancer, SessionAffinity: corev1.ServiceAffinityNone,
			ExternalTrafficPolicy: corev1.ServiceExternalTrafficPolicyCluster,
			IPFamilies:            []corev1.IPFamily{corev1.IPv4Protocol},
			Ports: []corev1.ServicePort{
				{Protocol: corev1.ProtocolTCP, Port: 443, NodePort: 30443, TargetPort: intstr.FromInt32(8443)},
			},
		},
	}
	maps.Copy(service.Annotations, wanted.Annotations)
	if wanted.Exposure == gcpmakers.Internal || wanted.Exposure == gcpmakers.L4Internal {
		service.Annotations["networking.gke.io/load-balancer-type"] = "Internal"
	}
	if wanted.Local {
		service.Spec.ExternalTrafficPolicy = corev1.ServiceExternalTrafficPolicyLocal
		service.Spec.HealthCheckNodePort = 32000
	}
	if wanted.DualStack {
		service.Spec.IPFamilies = append(service.Spec.IPFamilies, corev1.IPv6Protocol)
	}
	if wanted.HasUsersAddress {
		service.Spec.LoadBalancerIP = gcpmakers.UsersIP
	}
	return service
}

func waitUntil(t *testing.T, what string, condition func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, 20*time.Second, true,
		func(context.Context) (bool, error) { return condition(), nil })
	if err != nil {
		t.Fatalf("waiting until %s: %v", what, err)
	}
}

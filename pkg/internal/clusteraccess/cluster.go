package clusteraccess

import (
	"context"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

const (
	// RequestTimeout ends every request, a watch too, so that a cluster that has gone silent is noticed.
	RequestTimeout = 30 * time.Second
	// maxResponse keeps one cluster's API server from filling the memory that all teardowns share.
	maxResponse = 64 << 20
)

// Cluster is a connection to an API server. It caches nothing.
type Cluster struct {
	kubernetes.Interface

	Metadata metadata.Interface
	Dynamic  dynamic.Interface
	config   *rest.Config
	client   *http.Client
}

// Connect sends nothing yet.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, RequestTimeout
	config.UserAgent, config.WarningHandlerWithContext = "gardener-extension-teardown", rest.NoWarnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return guard{next: next} })
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cluster := &Cluster{config: config, client: client}
	if cluster.Interface, err = kubernetes.NewForConfigAndClient(config, client); err != nil {
		return nil, err
	}
	if cluster.Dynamic, err = dynamic.NewForConfigAndClient(config, client); err != nil {
		return nil, err
	}
	cluster.Metadata, err = metadata.NewForConfigAndClient(config, client)
	return cluster, err
}

// Objects gives a client for the metadata of a resource's objects.
func (c *Cluster) Objects(of *Resource) metadata.Getter {
	return c.Metadata.Resource(of.GroupVersionResource)
}

// Close drops the connections that are not in use.
func (c *Cluster) Close() { utilnet.CloseIdleConnectionsFor(c.client.Transport) }

// Identity is the UID of kube-system, which lasts as long as the cluster does.
func (c *Cluster) Identity(ctx context.Context) (types.UID, error) {
	namespace, err := c.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	if length := len(namespace.UID); length == 0 || length > 64 {
		return "", egress.Refusal("namespace kube-system has no proper UID")
	}
	return namespace.UID, nil
}

// guard bounds the size of responses, and can refuse all but reading.
type guard struct {
	next     http.RoundTripper
	readOnly bool
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.readOnly && request.Method != http.MethodGet {
		return nil, egress.Refusal("only reading is allowed here")
	}
	response, err := g.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	}
	return response, err
}

// WrappedRoundTripper lets Close find the transport.
func (g guard) WrappedRoundTripper() http.RoundTripper { return g.next }

// ReadOnly gives a config with which no request but a GET leaves the controller.
func ReadOnly(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return guard{next: next, readOnly: true} })
	return config
}

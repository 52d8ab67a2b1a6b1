// Package clusteraccess connects to dying clusters. A trigger says how to reach its clusters, and steps use the
// connection.
package clusteraccess

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

// Absence says that a cluster's API server, or the way to it, does not exist. One that is down is another matter.
type Absence struct {
	Detail string
	// Conclusive means that the cluster never had one, unless something shows that it did.
	Conclusive bool
}

func (a Absence) Error() string { return a.Detail }

// Route is a trigger's way into its clusters.
type Route interface {
	Placement

	// Config is the controller's for a teardown's own cluster. It is never another cluster's.
	Config(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error)
	// Issue returns nil once the token is in its Secret. It can be called again.
	Issue(ctx context.Context, cluster *Cluster, token AccessToken) error
	// Mount does not contact the dying cluster.
	Mount(ctx context.Context, teardown *v1alpha1.Teardown, token AccessToken) (Mount, error)
}

// Placement says where a cluster's teardown pods run, and what they need there.
type Placement interface {
	// PodNamespace is empty for the work namespace.
	PodNamespace(teardown *v1alpha1.Teardown) string
	// PodLabels yield to the template's own.
	PodLabels(traffic Traffic) labels.Set
	// PodEnv is added to the variables that every pod gets.
	PodEnv(cluster v1alpha1.Cluster) []corev1.EnvVar
}

// Traffic is what a pod has to reach, besides DNS and public networks.
type Traffic struct{ Cluster, PrivateNetworks bool }

// InWorkNamespace is the Placement of a trigger that has nothing to add.
type InWorkNamespace struct{}

// PodNamespace is empty.
func (InWorkNamespace) PodNamespace(*v1alpha1.Teardown) string { return "" }

// PodLabels is empty.
func (InWorkNamespace) PodLabels(Traffic) labels.Set { return nil }

// PodEnv is empty.
func (InWorkNamespace) PodEnv(v1alpha1.Cluster) []corev1.EnvVar { return nil }

// Routes holds each trigger's Route, by the kind of its holder.
type Routes map[string]Route

// For gives a teardown's Route. If its trigger is off, that leads nowhere.
func (r Routes) For(teardown *v1alpha1.Teardown) Route {
	if route := r[teardown.Spec.Holder.Kind]; route != nil {
		return route
	}
	return Off{Placement: InWorkNamespace{}}
}

// DNSService is a Route whose platform makes DNS records for its clusters.
type DNSService interface {
	// DNSNames are those that the platform is asked to serve for the cluster now.
	DNSNames(ctx context.Context, teardown *v1alpha1.Teardown) ([]string, error)
}

// DNSNames is empty for a platform without a DNSService.
func (r Routes) DNSNames(ctx context.Context, teardown *v1alpha1.Teardown) ([]string, error) {
	if service, found := r.For(teardown).(DNSService); found {
		return service.DNSNames(ctx, teardown)
	}
	return nil, nil
}

// Connect goes through no proxy, and to no link-local address.
func (r Routes) Connect(ctx context.Context, teardown *v1alpha1.Teardown) (*Cluster, error) {
	return r.connect(ctx, teardown, rest.CopyConfig)
}

// ConnectReadOnly is Connect for whatever must change nothing.
func (r Routes) ConnectReadOnly(ctx context.Context, teardown *v1alpha1.Teardown) (*Cluster, error) {
	return r.connect(ctx, teardown, ReadOnly)
}

func (r Routes) connect(
	ctx context.Context, teardown *v1alpha1.Teardown, adapt func(*rest.Config) *rest.Config,
) (*Cluster, error) {
	config, err := r.For(teardown).Config(ctx, teardown)
	if err != nil {
		return nil, err
	}
	config.Dial, config.Proxy = egress.DialContext, noProxy
	return Connect(adapt(config))
}

// Off is the Route of a trigger that is switched off. Its pods are still looked for where they would be.
type Off struct {
	Placement
	TokenIssuer
}

// Config always fails.
func (Off) Config(_ context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
	return nil, fmt.Errorf("no trigger for %s is switched on", teardown.Spec.Holder.Kind)
}

// noProxy overrides the environment's: behind a proxy, the dialer would not see the real address.
func noProxy(*http.Request) (*url.URL, error) { return nil, nil } //nolint:nilnil // That is how net/http says it.

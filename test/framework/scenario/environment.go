// Package scenario is the vocabulary that the integration tests and the end-to-end tests share: a namespace,
// a policy and a cluster of one test, and what can be done to them and seen of them.
package scenario

import (
	"context"
	"net"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/testcloud"
)

const (
	// WorkNamespace is the chart's default.
	WorkNamespace = "teardown-work"
	// Patience is generous, because it is used up only by a test that fails.
	Patience = 2 * time.Minute
)

// Environment is a cluster that many scenarios share.
type Environment struct {
	localcluster.Endpoint

	Admin  *rest.Config
	Client client.WithWatch
	Pods   *PodHistory
	// Listen opens a port that the controller can reach.
	Listen func() (net.Listener, error)
	// Plugin, if it is set, runs "kubectl teardown" in place of the binary.
	Plugin func(ctx context.Context, stdin string, args []string) (string, error)
	// StopController is set where tests take turns. It is called before a test's clusters are removed.
	StopController func() error
	// Cloud is set where the cluster plays one that is being deleted.
	Cloud *testcloud.Cloud

	// tracked has the UID of each cluster that was given to Track.
	tracked sync.Map
}

// Connect watches the cluster's teardown pods until the context ends. Its Listen is on loopback.
func Connect(ctx context.Context, endpoint localcluster.Endpoint) (env *Environment, err error) {
	env = &Environment{Endpoint: endpoint}
	env.Listen = func() (net.Listener, error) { return new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0") }
	if env.Admin, err = endpoint.Config(); err != nil {
		return nil, err
	}
	if env.Client, err = localcluster.NewClient(env.Admin); err != nil {
		return nil, err
	}
	env.Pods, err = watchPods(ctx, env.Admin)
	return env, err
}

// StartCloud gives the cluster load balancers and disks, until the context ends.
func (e *Environment) StartCloud(ctx context.Context) (err error) {
	e.Cloud, err = testcloud.Start(ctx, kubernetes.NewForConfigOrDie(e.Admin))
	return err
}

// QuickValues are chart values with which the controller retries and looks again within seconds.
func QuickValues() []string {
	return []string{
		"backoff.delay=2s", "backoff.maxDelay=5s", "backoff.blockedAfter=10s",
		"inputs.copyInterval=3s", "inventory.interval=2s", "readiness.checksPerSecond=50",
	}
}

// Package fleet is what the fault tests and the benchmarks share: a node with the chart installed, whose
// controller runs as a process of the test, and clusters of either trigger.
package fleet

import (
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Host is the cluster that holds a fleet.
type Host struct {
	*localcluster.Cluster

	Admin  *rest.Config
	Client client.WithWatch
	// AsController has the rights that the chart gives, and no others.
	AsController *rest.Config
	// flags are those that the chart gives.
	flags []string
}

// Start installs the chart without its pod.
func Start(ctx context.Context, cluster *localcluster.Cluster) (*Host, error) {
	logf.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	cluster.Values = append(cluster.Values, "replicaCount=0")
	h, err := &Host{Cluster: cluster}, cluster.Up(ctx)
	if err != nil {
		return nil, err
	}
	if h.Admin, err = cluster.Config(); err != nil {
		return nil, err
	}
	if h.Client, err = localcluster.NewClient(h.Admin); err != nil {
		return nil, err
	}
	if h.AsController, err = cluster.ControllerConfig(ctx); err != nil {
		return nil, err
	}
	deployment := &appsv1.Deployment{}
	if err := h.Client.Get(ctx, client.ObjectKey{Namespace: localcluster.Namespace, Name: localcluster.Release},
		deployment); err != nil {
		return nil, err
	}
	h.flags = slices.DeleteFunc(deployment.Spec.Template.Spec.Containers[0].Args,
		func(flag string) bool { return strings.HasPrefix(flag, "--policies-file") })
	return h, nil
}

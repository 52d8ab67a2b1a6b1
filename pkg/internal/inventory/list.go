package inventory

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

// ListNow gives the resources whose objects a cluster has at this moment, also more than a status can hold.
func ListNow(
	ctx context.Context,
	routes clusteraccess.Routes,
	teardown *v1alpha1.Teardown,
) (cloudresource.Saved, error) {
	var known types.UID
	if !teardown.Alive() {
		known = ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{}).KubeSystemUID
	}
	cluster, _, err := connect(ctx, routes, teardown, known)
	if err != nil {
		return cloudresource.Saved{}, err
	}
	defer cluster.Close()
	t := &Tracker{set: cloudresource.NewSet(cloudresource.Rules{}, nil, "")}
	if _, err := t.listEverything(ctx, cluster); err != nil {
		return cloudresource.Saved{}, err
	}
	all, gap := t.set.All()
	return cloudresource.Saved{Assets: all, Gap: gap, OmitsKept: t.set.Full()}, nil
}

// connect gives the cluster's identity, which has to be the known one unless that is empty.
func connect(
	ctx context.Context, routes clusteraccess.Routes, teardown *v1alpha1.Teardown, known types.UID,
) (*clusteraccess.Cluster, types.UID, error) {
	cluster, err := routes.ConnectReadOnly(ctx, teardown)
	if err != nil {
		return nil, "", err
	}
	identity, err := cluster.Identity(ctx)
	if err == nil && known != "" && known != identity {
		err = fmt.Errorf("the kubeconfig now leads to another cluster: its kube-system has UID %s, not %s", identity, known)
	}
	if err != nil {
		cluster.Close()
		return nil, "", err
	}
	return cluster, identity, nil
}

// listEverything is tracker.list for all sources, and for the labels of the claims.
func (t *Tracker) listEverything(ctx context.Context, cluster *clusteraccess.Cluster) (WatchFunc, error) {
	disks, watches, err := t.listSparedClaims(ctx, cluster)
	if err != nil {
		return nil, err
	}
	watch, err := t.List(ctx, cluster, append(LoadBalancers(nil), disks...))
	return watchAll(append(watches, watch)), err
}

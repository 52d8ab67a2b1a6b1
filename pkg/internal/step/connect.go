package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Connect reaches the cluster that is being deleted, and makes sure that it is the one that the
// teardown first met. The caller closes it.
func (a Attempt) Connect(ctx context.Context, routes clusteraccess.Routes) (*clusteraccess.Cluster, error) {
	if a.Checking {
		return connect(ctx, a.Teardown, routes.ConnectReadOnly, a.Journal.Pin)
	}
	return connect(ctx, a.Teardown, routes.Connect, a.Journal.Pin)
}

// Reconnect is Connect for a teardown that has met its cluster.
func Reconnect(
	ctx context.Context, teardown *v1alpha1.Teardown, routes clusteraccess.Routes,
) (*clusteraccess.Cluster, error) {
	return connect(ctx, teardown, routes.Connect,
		func(context.Context, types.UID) (types.UID, error) { return teardown.Status.KubeSystemUID, nil })
}

// NotApplicable is how an attempt ends that needs a cluster for which Connect gives ErrNoAPIServer.
func NotApplicable() v1alpha1.Result {
	return v1alpha1.Result{
		Outcome: v1alpha1.OutcomeSucceeded,
		Reason:  reason.NotApplicable,
		Message: "not applicable: " + ErrNoAPIServer.Error(),
	}
}

type (
	opener func(context.Context, *v1alpha1.Teardown) (*clusteraccess.Cluster, error)
	pinner func(context.Context, types.UID) (types.UID, error)
)

// ErrNoAPIServer means that the cluster is known never to have had one.
var ErrNoAPIServer = errors.New("the cluster has no API server")

func connect(
	ctx context.Context, teardown *v1alpha1.Teardown, open opener, pin pinner,
) (*clusteraccess.Cluster, error) {
	cluster, err := open(ctx, teardown)
	absence, isAbsent := errors.AsType[clusteraccess.Absence](err)
	switch {
	case isAbsent && plan.HadAPIServer(teardown):
		return nil, Fail(reason.APIServerGone, "the cluster had an API server, which has gone: %s", absence.Detail)
	case isAbsent && (absence.Conclusive || plan.NeverHadAPIServer(teardown)):
		return nil, ErrNoAPIServer
	case err != nil:
		return nil, unreachable(err)
	}
	if err := identify(ctx, teardown, cluster, pin); err != nil {
		cluster.Close()
		return nil, err
	}
	return cluster, nil
}

func identify(ctx context.Context, teardown *v1alpha1.Teardown, cluster *clusteraccess.Cluster, pin pinner) error {
	identity, err := cluster.Identity(ctx)
	// Cluster API writes the kubeconfig before there is a server to answer it.
	if errors.As(err, new(*url.Error)) && ctx.Err() == nil && plan.NeverHadAPIServer(teardown) {
		return ErrNoAPIServer
	} else if err != nil {
		return unreachable(err)
	}
	// An inventory has met the cluster before any step.
	met := identity
	if inventory := teardown.Status.Inventory; inventory != nil && !teardown.Alive() {
		met = cmp.Or(inventory.KubeSystemUID, identity)
	}
	pinned, err := pin(ctx, met)
	if err == nil && pinned != identity {
		return Block(reason.DifferentCluster,
			"the kubeconfig now leads to another cluster, which is not touched: its kube-system has UID %s, not %s", identity,
			pinned)
	}
	return err
}

func unreachable(err error) error {
	if FailureOf(err).Permanent {
		return fmt.Errorf("the cluster is not contacted: %w", err)
	}
	return Fail(reason.ClusterUnreachable, "the cluster cannot be reached: %v", err)
}

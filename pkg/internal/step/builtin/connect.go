package builtin

import (
	"context"
	"errors"
	"fmt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
)

// Dying connects to the cluster that is being deleted, and makes sure that it is the one that the
// teardown first met. The caller closes it.
func (s *Session) Dying(ctx context.Context) (*reach.Cluster, error) {
	s.Waiting("reaching the cluster", nil)
	config, err := s.environment.Dying(ctx, s.Teardown)
	if errors.Is(err, reach.ErrNoAPIServer) && s.Teardown.Status.KubeSystemUID != "" {
		return nil, Fail(reasonUnreachable, "the cluster cannot be reached: %v, although it had one earlier in this teardown", err)
	} else if err != nil {
		return nil, unreachable(err)
	}
	cluster, err := reach.Connect(config)
	if err != nil {
		return nil, unreachable(err)
	}
	if err := s.identify(ctx, cluster); err != nil {
		cluster.Close()
		return nil, err
	}
	return cluster, nil
}

// Host connects to the cluster that the controller runs in. The caller closes it.
func (s *Session) Host() (*reach.Cluster, error) { return reach.Connect(s.environment.Host) }

func (s *Session) identify(ctx context.Context, cluster *reach.Cluster) error {
	identity, err := cluster.Identity(ctx)
	if err != nil {
		return unreachable(err)
	}
	pinned, err := s.Journal.Pin(ctx, identity)
	if err == nil && pinned != identity {
		return Block(reasonDifferentCluster, "the kubeconfig now leads to another cluster, which is not touched: its kube-system has UID %s, not %s", identity, pinned)
	}
	return err
}

func unreachable(err error) error {
	if errors.Is(err, reach.ErrNoAPIServer) {
		return err
	}
	if failureOf(err).Permanent {
		return fmt.Errorf("the cluster is not contacted: %w", err)
	}
	return Fail(reasonUnreachable, "the cluster cannot be reached: %v", err)
}

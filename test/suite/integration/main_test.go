// Package integration tests the controller and the plugin against real API servers, with no node. All tests
// share one controller, and run side by side. A pod is admitted here, and never runs.
package integration

import (
	"context"
	"strings"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/inprocess"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// ownClusters is how many tests can have a dying cluster to themselves at a time.
const ownClusters = 3

var (
	host *inprocess.Host
	// sharedCluster plays the dying cluster for tests that touch only their own objects in it.
	sharedCluster *Environment
	freeClusters  = make(chan *Environment, ownClusters)
)

func TestMain(m *testing.M) {
	inprocess.Main(m, "integration", 1+ownClusters, func(ctx context.Context, suite inprocess.Suite) error {
		host, sharedCluster = suite.Host, suite.Dying[0]
		for _, cluster := range suite.Dying[1:] {
			freeClusters <- cluster
		}
		if err := host.InstallCRDs(ctx); err != nil {
			return err
		}
		values := append(QuickValues(), "hostSweep.rules[0].apiGroups[0]=",
			"hostSweep.rules[0].resources={configmaps,namespaces}", "triggers.gardener.reportReadiness=true")
		if err := host.Install(ctx, localcluster.Chart, "--set", strings.Join(values, ",")); err != nil {
			return err
		}
		return host.Start(ctx)
	})
}

func another(t *testing.T) *Scenario { return New(t, host.Environment) }

func parallel(t *testing.T) *Scenario {
	t.Parallel()
	return another(t)
}

func inSharedCluster(t *testing.T) *Pair { return NewPair(parallel(t), sharedCluster) }

// inOwnCluster is for steps that take the whole dying cluster. It waits until one is free.
func inOwnCluster(t *testing.T) *Pair {
	t.Parallel()
	cluster := <-freeClusters
	t.Cleanup(func() { freeClusters <- cluster })
	return NewPair(another(t), cluster)
}

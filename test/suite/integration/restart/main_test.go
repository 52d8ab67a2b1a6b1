// Package restart has the integration tests that crash the controller or change its values. It has a control
// plane of its own, on which the tests take turns.
package restart

import (
	"context"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/inprocess"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

var (
	host  *inprocess.Host
	dying *Environment
	// upgraded means that the running test has changed the chart's values.
	upgraded bool
)

func TestMain(m *testing.M) {
	inprocess.Main(m, "restart", 1, func(ctx context.Context, suite inprocess.Suite) error {
		host, dying = suite.Host, suite.Dying[0]
		// A successor would have to wait for the lease of a controller that has crashed.
		host.Flags = []string{"--leader-election=false"}
		if err := errors.Join(host.InstallCRDs(ctx), install(ctx, localcluster.Chart)); err != nil {
			return err
		}
		return host.Start(ctx)
	})
}

func serial(t *testing.T) *Scenario { return host.TakeTurn(t) }

func whileControllerIsDown(s *Scenario, do func()) {
	s.T.Helper()
	s.Expect(host.Crash()).To(Succeed())
	defer func() { s.Expect(host.Start(context.WithoutCancel(s.Ctx))).To(Succeed()) }()
	do()
}

// upgrade restarts the controller as its Deployment would. The values last until the next upgrade or the test's end.
func upgrade(s *Scenario, chart string, helmFlags ...string) {
	s.T.Helper()
	ctx := context.WithoutCancel(s.Ctx)
	whileControllerIsDown(s, func() { s.Expect(install(ctx, chart, helmFlags...)).To(Succeed()) })
	if !upgraded {
		upgraded = true
		s.T.Cleanup(func() {
			upgraded = false
			// The end of the turn starts the controller again.
			s.Expect(errors.Join(host.Crash(), install(ctx, localcluster.Chart))).To(Succeed())
		})
	}
}

func install(ctx context.Context, chart string, helmFlags ...string) error {
	values := strings.Join(append(QuickValues(), "triggers.gardener.enabled=false"), ",")
	return host.Install(ctx, chart, append([]string{"--set", values, "--force-conflicts"}, helmFlags...)...)
}

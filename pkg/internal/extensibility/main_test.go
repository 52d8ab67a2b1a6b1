// Package extensibility shows that one file can add a kind of step, and one file a trigger. Each runs in the real
// controller, against a real API server.
package extensibility

import (
	"context"
	"errors"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/inprocess"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

var host *inprocess.Host

func TestMain(m *testing.M) {
	inprocess.Main(m, "extensibility", 0, func(ctx context.Context, suite inprocess.Suite) error {
		host = suite.Host
		// A successor would have to wait for the lease of the last test's controller.
		host.Flags = []string{"--leader-election=false"}
		if err := errors.Join(host.InstallCRDs(ctx), host.Install(ctx, localcluster.Chart),
			allowToyTrigger(ctx)); err != nil {
			return err
		}
		return host.Start(ctx)
	})
}

package inprocess

import (
	"context"
	"testing"

	"github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// TakeTurn gives a scenario to a test that has the controller to itself. The next test gets a new controller, and
// none of this one's policies.
func (h *Host) TakeTurn(t *testing.T) *scenario.Scenario {
	h.StopController = h.Crash
	if h.turn != t {
		h.turn = t
		t.Cleanup(func() {
			g, ctx := gomega.NewWithT(t), context.WithoutCancel(t.Context())
			defer func() { g.Expect(h.Start(ctx)).To(gomega.Succeed()) }()
			g.Expect(h.Crash()).To(gomega.Succeed())
			g.Expect(h.Client.DeleteAllOf(ctx, &v1alpha1.TeardownPolicy{})).To(gomega.Succeed())
		})
	}
	return scenario.New(t, h.Environment)
}

// Package faults breaks the controller, its requests and its API server on purpose, while real pods run.
package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// patience is generous, because it is used up only by a test that fails.
const patience = 8 * time.Minute

var host *fleet.Host

func TestMain(m *testing.M) {
	ctx := context.Background()
	root, err := localcluster.Root(ctx)
	code := 1
	if err == nil {
		cluster := localcluster.Faulty(root, os.Stdout)
		cluster.Values = []string{"backoff.delay=1s", "backoff.maxDelay=4s"}
		_ = os.Remove(filepath.Join(root, ".dev", "fleet.log"))
		if host, err = fleet.Start(ctx, cluster); err == nil {
			code = m.Run()
		}
		err = errors.Join(err, cluster.Down(ctx))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		code = 1
	}
	os.Exit(code)
}

type trial struct {
	*WithT
	t       *testing.T
	ctx     context.Context
	proxy   *proxy
	callLog *callLog
	// flags are for every controller.
	flags []string
}

func newTrial(t *testing.T) *trial {
	tr := &trial{WithT: NewWithT(t), t: t, ctx: t.Context()}
	tr.SetDefaultEventuallyTimeout(patience)
	tr.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	tr.proxy, tr.callLog = newProxy(tr), newCallLog(tr)
	return tr
}

func (tr *trial) launch(flags ...string) *fleet.Controller {
	tr.t.Helper()
	controller, err := host.Launch(tr.ctx, tr.proxy.config, slices.Concat(tr.flags, flags)...)
	tr.Expect(err).NotTo(HaveOccurred())
	tr.t.Cleanup(controller.Kill)
	return controller
}

// policy has pods that work for as long as the call log takes to answer.
func (tr *trial) policy(name string, steps ...string) {
	tr.Expect(host.Client.Create(tr.ctx, fleet.Policy(name, fleet.Shell(tr.callLog.script()), steps...))).To(Succeed())
}

// arm creates the members, and waits until their readiness has been checked.
func (tr *trial) arm(members ...*fleet.Member) {
	var creating errgroup.Group
	for _, member := range members {
		creating.Go(func() error { return member.Create(tr.ctx) })
	}
	tr.Expect(creating.Wait()).To(Succeed())
	for _, member := range members {
		tr.Eventually(member.Teardown).
			WithArguments(tr.ctx).
			Should(HaveField("Status.Conditions", ContainElement(HaveField("Type", v1alpha1.ConditionReady))))
	}
}

func (tr *trial) delete(member *fleet.Member) {
	tr.callLog.noteDeletion(member)
	tr.Eventually(member.Delete).WithArguments(tr.ctx).Should(Succeed())
}

func (tr *trial) awaitReceipts(members ...*fleet.Member) {
	tr.t.Helper()
	for _, member := range members {
		tr.Eventually(member.Teardown).
			WithArguments(tr.ctx).
			Should(And(HaveField("Spec.Holder.Released", true), HaveField("Finalizers", BeEmpty())), member.Name)
	}
}

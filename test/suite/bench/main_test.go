// Package bench measures the shipped controller beside its peers, on real nodes, in one run.
package bench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// table is that of docs/contributing/performance.md.
var table []string

func TestMain(m *testing.M) {
	code := m.Run()
	if len(table) > 0 {
		fmt.Printf("\n| What | Measured | Goal | Met |\n|---|---|---|---|\n%s\n", strings.Join(table, "\n"))
	}
	os.Exit(code)
}

// addRow also prints the row at once, so that an interrupted run keeps what it has measured.
func addRow(cells ...string) {
	row := "| " + strings.Join(cells, " | ") + " |"
	table = append(table, row)
	fmt.Println(row)
}

func note(what string, taken samples) {
	addRow(what, taken.String(), "", "")
}

// judge fails nothing: a figure that falls short is reported as it is.
func judge(what, goal string, met bool, format string, args ...any) {
	addRow(what, fmt.Sprintf(format, args...), goal, map[bool]string{true: "yes", false: "**no**"}[met])
}

// bench is a fresh node for one benchmark.
type bench struct {
	*WithT
	*fleet.Host
	b   *testing.B
	ctx context.Context
}

func newBench(b *testing.B) *bench {
	r := &bench{WithT: NewWithT(b), b: b, ctx: b.Context()}
	r.SetDefaultEventuallyTimeout(20 * time.Minute)
	r.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	root, err := localcluster.Root(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	cluster := localcluster.Bench(root, os.Stderr)
	b.Cleanup(func() { r.Expect(cluster.Down(context.Background())).To(Succeed()) })
	r.Host, err = fleet.Start(r.ctx, cluster)
	r.Expect(err).NotTo(HaveOccurred())
	b.ReportMetric(0, "ns/op")
	return r
}

// launch lifts the limit on readiness checks, so that none is left to run into a measurement.
func (r *bench) launch(flags ...string) *fleet.Controller {
	controller, err := r.Launch(
		r.ctx,
		r.AsController,
		slices.Concat(fleet.Alone, []string{"--readiness-checks-per-second=1000"}, flags)...)
	r.Expect(err).NotTo(HaveOccurred())
	r.b.Cleanup(controller.Kill)
	return controller
}

func (r *bench) metric(controller *fleet.Controller, name string, labels ...string) float64 {
	value, err := controller.Metric(r.ctx, name, labels...)
	r.Expect(err).NotTo(HaveOccurred())
	return value
}

func (r *bench) requests(controller *fleet.Controller, methods ...string) (sum float64) {
	for _, method := range methods {
		sum += r.metric(controller, "rest_client_requests_total", `method="`+method+`"`)
	}
	return sum
}

func (r *bench) each(count int, do func(i int) error) {
	var group errgroup.Group
	group.SetLimit(20)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	r.Expect(group.Wait()).To(Succeed())
}

// arm creates clusters named after the prefix, and waits until the controller has gone quiet.
func (r *bench) arm(
	controller *fleet.Controller, trigger fleet.Trigger, policy, prefix string, count int,
) []*fleet.Member {
	members := make([]*fleet.Member, count)
	r.each(count, func(i int) error {
		members[i] = r.Member(trigger, fmt.Sprint(strings.ToLower(prefix), i), policy)
		return members[i].Create(r.ctx)
	})
	r.Eventually(members[count-1].Teardown).
		WithArguments(r.ctx).
		WithPolling(time.Second).
		Should(HaveField("Status.Phase", v1alpha1.PhaseArmed))
	r.awaitQuiet(controller)
	return members
}

func (r *bench) awaitQuiet(controller *fleet.Controller) {
	last := -1.0
	r.Eventually(func() bool {
		before := last
		last = r.metric(controller, "rest_client_requests_total")
		return last == before && r.metric(controller, "workqueue_depth") == 0
	}).WithPolling(2 * time.Second).Should(BeTrue())
}

type samples []time.Duration

// quantile is by nearest rank, in milliseconds.
func (s samples) quantile(percent int) float64 {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1].Seconds() * 1000
}

func (s samples) median() float64 { return s.quantile(50) }

func (s samples) String() string {
	return fmt.Sprintf("%.1f ms, p99 %.1f ms", s.median(), s.quantile(99))
}

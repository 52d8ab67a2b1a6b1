package supervisor

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

var task = engine.Task{Activity: engine.Run, Attempt: 1}

// supervised fails the test if a goroutine outlives the supervisor.
func supervised(t *testing.T, test func(g *WithT, s *Supervisor, sync func(...Order))) {
	synctest.Test(t, func(t *testing.T) {
		s := New(func(string, time.Duration) {})
		go func() { _ = s.Start(t.Context()) }()
		test(NewWithT(t), s, func(orders ...Order) {
			ctx, endReconcile := context.WithCancel(t.Context())
			s.Sync(ctx, "teardown", orders)
			endReconcile()
			synctest.Wait()
		})
	})
}

func TestATaskRunsOnceUntilItIsNoLongerOrdered(t *testing.T) {
	supervised(t, func(g *WithT, s *Supervisor, sync func(...Order)) {
		events := make(chan string, 9)
		order := Order{Task: task, Do: func(ctx context.Context, journal *Journal) error {
			events <- "started"
			journal.Progress("waiting")
			<-journal.Stop()
			events <- "stopped"
			<-ctx.Done()
			events <- "cancelled"
			return ctx.Err()
		}}

		sync(order)
		sync(order)
		g.Expect(events).To(And(HaveLen(1), Receive(Equal("started"))))
		g.Expect(s.Reports("teardown")).To(HaveKeyWithValue(task, engine.Report{Progress: "waiting"}))
		order.Stop = true
		sync(order)
		g.Expect(events).To(And(HaveLen(1), Receive(Equal("stopped"))))
		sync()
		g.Expect(events).To(Receive(Equal("cancelled")))
		g.Expect(s.workers).To(BeEmpty())
	})
}

func TestLaunchedReturnsOnlyForTheObjectThatWasSaved(t *testing.T) {
	ours := v1alpha1.Object{Kind: "Pod", Name: "pod", UID: "ours"}
	for saved, want := range map[v1alpha1.Object]OmegaMatcher{ours: Succeed(), {Name: "pod", UID: "theirs"}: MatchError("another Pod was saved as pod")} {
		supervised(t, func(g *WithT, s *Supervisor, sync func(...Order)) {
			launched := make(chan error, 1)
			order := Order{Task: task, Do: func(ctx context.Context, journal *Journal) error {
				launched <- journal.Launched(ctx, ours)
				return nil
			}}

			sync(order)
			g.Expect(s.Reports("teardown")[task].Objects).To(ConsistOf(ours))
			g.Expect(launched).To(BeEmpty())
			order.Saved.Objects = []v1alpha1.Object{saved}
			sync(order)
			g.Expect(<-launched).To(want)
		})
	}
}

func TestSaveReturnsOnlyOnceItsRevisionIsSavedAndTheSameRecordCostsNone(t *testing.T) {
	supervised(t, func(g *WithT, s *Supervisor, sync func(...Order)) {
		saved := make(chan error, 2)
		order := Order{Task: task, Saved: Saved{RecordRevision: 7}, Do: func(ctx context.Context, journal *Journal) error {
			saved <- journal.Save(ctx, v1alpha1.Record{Removed: 1})
			saved <- journal.Save(ctx, v1alpha1.Record{Removed: 1})
			return nil
		}}

		sync(order)
		sync(order)
		g.Expect(saved).To(BeEmpty())
		order.Saved.RecordRevision = 8
		sync(order)
		g.Expect(saved).To(HaveLen(2))
		g.Expect(s.Reports("teardown")[task].Record).To(Equal(&v1alpha1.Record{Revision: 8, Removed: 1}))
	})
}

func TestATaskThatFailsOrPanicsSaysSoAndIsResumedAfterAPause(t *testing.T) {
	for want, fail := range map[string]func() error{"away": func() error { return errors.New("away") }, "internal error: bug": func() error { panic("bug") }} {
		supervised(t, func(g *WithT, s *Supervisor, sync func(...Order)) {
			starts := make(chan bool, 9)
			order := Order{Task: task, Do: func(context.Context, *Journal) error {
				starts <- true
				return fail()
			}}

			sync(order)
			sync(order)
			g.Expect(starts).To(HaveLen(1))
			g.Expect(s.Reports("teardown")[task].Progress).To(Equal(want))
			time.Sleep(restartDelay + time.Second) // the bubble's clock
			sync(order)
			g.Expect(starts).To(HaveLen(2))
		})
	}
}

func TestOnlyProgressCanWait(t *testing.T) {
	var delays []time.Duration
	journal := &Journal{wake: func(after time.Duration) { delays = append(delays, after) }}

	journal.Progress("running")
	journal.Progress("running")
	journal.Obstacle("the logs cannot be stored")
	journal.Report(func(report *engine.Report) { report.Result = &v1alpha1.Result{} })

	NewWithT(t).Expect(delays).To(Equal([]time.Duration{time.Second, 0, 0}))
}

// Package apply carries out a request: it lists, asks the rules, deletes in order, waits and lists again. It deletes
// what is in the plan and still passes the rules, and nothing else.
package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
)

const (
	// settleTime lies between the two listings that show a cloud to be clean. One listing may lag.
	settleTime = 5 * time.Second
	// The time between listings grows while nothing changes.
	minPoll, maxPoll = 500 * time.Millisecond, 10 * time.Second
	// busyPatience is short, because nothing here detaches a disk.
	busyPatience = time.Minute
)

// ErrDeclined means that Confirm has said no.
var ErrDeclined = errors.New("nothing was deleted; answer yes, or pass --yes")

// Job is one request. It keeps nothing that the cloud does not have, so after a crash a new one goes on where the last
// one ended.
type Job struct {
	Request api.Request
	// Connect logs in to all places.
	Connect func(ctx context.Context) []provider.Place
	// Plan, if it is set, is all that may go.
	Plan *api.Plan
	// Confirm, if it is set, is asked once, and its plan is all that may go. Without it, what appears later goes too.
	Confirm func(api.Plan) bool
	// Log is told of each change.
	Log func(line string)
	// Progress, if it is set, is told how many places of a listing have answered.
	Progress func(done, total int)
}

// Run fills the report in after an error too. What could not be checked is an error.
func (j Job) Run(ctx context.Context) (api.Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, err := j.connect(ctx)
	if err != nil {
		return r.newReport(), err
	} else if len(j.Request.ClusterIDs) == 0 && (j.Request.Orphans == nil || j.Request.Action != api.List) {
		return r.newReport(), api.Failure{Reason: reason.InvalidStep, Message: "the request names no cluster"}
	}
	switch j.Request.Action {
	case api.Delete:
		err = cmp.Or(r.delete(ctx), r.refusal())
	case api.List, api.Check:
		err = r.list(ctx)
	default:
		return r.newReport(), api.Failure{Reason: reason.InvalidStep, Message: "the request has no action"}
	}
	return r.report(ctx, err)
}

// Account only logs in.
func (j Job) Account(ctx context.Context) (api.Report, error) {
	r, err := j.connect(ctx)
	report := r.newReport()
	for _, region := range r.regions {
		report.Looked = append(report.Looked, api.Place{Location: region.Location(), Kinds: []api.Kind{}})
	}
	if len(r.regions) > 0 {
		report.Looked = append(report.Looked, r.lost...)
	}
	return report, cmp.Or(err, r.unreachable)
}

func (r *run) list(ctx context.Context) error {
	r.startSearch(ctx)
	if err := r.look(ctx); err != nil || r.Request.Action == api.Check || len(r.deletable()) > 0 || !r.mayBeClean() ||
		r.Request.Orphans != nil && r.hasLeft {
		return err
	}
	if err := r.settle(ctx); err != nil || !r.hasJustTurnedClean() {
		return err
	}
	return r.settle(ctx)
}

func (r *run) settle(ctx context.Context) error {
	if err := sleep.For(ctx, settleTime); err != nil {
		return err
	}
	return r.look(ctx)
}

// delete returns once two listings in a row have had nothing deletable, or once waiting is of no more use.
func (r *run) delete(ctx context.Context) error {
	var deadline time.Time
	changedAt, poll, remaining, wasQuiet := time.Now(), minPoll, 0, false
	for {
		deletable, err := r.lookAndPlan(ctx)
		isQuiet := len(deletable) == 0
		if err != nil || isQuiet && (wasQuiet && !r.hasJustTurnedClean() || !r.mayBeClean()) {
			return err
		}
		if wasQuiet = isQuiet; isQuiet {
			r.startSearch(ctx)
			if err := sleep.For(ctx, settleTime); err != nil {
				return err
			}
			continue
		}
		if !r.deleting {
			r.deleting, deadline = true, time.Now().Add(r.Request.Wait)
		} else if r.isTimeUp(deadline) || !slices.ContainsFunc(deletable, r.mayStillGo) {
			return nil
		}
		if poll = min(2*poll, maxPoll); r.deleteReady(ctx, deletable, deadline) > 0 || len(deletable) != remaining {
			changedAt, poll, remaining = time.Now(), minPoll, len(deletable)
		}
		if time.Since(changedAt) >= busyPatience && !slices.ContainsFunc(deletable, (*tracked).isUnderWay) {
			return nil
		}
		if err := sleep.For(ctx, min(poll, max(minPoll, time.Until(deadline)))); err != nil {
			return err
		}
	}
}

// isTimeUp lets a request that hardly waits ask for each deletion once.
func (r *run) isTimeUp(deadline time.Time) bool {
	return !time.Now().Before(deadline) && (r.Request.Wait >= minLimitingWait || !r.postponed.Load())
}

// lookAndPlan gives what may be deleted now.
func (r *run) lookAndPlan(ctx context.Context) ([]*tracked, error) {
	if err := r.look(ctx); err != nil {
		return nil, err
	}
	// What is made again and again counts each time, and so ends the run.
	r.planned = 0
	for _, resource := range r.seen {
		if resource.Spared == "" {
			r.planned++
		}
	}
	if r.planned > r.Request.MaxDeletions {
		return nil, api.Failure{Reason: reason.TooManyDeletions, Message: fmt.Sprintf(
			"%d resources would be deleted, and the limit is %d, so %s", r.planned, r.Request.MaxDeletions, r.describeHalt())}
	}
	if r.Confirm == nil || r.isConfirmed || r.planned == 0 {
		return r.deletable(), nil
	}
	plan := r.decision.Plan()
	if !r.Confirm(plan) {
		return nil, ErrDeclined
	}
	// The answer may have taken an hour.
	r.facts.Plan, r.isConfirmed = &plan, true
	return r.lookAndPlan(ctx)
}

// refusal is for a run that has ended. The other clusters have been cleaned.
func (r *run) refusal() error {
	if r.decision.Refusal == nil {
		return nil
	} else if len(r.Request.ClusterIDs) > 1 {
		return fmt.Errorf("%w; its resources are spared", r.decision.Refusal)
	}
	return fmt.Errorf("%w; %s", r.decision.Refusal, r.describeHalt())
}

func (r *run) describeHalt() string {
	if r.accepted > 0 {
		return "no more is deleted"
	}
	return "nothing is deleted"
}

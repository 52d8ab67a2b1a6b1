// Package http is the step that asks another system, and waits until it reports that it is done.
package http

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

const (
	defaultLastResortEvery = 5 * time.Second
	maxOutcome             = 200
)

type poller struct {
	*builtin.Session
	reader

	// lastAnswer is that to the latest request, and lastWord says how that request went.
	lastAnswer answer
	lastWord   string
}

// work does all of its waiting inside one attempt, so the step's timeout is the other system's.
func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	c := &poller{
		Session:  session,
		reader:   reader{settings: *session.Definition.HTTP, mask: session.Mask},
		lastWord: "nothing was sent",
	}
	var err error
	if c.exchange, err = exchangeOf(c.settings, session.Variables()); err != nil {
		return builtin.Done{}, step.Block(reason.InvalidStep, "nothing is sent: %v", err)
	}
	if session.Checking {
		message, err := c.rehearse(ctx)
		return builtin.Done{Message: message}, err
	}
	if c.requestIsDue() {
		if err := c.chooseKey(ctx); err != nil {
			return builtin.Done{}, err
		}
	}
	c.useLocation()
	err = c.untilDone(ctx)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = c.timeOut(c.Overtime)
	}
	if err != nil {
		return builtin.Done{}, err
	}
	if c.neverSeen() {
		advice := "; the thing was never seen to exist, so check the URL"
		return builtin.Done{Reason: reason.NeverSeen, Message: c.lastWord + advice}, nil
	}
	outputs, remark, err := c.outputs()
	return builtin.Done{Reason: reason.Done, Message: c.lastWord + remark, Outputs: outputs}, err
}

func (c *poller) neverSeen() bool { return c.lastAnswer.isNotFound() && !c.Record.HTTP.Seen }

// requestIsDue holds for a request alone until the step ends: its answer is all that there is to go by.
func (c *poller) requestIsDue() bool {
	hasStatus := c.exchange.Status != nil || c.exchange.FollowLocation && c.Record.HTTP.Location != ""
	return c.exchange.Request != nil && (c.Record.RequestedIn != c.Number || !hasStatus)
}

// mayHaveBeenAccepted covers all attempts.
func (c *poller) mayHaveBeenAccepted() bool { return c.Record.HTTP.MaybeAccepted }

func (c *poller) untilDone(ctx context.Context) error {
	for {
		next := c.readStatus
		if c.requestIsDue() {
			next = c.request
		}
		verdict, err := next(ctx)
		switch {
		case err != nil || verdict.isDone():
			return err
		case verdict.blocks != "":
			if verdict.blocks == reason.RemoteFailed || verdict.blocks == reason.RequestRejected && c.isDefiniteRefusal() {
				c.noteRefusal()
			}
			return step.Block(verdict.blocks, "%s", c.lastWord)
		}
		c.Waiting(fmt.Sprintf("%s; asking again after %s", c.lastWord, verdict.again), nil)
		if err := sleep.For(ctx, verdict.again); err != nil {
			return err
		}
	}
}

// request goes on to the status, if there is one: only that can then say that the step is done.
func (c *poller) request(ctx context.Context) (verdict, error) {
	repeated := c.mayHaveBeenAccepted()
	verdict, err := c.try(ctx, c.exchange.Request, c.judgeRequest)
	if err == nil {
		err = c.noteLocation()
	}
	switch {
	case err != nil || c.exchange.Status == nil:
		return verdict, err
	case verdict.isDone() || repeated && c.lastAnswer.mayBeRedundant():
		c.Record.RequestedIn = c.Number
		if err := c.Save(ctx); err != nil {
			return verdict, err
		}
		return c.readStatus(ctx)
	case c.lastAnswer.mayBeRedundant():
		return c.checkRefusal(ctx, verdict)
	}
	return verdict, nil
}

// checkRefusal is for a request that was never accepted. Somebody else may have done the work, or be at it.
func (c *poller) checkRefusal(ctx context.Context, refusal verdict) (verdict, error) {
	busy, refusalWord := c.lastAnswer.isBusy(), c.lastWord
	status, err := c.readStatus(ctx)
	if err != nil {
		return status, err
	}
	c.lastWord = refusalWord + "; " + c.lastWord
	if status.isDone() && !c.neverSeen() || busy && status.again != 0 {
		return status, nil
	}
	return refusal, nil
}

func (c *poller) readStatus(ctx context.Context) (verdict, error) {
	return c.try(ctx, c.exchange.Status, c.judgeStatus)
}

// try sends a request once.
func (c *poller) try(ctx context.Context, request *Request, judge func(answer) verdict) (verdict, error) {
	answer, err := c.send(ctx, request)
	// A request that the deadline has cut off may have arrived all the same.
	c.recordAnswer(request, answer)
	if ctx.Err() != nil || err != nil {
		return verdict{}, cmp.Or(ctx.Err(), err)
	}
	verdict := judge(answer)
	c.lastAnswer, c.lastWord = answer, fmt.Sprintf("%s: %s", request, verdict.says)
	c.Narrate("%s", c.lastWord)
	if verdict.blocks != "" {
		c.explainRefusal(answer)
	}
	return verdict, nil
}

// explainRefusal writes to the log, which only operators read. The message may reach the cluster's owner.
func (c *poller) explainRefusal(a answer) {
	if body := strings.TrimSpace(string(a.body)); body != "" {
		c.Logf("the answer was: %s", body)
	}
	if !a.is(http.StatusUnauthorized, http.StatusForbidden) {
		return
	}
	if source := c.SourceOf(inputToken); source != "" {
		c.Logf("the token is from Secret %s", source)
	} else {
		c.Logf("the step sends no token")
	}
}

func (c *poller) recordAnswer(request *Request, a answer) {
	record, status := &c.Record.HTTP, c.exchange.Status
	isAboutStatus := status != nil && request.Secret == status.Secret &&
		request.URL.Host == status.URL.Host && request.URL.Path == status.URL.Path
	if isAboutStatus && (a.isSuccess() || a.isBusy()) {
		record.Seen = true
	}
	if request == c.exchange.Request {
		if a.mayHaveBeenAccepted() {
			record.MaybeAccepted, record.RefusedAt = true, nil
		}
		// A 202 says that the work is not finished, so a status that is never found has a wrong URL.
		record.Seen = record.Seen || a.isSuccess() && !a.is(http.StatusAccepted)
	}
}

// timeOut asks once more, so that work which ended during the last wait is not given up.
func (c *poller) timeOut(ctx context.Context) error {
	resumed := c.Record.OnTimeout != nil && c.Record.OnTimeout.Outcome == ""
	if !resumed && !c.requestIsDue() {
		if verdict, err := c.readStatus(ctx); err == nil && verdict.isDone() {
			return nil
		}
	}
	message := "not done by the deadline: " + c.lastWord
	switch {
	case c.exchange.OnTimeout == nil:
	case c.Record.OnTimeout == nil && c.exchange.Request != nil && !c.mayHaveBeenAccepted():
		message = printable.Clip(message, 300) + "; onTimeout was not sent, because the request was never accepted"
	default:
		if err := c.sendOnTimeout(ctx); err != nil {
			return err
		}
		message = fmt.Sprintf("%s; onTimeout %s", printable.Clip(message, 300), c.Record.OnTimeout.Outcome)
	}
	return step.Block(reason.DeadlineExceeded, "%s", message)
}

// sendOnTimeout saves that it has begun and how it ended, so neither a crash nor another attempt repeats it.
func (c *poller) sendOnTimeout(ctx context.Context) error {
	if c.Record.OnTimeout == nil {
		c.Record.OnTimeout = &v1alpha1.LastResortRecord{StartedAt: metav1.NewMicroTime(time.Now().Truncate(time.Microsecond))}
		if err := c.Save(ctx); err != nil {
			return err
		}
	}
	record, settings := c.Record.OnTimeout, c.settings.OnTimeout
	every := plan.DurationOr(settings.Every, defaultLastResortEvery)
	period := plan.DurationOr(settings.For, defaultOnTimeoutFor)
	for record.Outcome == "" {
		c.Waiting("the deadline has passed; sending the onTimeout request", nil)
		// Even after a crash that outlasted the period, it gets one fair try.
		bounded, cancel := context.WithTimeout(ctx, max(time.Until(record.StartedAt.Add(period)), every))
		verdict, err := c.try(bounded, c.exchange.OnTimeout, c.judgeRequest)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && verdict.isDone():
			record.Outcome = "was accepted: " + c.lastWord
		case time.Since(record.StartedAt.Time)+every <= period:
			_ = sleep.For(ctx, every) // the next try notices the context's end
		case err != nil:
			record.Outcome = fmt.Sprintf("failed for %s: %v", period, err)
		default:
			record.Outcome = fmt.Sprintf("failed for %s: %s", period, c.lastWord)
		}
		record.Outcome = printable.Line(record.Outcome, maxOutcome)
	}
	return c.Save(ctx)
}

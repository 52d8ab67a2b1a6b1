// Package http is the step that asks another system, and waits for its word.
package http

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	defaultLastResortEvery, defaultLastResortFor = 5 * time.Second, 30 * time.Second
	maxOutcome                                   = 200
)

type conversation struct {
	*builtin.Session
	reader

	// lastWord says how the latest request went.
	lastWord string
}

// Work does all of its waiting inside one attempt, so the step's timeout is the other system's.
func Work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	c := &conversation{Session: session, reader: reader{settings: *session.Definition.HTTP, mask: session.Mask}, lastWord: "nothing was sent"}
	var err error
	if c.exchange, err = plan.HTTPExchange(c.settings, session.Variables()); err != nil {
		return builtin.Done{}, step.Block(step.ReasonInvalidStep, "nothing is sent: %v", err)
	}
	if session.Checking {
		_, err := c.Inputs(ctx)
		return builtin.Done{Message: c.exchange.String()}, err
	}
	if c.exchange.Request != nil && c.Record.RequestedIn != c.Number {
		err = c.request(ctx)
	}
	if err == nil {
		err = c.poll(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = c.timeOut(c.Overtime())
	}
	return builtin.Done{Reason: "Done", Message: c.lastWord}, err
}

func (c *conversation) request(ctx context.Context) error {
	if err := c.until(ctx, c.exchange.Request, c.judgeRequest); err != nil {
		return err
	}
	c.Record.RequestedIn = c.Number
	return c.Save(ctx)
}

func (c *conversation) poll(ctx context.Context) error {
	return c.until(ctx, c.exchange.Status, c.judgeStatus)
}

// until sends a request until it is done or has failed.
func (c *conversation) until(ctx context.Context, request *plan.Request, judge func(answer) verdict) error {
	for {
		verdict, err := c.try(ctx, request, judge)
		if err != nil || verdict.again == 0 {
			return err
		}
		c.Waiting(fmt.Sprintf("%s; asking again after %s", c.lastWord, verdict.again), nil)
		if err := builtin.Sleep(ctx, verdict.again); err != nil {
			return err
		}
	}
}

func (c *conversation) try(ctx context.Context, request *plan.Request, judge func(answer) verdict) (verdict, error) {
	answer, err := c.send(ctx, request)
	if ctx.Err() != nil || err != nil {
		return verdict{}, cmp.Or(ctx.Err(), err)
	}
	verdict := judge(answer)
	c.lastWord = fmt.Sprintf("%s: %s", request, verdict.says)
	if c.Logf("%s", c.lastWord); verdict.blocks != "" {
		return verdict, step.Block(verdict.blocks, "%s", c.lastWord)
	}
	return verdict, nil
}

// timeOut asks once more, so that work which ended during the last wait is not given up.
func (c *conversation) timeOut(ctx context.Context) error {
	resumed := c.Record.OnTimeout != nil && c.Record.OnTimeout.Outcome == ""
	if !resumed && (c.exchange.Request == nil || c.Record.RequestedIn == c.Number) {
		if verdict, err := c.try(ctx, c.exchange.Status, c.judgeStatus); err == nil && verdict.again == 0 {
			return nil
		}
	}
	message := "not done by the deadline: " + c.lastWord
	if c.exchange.OnTimeout != nil {
		if err := c.lastResort(ctx); err != nil {
			return err
		}
		message = fmt.Sprintf("%s; onTimeout %s", text.Clip(message, 300), c.Record.OnTimeout.Outcome)
	}
	return step.Block(step.ReasonDeadlineExceeded, "%s", message)
}

// lastResort saves that it has begun and how it ended, so neither a crash nor another attempt repeats it.
func (c *conversation) lastResort(ctx context.Context) error {
	if c.Record.OnTimeout == nil {
		c.Record.OnTimeout = &v1alpha1.LastResortRecord{StartedAt: metav1.NewMicroTime(time.Now().Truncate(time.Microsecond))}
		if err := c.Save(ctx); err != nil {
			return err
		}
	}
	record, settings := c.Record.OnTimeout, c.settings.OnTimeout
	every, period := cmp.Or(plan.Duration(settings.Every), defaultLastResortEvery), cmp.Or(plan.Duration(settings.For), defaultLastResortFor)
	for record.Outcome == "" {
		c.Waiting("the deadline has passed; sending the onTimeout request", nil)
		// Even after a crash that outlasted the period, it gets one fair try.
		bounded, cancel := context.WithTimeout(ctx, max(time.Until(record.StartedAt.Add(period)), every))
		verdict, err := c.try(bounded, c.exchange.OnTimeout, c.judgeRequest)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && verdict.again == 0:
			record.Outcome = text.Line("was accepted: "+c.lastWord, maxOutcome)
		case time.Since(record.StartedAt.Time)+every <= period:
			_ = builtin.Sleep(ctx, every) // the next try notices the context's end
		case err != nil:
			record.Outcome = text.Line(fmt.Sprintf("failed for %s: %v", period, err), maxOutcome)
		default:
			record.Outcome = text.Line(fmt.Sprintf("failed for %s: %s", period, c.lastWord), maxOutcome)
		}
	}
	return c.Save(ctx)
}

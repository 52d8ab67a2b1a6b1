package http

import (
	"context"
	"fmt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// rehearse reads the status once, and sends nothing else. The cluster lives, so its work cannot be done.
func (c *poller) rehearse(ctx context.Context) (message string, _ error) {
	// Readiness does what a plan does, for every cluster and every hour, so neither calls the other system.
	if c.Purpose != step.ForPreflight || c.exchange.Status == nil {
		_, err := c.Inputs(ctx)
		if c.Purpose == step.ForPreflight {
			return c.exchange.String() + "; not checked: it has no status to read, so neither its URL nor its token was tried", err
		}
		return c.exchange.String(), err
	}

	verdict, err := c.readStatus(ctx)
	// Until the request has been sent, the status may well be missing, or have a state of its own.
	premature := c.exchange.Request != nil && (verdict.blocks == reason.UnknownState || c.lastAnswer.isNotFound())
	switch {
	case err != nil:
		return "", err
	case verdict.blocks != "" && !premature:
		return "", step.Block(verdict.blocks, "this answer would block the step: %s", c.lastWord)
	case verdict.isDone():
		return "", step.Block(reason.InvalidStep,
			"the cluster is alive, but its status already reads as done: %s; check the URL and the done states", c.lastWord)
	case c.lastAnswer.err != nil || c.lastAnswer.isTemporary():
		return "", fmt.Errorf("the status cannot be read: %s", c.lastWord)
	case premature:
		return fmt.Sprintf(
			"%s; not checked: its answer now proves neither the URL nor the token: %s",
			c.exchange,
			verdict.says,
		), nil
	}
	return fmt.Sprintf("%s; its answer now: %s", c.exchange, verdict.says), nil
}

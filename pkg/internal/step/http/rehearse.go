package http

import (
	"context"
	"fmt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// rehearse reads the status once, and sends nothing else. The cluster lives, so its work cannot be done.
func (c *poller) rehearse(ctx context.Context) (builtin.Done, error) {
	// Readiness does what a plan does, for every cluster and every hour, so neither calls the other system.
	if c.Purpose != step.ForPreflight {
		_, err := c.Inputs(ctx)
		return builtin.Done{Message: c.exchange.String()}, err
	}
	verdict, err := c.readStatus(ctx)
	// Until the request has been sent, the status may well be missing, or have a state of its own.
	premature := c.exchange.Request != nil && (verdict.blocks == reason.UnknownState || c.lastAnswer.isNotFound())
	switch {
	case err != nil:
		return builtin.Done{}, err
	case verdict.blocks != "" && !premature:
		return builtin.Done{}, step.Block(verdict.blocks, "this answer would block the step: %s", c.lastWord)
	case verdict.isDone():
		return builtin.Done{}, step.Block(reason.InvalidStep,
			"the cluster is alive, but its status already reads as done: %s; check the URL and the done states", c.lastWord)
	case c.lastAnswer.err != nil || c.lastAnswer.isTemporary():
		return builtin.Done{}, fmt.Errorf("the status cannot be read: %s", c.lastWord)
	}
	return builtin.Done{Message: fmt.Sprintf("%s; its answer now: %s", c.exchange, verdict.says)}, nil
}

package http

import (
	"context"
	"fmt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// rehearse reads the status once, and sends nothing else. The cluster lives, so its work cannot be done.
func (c *conversation) rehearse(ctx context.Context) (builtin.Done, error) {
	verdict, err := c.readStatus(ctx)
	switch {
	case err != nil:
		return builtin.Done{}, err
	case verdict.blocks != "":
		return builtin.Done{}, step.Block(verdict.blocks, "this answer would block the step: %s", c.lastWord)
	case verdict.isDone():
		return builtin.Done{}, step.Block(step.ReasonInvalidStep,
			"the cluster is alive, but its status already reads as done: %s; check the URL and the done states", c.lastWord)
	case c.lastAnswer.err != nil || c.lastAnswer.isTemporary():
		return builtin.Done{}, fmt.Errorf("the status cannot be read: %s", c.lastWord)
	}
	return builtin.Done{Message: fmt.Sprintf("%s; its answer now: %s", c.exchange, verdict.says)}, nil
}

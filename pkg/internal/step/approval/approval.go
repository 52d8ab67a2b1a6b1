// Package approval is the step that waits for an operator. The engine ends it, so it takes no slot in the queue.
package approval

import (
	"context"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the approval step.
var Kind = builtin.NewKind("approval", read, rehearse)

const description = `would wait for "kubectl teardown approve"`

type definition struct{ plan.Defaults }

func read(step v1alpha1.Step) plan.Definition {
	if step.Approval == nil {
		return nil
	}
	return definition{}
}

func (definition) IsApproval() bool { return true }

func (definition) Describe(plan.Variables) (string, error) { return description, nil }

// rehearse is the only work that the step has.
func rehearse(context.Context, *builtin.Session) (builtin.Done, error) {
	return builtin.Done{Message: description}, nil
}

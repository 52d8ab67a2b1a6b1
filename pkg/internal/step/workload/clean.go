package workload

import (
	"context"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// Clean removes a scope's pods, until none is left or the deadline passes.
func (e Environment) Clean(ctx context.Context, cleaning step.Cleaning) (step.Cleaned, error) {
	namespaces := []string{e.WorkNamespace}
	if cleaning.Teardown.Spec.Cluster.Shoot != nil {
		namespaces = append(namespaces, cleaning.Teardown.Spec.Holder.Namespace)
	}
	request := podrunner.CleanRequest{
		Namespaces: namespaces, Labels: cleaning.Labels(),
		StartedAt: cleaning.Saved.StartedAt.Time, Timeout: cleaning.Timeout, Progress: cleaning.Progress,
	}
	evidence := e.newEvidence()
	if cleaning.Saved.TimedOut {
		request.StartedAt, request.Timeout = time.Now(), podrunner.DefaultCleaningTimeout
	} else {
		// An attempt has kept its pods' logs. A pod that only the final cleaning finds has had none kept.
		request.Logs, request.LogsOfAll = evidence.sink(ctx), cleaning.Number == 0
	}
	result, err := e.Runner.Clean(ctx, request)
	if err != nil {
		return step.Cleaned{}, err
	}
	evidence.noteFailures(result.LogErrors)
	logs, err := evidence.keep(ctx, cleaning.Scope, cleaning.Progress)
	return step.Cleaned{Clean: result.Clean, Message: result.Message, Logs: logs}, err
}

package workload

import (
	"context"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	maxEvent              = 300
	maxTerminationMessage = 4096
)

// Close archives the logs of all the session's pods, and makes the attempt's result from the ending
// that decides it.
func (s *Session) Close(ctx context.Context, ending Ending) (v1alpha1.Result, error) {
	logs, err := s.evidence.keep(ctx, s.Scope, s.Journal.Progress)
	if err != nil {
		return v1alpha1.Result{}, err
	}
	result := v1alpha1.Result{
		Outcome: v1alpha1.Outcome(ending.Outcome), Reason: string(ending.Reason), Message: ending.Message, Permanent: ending.Permanent,
		Container: ending.Container, ExitCode: ending.ExitCode, Logs: logs,
	}
	var details v1alpha1.Details
	for _, event := range ending.Events {
		details.Events = append(details.Events, text.Line(s.evidence.Mask(event.String()), maxEvent))
	}
	// The archive is a Secret itself. The status is not, so it gets nothing that may be unmasked.
	if len(s.evidence.unmasked()) == 0 {
		s.quote(ending, &result, &details)
	}
	if details.TerminationMessage != "" || details.Events != nil || details.LastLines != nil {
		result.Details = &details
	}
	return result, nil
}

// quote adds what the pod wrote.
func (s *Session) quote(ending Ending, result *v1alpha1.Result, details *v1alpha1.Details) {
	if said := strings.TrimSpace(s.evidence.Mask(ending.TerminationMessage)); said != "" {
		details.TerminationMessage = text.Clip(text.Printable(said), maxTerminationMessage)
		result.Message += ": " + said
	}
	if ending.Outcome != podrunner.Succeeded {
		details.LastLines = s.evidence.LastLines(ending.Pod, ending.Container)
	}
}

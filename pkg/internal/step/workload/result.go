package workload

import (
	"cmp"
	"context"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	maxEvent              = 300
	maxTerminationMessage = 4096
	maxResourceName       = 200
)

// withheld stands for leftovers that may not be shown, so that they still count.
var withheld = v1alpha1.Thing{Kind: "something", ID: "that is not shown, because a Secret could not be masked"}

// Work is how an attempt's own pods ended.
type Work struct {
	// Ending decides.
	Ending
	// Others are the rest of a Job's pods. Only their images count, and what they report of resources.
	Others []Ending
	// Attachments go into the archive as they are, beside the pods' logs.
	Attachments []logarchive.Log
}

// close archives the logs of all the session's pods, and makes the attempt's result. proof is the
// verify pod's ending, if it ran.
func (s *Session) close(ctx context.Context, work Work, proof *Ending) (v1alpha1.Result, error) {
	var logs *v1alpha1.Logs
	if s.Purpose != step.ForReadiness {
		var err error
		if logs, err = s.evidence.keep(ctx, s.Scope, s.Journal.Obstacle, work.Attachments...); err != nil {
			return v1alpha1.Result{}, err
		}
	}
	result := s.describe(work.Ending)
	for _, other := range work.Others {
		details := s.describe(other).Details
		result.Details.Leftovers = append(result.Details.Leftovers, details.Leftovers...)
		result.Details.Resolved = append(result.Details.Resolved, details.Resolved...)
	}
	if proof != nil {
		result = verified(result, s.describe(*proof))
	}
	s.addOutputs(&result, work, proof)
	details := result.Details
	capResources(details)
	if len(details.Leftovers) > 0 {
		result.Message = printable.Line(result.Message, 300) + "; left over: " + phrase.List(details.Leftovers)
	}
	result.Logs, result.Inputs, result.Images = logs, s.inputs.Digest, imagesOf(work)
	return result, nil
}

// capResources has no entry stand for more that is resolved: it would resolve the one for more leftovers.
func capResources(details *v1alpha1.Details) {
	resolved := statuslist.Capped(details.Resolved)
	details.Leftovers, details.Resolved = statuslist.Capped(
		details.Leftovers,
	), resolved[:min(len(resolved), statuslist.MaxListed)]
}

// imagesOf leaves out the verify pod, which has the same template.
func imagesOf(work Work) (images []v1alpha1.Image) {
	for _, ending := range append([]Ending{work.Ending}, work.Others...) {
		for _, image := range ending.Images {
			if !slices.Contains(images, v1alpha1.Image(image)) {
				images = append(images, v1alpha1.Image(image))
			}
		}
	}
	return images
}

// verified lets the proof decide, and keeps the cleanup's error where that explains more.
func verified(claim, proof v1alpha1.Result) v1alpha1.Result {
	result, details := proof, proof.Details
	details.Resolved = slices.Concat(claim.Details.Resolved, details.Resolved)
	claimed := claim.Outcome == v1alpha1.OutcomeSucceeded
	if proof.Outcome == v1alpha1.OutcomeSucceeded {
		result.Reason, result.Message = reason.Verified, claim.Message+"; verify passed"
		if !claimed {
			result.Reason, result.Message = reason.AlreadyClean, claim.Message+"; but verify passed, so nothing was left to do"
		}
		details.TerminationMessage = cmp.Or(details.TerminationMessage, claim.Details.TerminationMessage)
		return result
	}
	if len(details.Leftovers) == 0 {
		details.Leftovers = claim.Details.Leftovers
	}
	if claimed {
		result.Message = "verify did not pass: " + proof.Message
		if proof.Reason == reason.ContainerFailed {
			result.Reason = reason.VerifyFailed
		}
		return result
	}
	claim.Message = printable.Line(claim.Message, 250) + "; verify did not pass: " + proof.Message
	claim.Details.Leftovers, claim.Details.Resolved = details.Leftovers, details.Resolved
	claim.Permanent, claim.RetryAfter = claim.Permanent || proof.Permanent, cmp.Or(claim.RetryAfter, proof.RetryAfter)
	return claim
}

// describe makes a result of one ending, with what the pod wrote masked.
func (s *Session) describe(ending Ending) v1alpha1.Result {
	said, details := parseReport(ending.TerminationMessage), &v1alpha1.Details{}
	result := v1alpha1.Result{
		Outcome: v1alpha1.Outcome(ending.Outcome), Reason: string(ending.Reason), Message: ending.Message,
		Container: ending.Container, ExitCode: ending.ExitCode, Details: details,
	}
	if ending.Outcome != podrunner.Succeeded {
		result.Permanent = ending.Permanent || said.Permanent
		if said.RetryAfter != nil {
			result.RetryAfter = &said.RetryAfter.Duration
		}
	}
	for _, event := range ending.Events {
		details.Events = append(details.Events, printable.Line(s.evidence.Mask(event.String()), maxEvent))
	}
	// The archive is a Secret itself. The status is not, so it gets nothing that may be unmasked.
	if len(s.evidence.unmasked()) > 0 {
		if len(said.Leftovers) > 0 {
			details.Leftovers = []v1alpha1.Thing{withheld}
		}
		return result
	}
	if message := s.evidence.Mask(said.Message); message != "" {
		details.TerminationMessage = printable.Clip(printable.Text(message), maxTerminationMessage)
		result.Message += ": " + message
	}
	details.Leftovers, details.Resolved = s.masked(said.Leftovers), s.resolved(said.Resolved)
	if ending.Outcome != podrunner.Succeeded {
		details.LastLines = s.evidence.LastLines(ending.Pod, ending.Container)
	}
	return result
}

func (s *Session) masked(list []v1alpha1.Thing) (masked []v1alpha1.Thing) {
	line := func(value string, limit int) string { return printable.Line(s.evidence.Mask(value), limit) }
	for _, resource := range list {
		masked = append(
			masked,
			v1alpha1.Thing{
				Kind: line(resource.Kind, 63),
				ID:   line(resource.ID, maxResourceName),
				Note: line(resource.Note, maxResourceName),
			},
		)
	}
	return masked
}

// resolved keeps a name that the status has already. A disk's may have a Secret's account ID in it, and
// would resolve nothing if that were masked.
func (s *Session) resolved(list []v1alpha1.Thing) []v1alpha1.Thing {
	masked := s.masked(list)
	for i, resource := range list {
		if slices.ContainsFunc(s.Teardown.Status.Steps,
			func(step v1alpha1.StepStatus) bool { return slices.ContainsFunc(step.Leftovers, resource.Is) }) {
			masked[i].Kind, masked[i].ID = resource.Kind, resource.ID
		}
	}
	return masked
}

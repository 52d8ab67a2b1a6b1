package workload

import (
	"errors"
	"maps"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// addOutputs gives a success the outputs of all its pods, or fails it. Of two with one key, the deciding pod's wins,
// and that of the verify pod over all others. proof may be nil.
func (s *Session) addOutputs(result *v1alpha1.Result, work Work, proof *Ending) {
	if result.Outcome != v1alpha1.OutcomeSucceeded {
		return
	}
	endings := append(slices.Clone(work.Others), work.Ending)
	if proof != nil {
		endings = append(endings, *proof)
	}
	switch outputs, err := s.outputsOf(endings); {
	case err != nil:
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeFailed, reason.OutputInvalid, err.Error()
		// The next attempt reads the Secrets anew.
		result.Permanent = !errors.Is(err, errUnmasked)
	case len(outputs) > 0:
		result.Outputs = outputs
	}
}

var errCut = errors.New("its termination message seems to be cut, so outputs may be lost; it holds 4 KiB")

var errUnmasked = errors.New("its outputs are not saved, because a Secret could not be masked")

func (s *Session) outputsOf(endings []Ending) (map[string]string, error) {
	all := map[string]string{}
	for _, ending := range endings {
		said := parseReport(ending.TerminationMessage)
		outputs, err := said.outputs()
		if said.isCut && s.OutputsAreRead {
			return nil, errCut
		} else if err != nil {
			return nil, err
		}
		maps.Copy(all, outputs)
	}
	if len(all) > 0 && len(s.evidence.unmasked()) > 0 {
		return nil, errUnmasked
	}
	if err := plan.ValidateOutputs(all, s.evidence.credentials.Mask); err != nil {
		return nil, err
	}
	return all, nil
}

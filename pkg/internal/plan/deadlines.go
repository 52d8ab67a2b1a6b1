package plan

import (
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	defaultTimeout, defaultCreationTimeout, defaultCleaningTimeout = 20 * time.Minute, 5 * time.Minute, 20 * time.Minute

	// CheckTimeout is for the final check and for a rehearsal of a built-in step, which only look.
	CheckTimeout = 2 * time.Minute

	// windDownMargin covers a request or two that get no answer, and the wait for a kubelet.
	windDownMargin = time.Minute
)

// Timeout limits an attempt.
func Timeout(step v1alpha1.Step) time.Duration { return DurationOr(step.Timeout, defaultTimeout) }

// CreationTimeout limits the time until its main container runs.
func CreationTimeout(step v1alpha1.Step) time.Duration {
	return min(DurationOr(step.CreationTimeout, defaultCreationTimeout), Timeout(step))
}

// CleaningTimeout limits the wait for its pods to go.
func CleaningTimeout(step v1alpha1.Step) time.Duration {
	return DurationOr(step.CleaningTimeout, defaultCleaningTimeout)
}

// WindDown is the longest that an attempt may need to end, once its deadline has passed or it is told to stop.
func WindDown(step v1alpha1.Step) time.Duration {
	return windDownMargin + DefinitionOf(step).TimeToStop()
}

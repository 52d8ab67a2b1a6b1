package plan

import (
	"cmp"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	defaultTimeout, defaultCreationTimeout, defaultCleaningTimeout = 20 * time.Minute, 5 * time.Minute, 20 * time.Minute

	// CheckTimeout is for the final check and for a rehearsal of a built-in step, which only look.
	CheckTimeout = 2 * time.Minute
	// DefaultOnTimeoutFor is how long an http step's onTimeout request is tried.
	DefaultOnTimeoutFor = 30 * time.Second

	// windDownMargin covers a request or two that get no answer, and the wait for a kubelet.
	windDownMargin = time.Minute
)

// Timeout limits an attempt.
func Timeout(step v1alpha1.Step) time.Duration { return cmp.Or(Duration(step.Timeout), defaultTimeout) }

// CreationTimeout limits the time until its main container runs.
func CreationTimeout(step v1alpha1.Step) time.Duration {
	return min(cmp.Or(Duration(step.CreationTimeout), defaultCreationTimeout), Timeout(step))
}

// CleaningTimeout limits the wait for its pods to go.
func CleaningTimeout(step v1alpha1.Step) time.Duration {
	return cmp.Or(Duration(step.CleaningTimeout), defaultCleaningTimeout)
}

// WindDown is the longest that an attempt may need to end, once its deadline has passed or it is told to stop.
func WindDown(step v1alpha1.Step) time.Duration {
	switch {
	case step.HTTP != nil && step.HTTP.OnTimeout != nil:
		return windDownMargin + cmp.Or(Duration(step.HTTP.OnTimeout.For), DefaultOnTimeoutFor)
	case step.Pod != nil || step.Job != nil:
		template, _ := TemplateOf(step) // one that cannot be read has the default
		grace := ptr.Deref(template.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
		return windDownMargin + time.Duration(min(grace, math.MaxInt32))*time.Second
	}
	return windDownMargin
}

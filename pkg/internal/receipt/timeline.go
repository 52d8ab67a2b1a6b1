package receipt

import (
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Timeline is the stretch of time in which a teardown has run.
type Timeline struct {
	Start, End time.Time
}

// Span is an attempt's place on a timeline, from 0 to 1.
type Span struct {
	From, To float64
	// Outcome is empty while the attempt runs.
	Outcome v1alpha1.Outcome
}

// TimelineOf runs from the first attempt to the last news or, while the teardown goes on, to now.
func TimelineOf(status v1alpha1.TeardownStatus, now time.Time) Timeline {
	var line Timeline
	for _, step := range status.Steps {
		for _, attempt := range step.Attempts {
			if line.Start.IsZero() || attempt.StartedAt.Time.Before(line.Start) {
				line.Start = attempt.StartedAt.Time
			}
			line.extend(attempt.StartedAt.Time)
			if attempt.Result != nil {
				line.extend(attempt.Result.FinishedAt.Time)
			}
		}
	}
	switch {
	case line.Start.IsZero():
	case status.FinishedAt != nil:
		line.extend(status.FinishedAt.Time)
	default:
		line.extend(now)
	}
	return line
}

func (t *Timeline) extend(to time.Time) {
	if to.After(t.End) {
		t.End = to
	}
}

// Length is rounded for people.
func (t Timeline) Length() time.Duration { return rounded(t.End.Sub(t.Start)) }

// Span places an attempt.
func (t Timeline) Span(attempt v1alpha1.Attempt) Span {
	at := func(moment time.Time) float64 {
		return min(max(float64(moment.Sub(t.Start))/float64(max(t.End.Sub(t.Start), 1)), 0), 1)
	}
	if attempt.Result == nil {
		return Span{From: at(attempt.StartedAt.Time), To: 1}
	}
	return Span{From: at(attempt.StartedAt.Time), To: at(attempt.Result.FinishedAt.Time), Outcome: attempt.Result.Outcome}
}

// Took is how long an attempt with a result ran, rounded for people.
func Took(attempt v1alpha1.Attempt) time.Duration {
	return rounded(attempt.Result.FinishedAt.Sub(attempt.StartedAt.Time))
}

func rounded(length time.Duration) time.Duration {
	if length >= time.Minute {
		return length.Round(time.Second)
	}
	return length.Round(100 * time.Millisecond)
}

// Stamp is how receipts give a time.
func Stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

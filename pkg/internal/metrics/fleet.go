package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

var (
	causeLabels = []string{"policy", "step", "reason"}

	teardownsDesc  = prometheus.NewDesc("teardown_teardowns", "Teardowns that exist, by phase.", []string{"phase"}, nil)
	blockedDesc    = prometheus.NewDesc("teardown_blocked", "Teardowns that are blocked, by cause.", causeLabels, nil)
	blockedAgeDesc = prometheus.NewDesc("teardown_blocked_age_seconds", "How long the oldest of them has been blocked.",
		causeLabels, nil)
	notReadyDesc = prometheus.NewDesc("teardown_not_ready", "Living clusters whose teardown would fail, by reason.",
		[]string{"reason"}, nil)
	queuedDesc = prometheus.NewDesc("teardown_steps_queued", "Steps that wait for a slot.", nil, nil)
)

// fleet counts the cached Teardowns at each scrape, so every replica has the same gauges.
type fleet struct{ cache client.Reader }

func (fleet) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{teardownsDesc, blockedDesc, blockedAgeDesc, notReadyDesc, queuedDesc} {
		descriptions <- description
	}
}

// Collect gives nothing until the cache is filled: zeros would read as a healthy fleet.
func (f fleet) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var list v1alpha1.TeardownList
	if f.cache.List(ctx, &list, client.UnsafeDisableDeepCopy) != nil {
		return
	}
	gauge := func(description *prometheus.Desc, value float64, labels ...string) {
		samples <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
	}
	counted := count(list.Items)
	for _, phase := range []v1alpha1.Phase{
		v1alpha1.PhaseArmed, v1alpha1.PhaseRunning, v1alpha1.PhaseBlocked,
		v1alpha1.PhaseSucceeded, v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned,
	} {
		gauge(teardownsDesc, counted.phases[phase], string(phase))
	}
	for cause, number := range counted.blocked {
		gauge(blockedDesc, number, cause.Step.Policy, cause.Step.Name, cause.Reason)
		gauge(blockedAgeDesc, counted.oldest[cause].Seconds(), cause.Step.Policy, cause.Step.Name, cause.Reason)
	}
	for reason, number := range counted.notReady {
		gauge(notReadyDesc, number, reason)
	}
	gauge(queuedDesc, counted.queued)
}

type totals struct {
	phases   map[v1alpha1.Phase]float64
	blocked  map[engine.Blocker]float64
	oldest   map[engine.Blocker]time.Duration
	notReady map[string]float64
	queued   float64
}

func count(teardowns []v1alpha1.Teardown) totals {
	c := totals{
		phases:   map[v1alpha1.Phase]float64{},
		blocked:  map[engine.Blocker]float64{},
		oldest:   map[engine.Blocker]time.Duration{},
		notReady: map[string]float64{},
	}
	for i := range teardowns {
		status := teardowns[i].Status
		c.phases[status.Phase]++
		if status.Blocked() {
			cause, since := engine.BlockerOf(status), meta.FindStatusCondition(status.Conditions,
				v1alpha1.ConditionBlocked).LastTransitionTime
			c.blocked[cause], c.oldest[cause] = c.blocked[cause]+1, max(c.oldest[cause], time.Since(since.Time))
		}
		if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil &&
			ready.Status == metav1.ConditionFalse {
			c.notReady[ready.Reason]++
		}
		for _, step := range status.Steps {
			if step.Phase == v1alpha1.StepQueued {
				c.queued++
			}
		}
	}
	return c
}

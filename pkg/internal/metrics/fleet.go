package metrics

import (
	"context"
	"slices"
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
	endPhases   = []v1alpha1.Phase{v1alpha1.PhaseSucceeded, v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned}

	teardownsDesc  = prometheus.NewDesc("teardown_teardowns", "Teardowns that exist, by phase.", []string{"phase"}, nil)
	blockedDesc    = prometheus.NewDesc("teardown_blocked", "Teardowns that are blocked, by cause.", causeLabels, nil)
	blockedAgeDesc = prometheus.NewDesc(
		"teardown_blocked_age_seconds",
		"How long the oldest blocked teardown has been blocked.",
		causeLabels,
		nil,
	)
	notReadyDesc = prometheus.NewDesc("teardown_not_ready", "Living clusters whose teardown would fail, by reason.",
		[]string{"reason"}, nil)
	queuedDesc = prometheus.NewDesc(
		"teardown_steps_queued",
		"Steps that wait because maxConcurrent has been reached.",
		nil,
		nil,
	)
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

	var queued float64
	phases, notReady := map[v1alpha1.Phase]float64{}, map[string]float64{}
	// blockedFor has the seconds for which each blocked Teardown has been so.
	blockedFor := map[engine.Blocker][]float64{}
	for _, teardown := range list.Items {
		status := teardown.Status
		phases[status.Phase]++
		if status.Blocked() {
			cause := engine.BlockerOf(status)
			since := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBlocked).LastTransitionTime
			blockedFor[cause] = append(blockedFor[cause], max(0, time.Since(since.Time).Seconds()))
		}
		ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		if ready != nil && ready.Status == metav1.ConditionFalse {
			notReady[ready.Reason]++
		}
		for _, step := range status.Steps {
			if step.Phase == v1alpha1.StepQueued {
				queued++
			}
		}
	}

	for _, phase := range append(endPhases, v1alpha1.PhaseArmed, v1alpha1.PhaseRunning, v1alpha1.PhaseBlocked) {
		gauge(teardownsDesc, phases[phase], string(phase))
	}
	for cause, seconds := range blockedFor {
		labels := []string{cause.Step.Policy, cause.Step.Name, cause.Reason}
		gauge(blockedDesc, float64(len(seconds)), labels...)
		gauge(blockedAgeDesc, slices.Max(seconds), labels...)
	}
	for reason, number := range notReady {
		gauge(notReadyDesc, number, reason)
	}
	gauge(queuedDesc, queued)
}

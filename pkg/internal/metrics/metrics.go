// Package metrics counts teardowns, and how they end. No label names a cluster.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Metrics is a prometheus.Collector. It is safe for concurrent use.
type Metrics struct {
	prometheus.Collector

	ended, steps, leftovers, staleLoadBalancers, failures *prometheus.CounterVec
	durations                                             *prometheus.HistogramVec

	notifications, notificationFailures *prometheus.CounterVec
	pendingNotifications                *prometheus.GaugeVec
}

// Receiver has the metrics of one receiver of notifications.
type Receiver struct {
	Sent, Failures prometheus.Counter
	Pending        prometheus.Gauge
}

// Receiver makes them appear, as zeros.
func (m *Metrics) Receiver(name string) Receiver {
	return Receiver{
		Sent: m.notifications.WithLabelValues(name), Failures: m.notificationFailures.WithLabelValues(name),
		Pending: m.pendingNotifications.WithLabelValues(name),
	}
}

// New reads the gauges from the cache.
func New(cache client.Reader) *Metrics {
	all := prometheus.NewRegistry()
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		vector := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: "teardown", Name: name, Help: help}, labels)
		all.MustRegister(vector)
		return vector
	}
	m := &Metrics{
		Collector: all,
		ended:     counter("ended_total", "Teardowns that have ended, by phase.", "phase"),
		steps: counter("steps_ended_total", "Steps of teardowns that have ended, by the step's phase.",
			"policy", "step", "phase"),
		leftovers: counter("leftovers_total", "Things that were reported as left over when a teardown ended.",
			"policy", "step"),
		staleLoadBalancers: counter("stale_load_balancers_total", "Load balancers whose removal was not confirmed in time.",
			"policy", "step"),
		failures: counter("attempt_failures_total", "Attempts that did not succeed, by reason.", causeLabels...),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: "teardown",
			Name:      "attempt_duration_seconds",
			Help:      "How long attempts took, by outcome.",
			Buckets:   prometheus.ExponentialBuckets(1, 3, 9),
		}, []string{"policy", "step", "outcome"}),
		notifications: counter("notifications_sent_total", "Requests that a receiver has accepted.", "receiver"),
		notificationFailures: counter(
			"notification_failures_total",
			"Times that a receiver could not be notified.",
			"receiver",
		),
		pendingNotifications: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Namespace: "teardown",
			Name:      "notifications_pending",
			Help:      "Events that a receiver has yet to be told of.",
		}, []string{"receiver"}),
	}
	all.MustRegister(m.durations, m.pendingNotifications, fleet{cache})

	// A series that first appears as 1 shows no increase.
	for _, phase := range endPhases {
		m.ended.WithLabelValues(string(phase))
	}
	return m
}

// AttemptEnded counts an attempt that has just got its result.
func (m *Metrics) AttemptEnded(id plan.StepID, attempt v1alpha1.Attempt) {
	result := attempt.Result
	m.durations.WithLabelValues(id.Policy, id.Name, string(result.Outcome)).
		Observe(result.FinishedAt.Sub(attempt.StartedAt.Time).Seconds())
	if result.Outcome != v1alpha1.OutcomeSucceeded {
		m.failures.WithLabelValues(id.Policy, id.Name, result.Reason).Inc()
	}
}

// StepChanged counts the load balancers that a step has just stopped waiting for.
func (m *Metrics) StepChanged(before, after v1alpha1.StepStatus) {
	had, _ := countStale(before.Record)
	if has, hasLoadBalancers := countStale(after.Record); hasLoadBalancers {
		m.staleLoadBalancers.WithLabelValues(after.Policy, after.Name).Add(float64(max(0, has-had)))
	}
}

func countStale(record *v1alpha1.Record) (stale int, hasLoadBalancers bool) {
	for _, resource := range ptr.Deref(record, v1alpha1.Record{}).Assets {
		hasLoadBalancers = hasLoadBalancers || resource.Kind == v1alpha1.AssetLoadBalancer
		if resource.State == v1alpha1.AssetUnconfirmed {
			stale++
		}
	}
	return stale, hasLoadBalancers
}

// Ended counts a teardown that has just ended.
func (m *Metrics) Ended(status v1alpha1.TeardownStatus) {
	m.ended.WithLabelValues(string(status.Phase)).Inc()
	for _, step := range status.Steps {
		phase := step.Phase
		if !phase.Ended() {
			phase = v1alpha1.StepAbandoned
		}
		m.steps.WithLabelValues(step.Policy, step.Name, string(phase)).Inc()
		m.leftovers.WithLabelValues(step.Policy, step.Name).Add(float64(len(step.Leftovers)))
	}
}

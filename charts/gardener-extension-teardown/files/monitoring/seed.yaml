# The seed's Prometheus records these, and the aggregate Prometheus federates them.
records:
- record: seed:teardown_blocked:max
  expr: max by (policy, step, reason) (teardown_blocked)
- record: seed:teardown_blocked_age_seconds:max
  expr: max by (policy, step, reason) (teardown_blocked_age_seconds)
- record: seed:teardown_ended:increase1h
  expr: sum by (phase) (increase(teardown_ended_total[1h]))
- record: seed:teardown_not_ready:max
  expr: max by (reason) (teardown_not_ready)
- record: seed:teardown_steps_queued:max
  expr: max(teardown_steps_queued)
# This one is never absent. Gardener takes a scrape without samples for a fault of the aggregate Prometheus.
- record: seed:teardown_controllers:count
  expr: count(teardown_steps_queued) or vector(0)
# The expressions of the alerts in alerts.yaml, for the aggregate Prometheus. They drop the labels of the federation.
alerts:
  TeardownBlocked: max by (policy, step, reason) (seed:teardown_blocked:max and seed:teardown_blocked_age_seconds:max > 900)
  TeardownNotClean: max by (phase) (seed:teardown_ended:increase1h{phase!="Succeeded"}) > 0
  TeardownNotReady: max by (reason) (seed:teardown_not_ready:max) > 0
  TeardownQueueStuck: max(seed:teardown_steps_queued:max) > 0
  TeardownControllerDown: absent(seed:teardown_controllers:count > 0)

# Every replica has the same gauges, so they are joined with max. No alert is for one cluster.
groups:
- name: teardown
  rules:
  # A teardown has been blocked for more than 15 minutes.
  - alert: TeardownBlocked
    # The age goes on when a step fails for one reason and then for another, which "for" would not.
    expr: max by (policy, step, reason) (teardown_blocked) and max by (policy, step, reason) (teardown_blocked_age_seconds) > 900
    labels: {severity: warning}
    annotations:
      summary: '{{ $value }} cluster deletions are blocked: {{ with $labels.step }}{{ $labels.policy }}/{{ . }} {{ end }}{{ $labels.reason }}'
      runbook_url: RUNBOOK#why-is-it-blocked
  # A teardown ended `Incomplete` or `Abandoned` in the last hour.
  - alert: TeardownNotClean
    expr: sum by (phase) (increase(teardown_ended_total{phase!="Succeeded"}[1h])) > 0
    labels: {severity: warning}
    annotations:
      summary: 'In the last hour, clusters were released {{ $labels.phase }}, and may have left things behind'
      runbook_url: RUNBOOK#what-was-left-behind
  # For 3 hours, there have been living clusters whose teardown would fail.
  - alert: TeardownNotReady
    expr: max by (reason) (teardown_not_ready) > 0
    for: 3h
    labels: {severity: info}
    annotations:
      summary: '{{ $value }} living clusters could not be torn down today: {{ $labels.reason }}'
      runbook_url: RUNBOOK#which-clusters-could-not-be-deleted-today
  # For 2 hours, there have been queued steps.
  - alert: TeardownQueueStuck
    expr: max(teardown_steps_queued) > 0
    for: 2h
    labels: {severity: warning}
    annotations:
      summary: 'Steps have been waiting for a slot for two hours; now {{ $value }} are'
      runbook_url: RUNBOOK#why-are-steps-queued
  # Prometheus has had no metrics from the controller for 15 minutes.
  - alert: TeardownControllerDown
    expr: absent(teardown_steps_queued)
    for: 15m
    labels: {severity: critical}
    annotations:
      summary: The teardown controller is not scraped, and without it no held cluster can be deleted
      runbook_url: RUNBOOK#what-if-the-controller-is-down

rule_files: [rules.yaml]
tests:
- name: thirty clusters with one cause, as two replicas see them, make one alert
  interval: 1m
  input_series:
  - {series: 'teardown_blocked{pod="a",policy="dns",step="records",reason="ContainerFailed"}', values: 30x30}
  - {series: 'teardown_blocked{pod="b",policy="dns",step="records",reason="ContainerFailed"}', values: 30x30}
  - {series: 'teardown_blocked_age_seconds{pod="a",policy="dns",step="records",reason="ContainerFailed"}', values: 0+60x30}
  alert_rule_test:
  - {eval_time: 10m, alertname: TeardownBlocked, exp_alerts: []}
  - eval_time: 20m
    alertname: TeardownBlocked
    exp_alerts:
    - exp_labels: {severity: warning, policy: dns, step: records, reason: ContainerFailed}
      exp_annotations: {summary: '30 cluster deletions are blocked: dns/records ContainerFailed', runbook_url: 'docs/operations.md#why-is-it-blocked'}
- name: only an end that is not clean alerts, and only for an hour
  interval: 1m
  input_series:
  - {series: 'teardown_ended_total{phase="Succeeded"}', values: 0+1x120}
  - {series: 'teardown_ended_total{phase="Incomplete"}', values: 0x10 1x110}
  alert_rule_test:
  - {eval_time: 90m, alertname: TeardownNotClean, exp_alerts: []}
  - eval_time: 20m
    alertname: TeardownNotClean
    exp_alerts:
    - exp_labels: {severity: warning, phase: Incomplete}
      exp_annotations: {summary: 'In the last hour, clusters were released Incomplete, and may have left things behind', runbook_url: 'docs/operations.md#what-was-left-behind'}
- name: faults that last, and a controller that goes
  interval: 1m
  input_series:
  - {series: 'teardown_not_ready{reason="InputMissing"}', values: 2x200}
  - {series: teardown_steps_queued, values: 5x200}
  alert_rule_test:
  - {eval_time: 1h, alertname: TeardownQueueStuck, exp_alerts: []}
  - {eval_time: 1h, alertname: TeardownControllerDown, exp_alerts: []}
  - eval_time: 190m
    alertname: TeardownNotReady
    exp_alerts:
    - exp_labels: {severity: info, reason: InputMissing}
      exp_annotations: {summary: '2 living clusters could not be torn down today: InputMissing', runbook_url: 'docs/operations.md#which-clusters-could-not-be-deleted-today'}
  - eval_time: 190m
    alertname: TeardownQueueStuck
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations: {summary: Steps have been waiting for a slot for two hours; now 5 are, runbook_url: 'docs/operations.md#why-are-steps-queued'}
  - eval_time: 4h
    alertname: TeardownControllerDown
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations: {summary: 'The teardown controller is not scraped, and without it no held cluster can be deleted', runbook_url: 'docs/operations.md#what-if-the-controller-is-down'}

{{- /* The seed's Prometheus scrapes extensions, but only the aggregate Prometheus sends alerts. */ -}}
{{- define "teardown.seedMonitoring" }}
---
apiVersion: monitoring.coreos.com/v1
kind: {{ .kind }}
metadata:
  name: {{ .prometheus }}-{{ include "teardown.name" .root }}
  namespace: garden
  labels: {{- include "teardown.labels" .root | nindent 4 }}
    prometheus: {{ .prometheus }}
{{- end }}

{{- if and (include "teardown.seed" .) .Values.monitoring.alerts.enabled }}
{{- $seed := .Files.Get "files/monitoring/seed.yaml" | fromYaml }}

{{- /* In a namespace of gardenlet's, Gardener's own PodMonitor finds the pods by their annotations. */}}
{{- if not (hasPrefix "extension-" .Release.Namespace) }}
{{- include "teardown.seedMonitoring" (dict "root" . "kind" "ServiceMonitor" "prometheus" "seed") }}
spec:
  namespaceSelector: {matchNames: [{{ quote .Release.Namespace }}]}
  selector:
    matchLabels: {{- include "teardown.selector" . | nindent 6 }}
  endpoints:
  - port: metrics
{{- end }}

{{- include "teardown.seedMonitoring" (dict "root" . "kind" "PrometheusRule" "prometheus" "seed") }}
spec:
  groups:
  - name: teardown
    rules: {{- toYaml $seed.records | nindent 4 }}

{{- /* By itself, the aggregate Prometheus federates such records only from the cache Prometheus. */}}
{{- include "teardown.seedMonitoring" (dict "root" . "kind" "ServiceMonitor" "prometheus" "aggregate") }}
spec:
  selector:
    matchLabels: {app: prometheus, role: monitoring, name: seed}
  endpoints:
  - port: web
    path: /federate
    honorLabels: true
    honorTimestamps: false
    params:
      match[]: ['{__name__=~"seed:teardown_.+:.+"}']

{{- $rules := include "teardown.alerts" . | fromYaml }}
{{- range (first $rules.groups).rules }}
{{- $_ := set . "expr" (required (printf "files/monitoring/seed.yaml lacks %s" .alert) (get $seed.alerts .alert)) }}
{{- /* The seed's Alertmanager groups alerts by service, and drops those without a visibility. */}}
{{- $_ := merge .labels (dict "service" "teardown" "type" "seed" "visibility" "operator") }}
{{- end }}
{{- include "teardown.seedMonitoring" (dict "root" . "kind" "PrometheusRule" "prometheus" "aggregate") }}
spec: {{- toYaml $rules | nindent 2 }}
{{- end }}

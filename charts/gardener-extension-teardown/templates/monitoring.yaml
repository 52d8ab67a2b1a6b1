{{- define "teardown.alerts" }}
{{- $rules := .Files.Get "files/monitoring/alerts.yaml" | fromYaml }}
{{- range (first $rules.groups).rules }}
{{- $_ := set .annotations "runbook_url" (replace "RUNBOOK" $.Values.monitoring.alerts.runbookURL .annotations.runbook_url) }}
{{- end }}
{{- toYaml $rules }}
{{- end }}

{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "teardown.name" $ }}
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels: {{- merge (include "teardown.labels" $ | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
spec: {{- include "teardown.alerts" $ | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "teardown.name" $ }}-dashboard
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels: {{- merge (include "teardown.labels" $ | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
data:
  teardown.json: {{ $.Files.Get "files/monitoring/dashboard.json" | quote }}
{{- end }}
{{- end }}

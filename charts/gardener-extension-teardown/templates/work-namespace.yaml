{{- if .Values.workNamespace.create }}
{{- if eq .Values.workNamespace.name .Release.Namespace }}
{{- fail "workNamespace.name: must differ from the release's namespace, which may be deleted with it" }}
{{- end }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote .Values.workNamespace.name }}
  labels:
    {{- include "teardown.labels" . | nindent 4 }}
    {{- with .Values.workNamespace.podSecurity }}
    pod-security.kubernetes.io/enforce: {{ . }}
    {{- end }}
  annotations: {{- include "teardown.keep" . | nindent 4 }}
{{- end }}

# The controller makes the policies from this, so one that is refused cannot fail the release.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
data:
  policies.json: {{ .Values.policies | default dict | toJson | quote }}
  {{- with .Values.imageVectorOverwrite }}
  images.yaml: {{ quote . }}
  {{- end }}

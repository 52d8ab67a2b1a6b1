# The controller makes the policies from this, so one that is refused cannot fail the release.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
data:
  policies.json: {{ include "teardown.policies" . | quote }}
  {{- with .Values.imageVectorOverwrite }}
  images.yaml: {{ quote . }}
  {{- end }}

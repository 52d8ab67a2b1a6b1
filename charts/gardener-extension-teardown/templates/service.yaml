apiVersion: v1
kind: Service
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
  {{- if include "teardown.seed" . }}
  annotations:
    networking.resources.gardener.cloud/from-all-seed-scrape-targets-allowed-ports: '[{"port":8080,"protocol":"TCP"}]'
    networking.resources.gardener.cloud/namespace-selectors: '[{"matchLabels":{"kubernetes.io/metadata.name":"garden"}}]'
    networking.resources.gardener.cloud/pod-label-selector-namespace-alias: extensions
  {{- end }}
spec:
  selector: {{- include "teardown.selector" . | nindent 4 }}
  ports:
  - {name: metrics, port: 8080, targetPort: 8080}
  {{- if .Values.triggers.clusterAPI.enabled }}
  - {name: hook, port: 9443, targetPort: 9443}
  {{- end }}

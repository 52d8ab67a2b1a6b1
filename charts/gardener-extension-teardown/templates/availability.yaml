# One replica may always go: its successor adopts the running pods.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "teardown.selector" . | nindent 6 }}
{{- if include "teardown.auto" (list .Values.vpa.enabled (include "teardown.seed" .)) }}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
  # As for the Deployment: a fault here must not stop gardenlet's work on Shoots.
  annotations: {resources.gardener.cloud/skip-health-check: "true"}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "teardown.name" . }}}
  updatePolicy: {updateMode: {{ quote .Values.vpa.updateMode }}}
  resourcePolicy:
    containerPolicies:
    - containerName: controller
      controlledValues: RequestsOnly
      minAllowed: {memory: 64Mi}
{{- end }}

# For people who only look. The chart binds it to nobody.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "teardown.name" . }}-view
  labels: {{- include "teardown.labels" . | nindent 4 }}
rules:
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns, teardownpolicies, teardownreceipts, teardownkeys]
  verbs: [get, list, watch]
# For "kubectl teardown status" to notice that the controller is down.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "teardown.name" . }}-leader-election]
  verbs: [list]

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "teardown.name" . }}-view
  labels: {{- include "teardown.labels" . | nindent 4 }}
## For people who only look
# The chart creates the ClusterRole `gardener-extension-teardown-view`, and binds it to nobody. The controller does not use it.
rules:
# To read the Teardowns, policies, signed receipts and public keys of all clusters.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns, teardownpolicies, teardownreceipts, teardownkeys]
  verbs: [get, list, watch]
# For `kubectl teardown status` to notice that the controller is down.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "teardown.name" . }}-leader-election]
  verbs: [list]

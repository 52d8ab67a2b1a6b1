{{- define "garden" -}}
{{ if .ArchiveNamespace -}}
{{ .ReceiptCRDs -}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ printf "%q" .ArchiveNamespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gardener-extension-teardown-publish
  labels: {authorization.gardener.cloud/custom-extensions-permissions: "true"}
  annotations:
    authorization.gardener.cloud/extensions-serviceaccount-selector: '{"matchLabels":{"teardown.extensions.gardener.cloud/publisher":"true"}}'
## In the garden, for each seed
# gardener-controller-manager binds these rules to each seed's ServiceAccount `teardown-receipts`. An admission policy limits
# a seed to its own receipts and keys.
rules:
# To publish receipts, and to remove old ones. A seed cannot change a receipt.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [create, list, delete]
# To publish the seed's public key.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownkeys]
  verbs: [create]
---
# RBAC cannot tell one seed's objects from another's.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gardener-extension-teardown-publish
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [teardown.extensions.gardener.cloud]
      apiVersions: ["*"]
      operations: [CREATE, DELETE]
      resources: [teardownreceipts, teardownkeys]
  matchConditions:
  - {name: from-a-seed, expression: "request.userInfo.username.startsWith('system:serviceaccount:seed-')"}
  variables:
  - {name: seed, expression: "request.userInfo.username.split(':')[2].substring(size('seed-'))"}
  - {name: target, expression: "request.operation == 'DELETE' ? oldObject : object"}
  validations:
  - message: a seed may publish and remove only its own receipts and keys
    expression: >-
      variables.target.metadata.?labels['teardown.extensions.gardener.cloud/seed'].orValue('') == variables.seed &&
      (request.resource.resource != 'teardownkeys' || variables.target.spec.?seed.orValue('') == variables.seed)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gardener-extension-teardown-publish
spec:
  policyName: gardener-extension-teardown-publish
  validationActions: [Deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gardener-extension-teardown-read-receipts
  labels:
    rbac.gardener.cloud/aggregate-to-project-member: "true"
    rbac.gardener.cloud/aggregate-to-project-viewer: "true"
## In the garden, for people
rules:
# A project's members and viewers can read the receipts in their project.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gardener-extension-teardown-read-keys
rules:
# Every user who is logged in can read the public keys.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownkeys]
  verbs: [get, list]
---
# The keys are public.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gardener-extension-teardown-read-keys
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gardener-extension-teardown-read-keys}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
{{ end -}}
{{- end -}}

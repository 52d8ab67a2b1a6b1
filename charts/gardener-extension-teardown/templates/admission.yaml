# Starting a Teardown destroys things, and ending one releases a cluster. The right to edit Teardowns
# allows neither. The API server checks this itself, so nothing can be down.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "teardown.name" . }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [teardown.extensions.gardener.cloud]
      apiVersions: ["*"]
      resources: [teardowns, teardowns/status]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: not-the-controller
    expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "teardown.name" . }}'
  variables:
  - name: permission
    expression: authorizer.group('teardown.extensions.gardener.cloud').resource('teardowns').name(object.metadata.name)
  - name: finalizer
    expression: "'teardown.extensions.gardener.cloud/teardown'"
  validations:
  - expression: oldObject != null
    message: only the controller creates Teardowns
    reason: Forbidden
  - expression: oldObject == null || object.?status == oldObject.?status
    message: only the controller writes a Teardown's status
    reason: Forbidden
  - expression: oldObject == null || object.spec == oldObject.spec
    message: only the controller writes a Teardown's spec
    reason: Forbidden
  - expression: >-
      oldObject == null || !(variables.finalizer in oldObject.metadata.?finalizers.orValue([])) ||
      variables.finalizer in object.metadata.?finalizers.orValue([]) || variables.permission.check('release').allowed()
    message: removing a Teardown's finalizer needs the verb "release" on teardowns
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "teardown.name" . }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  policyName: {{ include "teardown.name" . }}
  validationActions: [Deny]

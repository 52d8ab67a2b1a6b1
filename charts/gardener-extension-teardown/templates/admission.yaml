# Starting a Teardown destroys things, and ending one releases a cluster. The right to edit Teardowns
# allows neither: each takes an override, with a permission of its own.
# The API server checks this itself, so nothing can be down. It outlives the release, as the Teardowns do.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "teardown.name" . }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
  annotations: {{- include "teardown.keep" $ | nindent 4 }}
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
  - name: rehearse
    expression: "'teardown.extensions.gardener.cloud/rehearse'"
  - name: before
    expression: "oldObject == null ? [] : oldObject.spec.?overrides.orValue([])"
  - name: after
    expression: object.spec.?overrides.orValue([])
  - name: adding
    expression: size(variables.after) > size(variables.before)
  - name: added
    expression: variables.after[size(variables.after) - 1]
  - name: started
    expression: has(object.spec.deletionConfirmedAt) || has(object.spec.abandon) || object.?status.startedAt.hasValue()
  validations:
  - expression: oldObject != null
    message: only the controller creates Teardowns
    reason: Forbidden
  - expression: oldObject == null || object.?status == oldObject.?status
    message: only the controller writes a Teardown's status
    reason: Forbidden
  - expression: >-
      oldObject == null ||
      object.spec.all(field, field == 'overrides' || field in oldObject.spec && object.spec[field] == oldObject.spec[field]) &&
      oldObject.spec.all(field, field == 'overrides' || field in object.spec)
    message: only the controller writes a Teardown's spec, apart from spec.overrides
    reason: Forbidden
  - expression: "variables.after == (variables.adding ? variables.before + [variables.added] : variables.before)"
    message: spec.overrides is a record; add one entry at a time to its end, and change nothing in it
    reason: Forbidden
  - expression: "!variables.adding || variables.added.by == request.userInfo.username"
    messageExpression: "'an override\\'s \"by\" has to be the caller, ' + request.userInfo.username"
    reason: Forbidden
  - expression: "!variables.adding || variables.added.action == 'Retry' || variables.permission.check(variables.added.action.lowerAscii()).allowed()"
    messageExpression: "'this override needs the verb \"' + variables.added.action.lowerAscii() + '\" on teardowns'"
    reason: Forbidden
  # The steps that an approval holds run once it is skipped.
  - expression: >-
      !variables.adding || variables.added.action != 'Skip' ||
      !object.?status.steps.orValue([]).exists(step, (step.?approval.orValue(false) || step.?awaitsApproval.orValue(false)) &&
      step.policy + '/' + step.name == variables.added.?step.orValue('')) ||
      variables.permission.check('approve').allowed()
    message: this override needs the verb "approve" on teardowns too, because it skips an approval
    reason: Forbidden
  # The deletion that an approval holds goes on once the cluster is released.
  - expression: >-
      !variables.adding || variables.added.action != 'Release' ||
      !object.?status.steps.orValue([]).exists(step, step.?awaitsApproval.orValue(false)) ||
      variables.permission.check('approve').allowed()
    message: this override needs the verb "approve" on teardowns too, because the teardown waits for approval
    reason: Forbidden
  - expression: "!variables.adding || variables.started || has(object.spec.doubt)"
    message: the cluster is alive, so there is nothing to override
    reason: Forbidden
  - expression: "!variables.adding || variables.added.action in ['Rerun', 'Resolve'] || !object.?status.finishedAt.hasValue()"
    message: the teardown has ended, so there is nothing to override
    reason: Forbidden
  - expression: "!variables.adding || !(variables.added.action in ['Rerun', 'Resolve']) || object.?status.finishedAt.hasValue()"
    message: the teardown has not ended, so there is nothing to rerun or to resolve
    reason: Forbidden
  # Retries need no permission of their own, so they must not use up the room for a way out.
  - expression: "!variables.adding || variables.added.action != 'Retry' || size(variables.before) < 100"
    message: a Teardown takes no more retries after 100 overrides; its steps are still retried by themselves
    reason: Forbidden
  # A rehearsal runs pods with a living cluster's credentials, and lists what is in it.
  - expression: >-
      oldObject == null ||
      object.metadata.?annotations[?variables.rehearse].orValue('') == oldObject.metadata.?annotations[?variables.rehearse].orValue('') ||
      variables.permission.check('rehearse').allowed()
    message: a plan or a rehearsal needs the verb "rehearse" on teardowns
    reason: Forbidden
  - expression: >-
      oldObject == null || !(variables.finalizer in oldObject.metadata.?finalizers.orValue([])) ||
      variables.finalizer in object.metadata.?finalizers.orValue([]) || variables.permission.check('release').allowed()
    message: removing a Teardown's finalizer needs the verb "release" on teardowns
    reason: Forbidden
  - expression: >-
      oldObject == null || !('foregroundDeletion' in object.metadata.?finalizers.orValue([])) ||
      'foregroundDeletion' in oldObject.metadata.?finalizers.orValue([])
    message: the finalizer foregroundDeletion would delete the teardown's pods, logs and saved inputs
    reason: Forbidden
---
# The garbage collector does not wait for other finalizers before it deletes in the foreground.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "teardown.name" . }}-delete
  labels: {{- include "teardown.labels" . | nindent 4 }}
  annotations: {{- include "teardown.keep" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [teardown.extensions.gardener.cloud]
      apiVersions: ["*"]
      resources: [teardowns]
      operations: [DELETE]
  validations:
  - expression: >-
      !('teardown.extensions.gardener.cloud/teardown' in oldObject.metadata.?finalizers.orValue([])) ||
      request.?options.?propagationPolicy.orValue('') != 'Foreground'
    message: deleting a running Teardown in the foreground would delete its pods, logs and saved inputs
    reason: Forbidden
{{- range list "" "-delete" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "teardown.name" $ }}{{ . }}
  labels: {{- include "teardown.labels" $ | nindent 4 }}
  annotations: {{- include "teardown.keep" $ | nindent 4 }}
spec:
  policyName: {{ include "teardown.name" $ }}{{ . }}
  validationActions: [Deny]
{{- end }}

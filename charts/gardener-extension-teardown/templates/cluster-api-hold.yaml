{{- $settings := .Values.triggers.clusterAPI }}
{{- if and $settings.enabled $settings.holdWithoutTopology }}
{{- $name := printf "%s-cluster-api" (include "teardown.name" .) }}
# Cluster API calls no hook for a Cluster without a topology. This refuses the deletes with which it takes such a
# Cluster apart, until the controller's first finalizer is gone. It goes with the release, so it never holds alone.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: cluster.x-k8s.io/{{ $settings.version }}, kind: Cluster}
  matchConstraints:
    # Cluster API labels an object before it deletes it. While the API server cannot list Clusters, it refuses
    # every delete that matches here, whoever sends it.
    objectSelector:
      matchExpressions:
      - {key: cluster.x-k8s.io/cluster-name, operator: Exists}
    # A provider's kinds can be in any group.
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [DELETE], scope: Namespaced}
    excludeResourceRules:
    - {apiGroups: ["", apps, batch], apiVersions: ["*"], resources: ["*"], operations: [DELETE]}
  matchConditions:
  - name: cluster-api
    expression: >-
      request.userInfo.username.startsWith('system:serviceaccount:') &&
      request.userInfo.username.endsWith(':{{ $settings.serviceAccountName | default "capi-manager" }}')
  - name: owned-by-this-cluster
    expression: oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.uid == params.metadata.uid)
  variables:
  - name: spec
    expression: params.?spec.orValue({})
  # This does not ask for the deletionTimestamp, which Cluster API can see before the API server's cache does.
  # With a topology, Cluster API also deletes MachineDeployments of living clusters.
  - name: held
    expression: >-
      'teardown.extensions.gardener.cloud/teardown' in params.metadata.?finalizers.orValue([]) &&
      !('runtime.cluster.x-k8s.io/ok-to-delete' in params.metadata.?annotations.orValue({})) &&
      size(variables.spec.?topology.orValue({})) == 0
  - name: referenced
    expression: >-
      ['controlPlaneRef', 'infrastructureRef'].exists(ref, ref in variables.spec &&
        variables.spec[ref].?kind.orValue('') == request.kind.kind &&
        variables.spec[ref].?name.orValue('') == oldObject.metadata.name)
  - name: machines
    expression: >-
      request.kind.group == 'cluster.x-k8s.io' &&
      request.kind.kind in ['MachineDeployment', 'MachinePool', 'MachineSet', 'Machine']
  # An adopted Machine or MachineSet keeps the Cluster as an owner, and has to go in scaling and rollouts too.
  - name: scaled
    expression: >-
      !has(params.metadata.deletionTimestamp) &&
      oldObject.metadata.ownerReferences.exists(owner, owner.kind in ['MachineDeployment', 'MachinePool', 'MachineSet'])
  validations:
  - expression: "!(variables.held && (variables.referenced || variables.machines && !variables.scaled))"
    messageExpression: >-
      'Cluster ' + params.metadata.name + ' is held until its teardown has ended; "kubectl get teardowns" says what it waits for'
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  # Every Cluster in the object's namespace.
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- include "teardown.role" (dict "root" . "suffix" "-cluster-api") }}
## With triggers.clusterAPI.holdWithoutTopology
rules:
# To know whether a Cluster is deleted with its namespace. Such a deletion cannot be held.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
{{- end }}

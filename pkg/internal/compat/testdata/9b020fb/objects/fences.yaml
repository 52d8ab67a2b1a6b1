apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    creationTimestamp: "2026-12-27T10:06:05Z"
    generation: 1
    labels:
      shoot.gardener.cloud/no-cleanup: "true"
    name: teardown-fence-4f53cda18c
    resourceVersion: "512"
    uid: 3ef092bb-152d-4e8a-ac61-05215b6d5e6f
  spec:
    failurePolicy: Fail
    matchConstraints:
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      resourceRules:
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - services
        scope: '*'
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - persistentvolumeclaims
        scope: '*'
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - UPDATE
        resources:
        - services
        scope: '*'
    validations:
    - expression: request.operation == 'UPDATE' && (object.spec.type != 'LoadBalancer'
        || oldObject.spec.type == 'LoadBalancer') || request.resource.resource ==
        'services' && object.spec.type != 'LoadBalancer'
      message: the cluster is being deleted, and takes nothing new of this kind
      reason: Forbidden
  status:
    observedGeneration: 1
    typeChecking: {}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    creationTimestamp: "2026-12-27T10:06:05Z"
    generation: 1
    labels:
      shoot.gardener.cloud/no-cleanup: "true"
    name: teardown-fence-5bd63bbf3f
    resourceVersion: "514"
    uid: 6cf66d40-bc31-44f2-8092-363a11f1e419
  spec:
    failurePolicy: Fail
    matchConstraints:
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      resourceRules:
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        resourceNames:
        - teardown-fence-5bd63bbf3f
        resources:
        - configmaps
        scope: '*'
      - apiGroups:
        - batch
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - cronjobs
        scope: '*'
    validations:
    - expression: request.operation == 'UPDATE' && (object.spec.type != 'LoadBalancer'
        || oldObject.spec.type == 'LoadBalancer')
      message: the cluster is being deleted, and takes nothing new of this kind
      reason: Forbidden
  status:
    observedGeneration: 1
    typeChecking: {}
kind: List
metadata:
  resourceVersion: ""

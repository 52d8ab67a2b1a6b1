apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    creationTimestamp: "2026-12-31T08:05:34Z"
    generation: 1
    labels:
      shoot.gardener.cloud/no-cleanup: "true"
    name: teardown-fence-4f53cda18c
    resourceVersion: "706"
    uid: b65deb49-769e-490b-bc62-72d00f2366f0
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
        - networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - ingresses
        scope: '*'
      - apiGroups:
        - gateway.networking.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - gateways
        scope: '*'
      - apiGroups:
        - snapshot.storage.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        resources:
        - volumesnapshots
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
    creationTimestamp: "2026-12-31T08:05:35Z"
    generation: 1
    labels:
      shoot.gardener.cloud/no-cleanup: "true"
    name: teardown-fence-5bd63bbf3f
    resourceVersion: "708"
    uid: bbf42fb4-73cb-41d4-b866-8bb939a599f7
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

apiVersion: v1
items:
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{"teardown.extensions.gardener.cloud/config":"policies: [{name: records, parameters: {zone: example.org}}]"},"labels":{"fences":"true","inputs":"true","records":"true"},"name":"armed","namespace":"upgrade"}}
      teardown.extensions.gardener.cloud/config: 'policies: [{name: records, parameters:
        {zone: example.org}}]'
    creationTimestamp: "2026-12-31T08:05:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      fences: "true"
      inputs: "true"
      records: "true"
    name: armed
    namespace: upgrade
    resourceVersion: "380"
    uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"approval":"true"},"name":"awaiting-approval","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:05Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T08:05:33Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    - teardown.extensions.gardener.cloud/teardown-final
    generation: 2
    labels:
      approval: "true"
    name: awaiting-approval
    namespace: upgrade
    resourceVersion: "617"
    uid: 15f71da2-364e-4404-8379-6699753f38ef
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"failing":"true"},"name":"blocked-to-mend","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:05Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T08:05:33Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      failing: "true"
    name: blocked-to-mend
    namespace: upgrade
    resourceVersion: "620"
    uid: 86b470e4-7a1a-436f-aaa1-a64ad69aa00a
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"failing":"true"},"name":"blocked-to-skip","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:05Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T08:05:33Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      failing: "true"
    name: blocked-to-skip
    namespace: upgrade
    resourceVersion: "618"
    uid: e2d042bd-528b-40e0-8178-4d0f979ddb98
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"cloud":"true"},"name":"cloud-armed","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:06Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      cloud: "true"
    name: cloud-armed
    namespace: upgrade
    resourceVersion: "423"
    uid: 511574d5-3ac8-472e-8c6b-c67f37805071
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"cloud":"true"},"name":"cloud-running","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:06Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T08:05:33Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      cloud: "true"
    name: cloud-running
    namespace: upgrade
    resourceVersion: "616"
    uid: 734e8904-cd54-4168-8c96-0e211b8a3e0f
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"inventory":"true"},"name":"inventory-armed","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:06Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      inventory: "true"
    name: inventory-armed
    namespace: upgrade
    resourceVersion: "437"
    uid: db7c1121-ec16-4b2f-8091-96cff5688c2b
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"inputs":"true"},"name":"not-ready","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      inputs: "true"
    name: not-ready
    namespace: upgrade
    resourceVersion: "383"
    uid: 18f9a1b9-a0ee-44c0-96bf-19348ec825de
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"inputs":"true","waiting":"true"},"name":"running","namespace":"upgrade"}}
    creationTimestamp: "2026-12-31T08:05:05Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T08:05:33Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      inputs: "true"
      waiting: "true"
    name: running
    namespace: upgrade
    resourceVersion: "615"
    uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
- apiVersion: extensions.gardener.cloud/v1alpha1
  kind: Extension
  metadata:
    annotations:
      gardener.cloud/timestamp: "2026-12-31T08:05:18.548445289Z"
    creationTimestamp: "2026-12-31T08:05:18Z"
    finalizers:
    - extensions.gardener.cloud/teardown
    generation: 1
    name: teardown
    namespace: shoot--dev--shoot
    resourceVersion: "527"
    uid: 70c3d0b6-e7ea-4f0f-a8e6-2f148c498de7
  spec:
    type: teardown
  status:
    lastOperation:
      description: Successfully reconciled Extension
      lastUpdateTime: "2026-12-31T08:05:18Z"
      progress: 100
      state: Succeeded
      type: Create
    observedGeneration: 1
kind: List
metadata:
  resourceVersion: ""

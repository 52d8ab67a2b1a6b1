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
    creationTimestamp: "2026-12-27T10:06:03Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      fences: "true"
      inputs: "true"
      records: "true"
    name: armed
    namespace: upgrade
    resourceVersion: "370"
    uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"failing":"true"},"name":"blocked-to-mend","namespace":"upgrade"}}
    creationTimestamp: "2026-12-27T10:06:03Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-27T10:06:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      failing: "true"
    name: blocked-to-mend
    namespace: upgrade
    resourceVersion: "441"
    uid: 4bbc2a5d-c9d3-4cac-8403-5b1b40861f9d
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"failing":"true"},"name":"blocked-to-skip","namespace":"upgrade"}}
    creationTimestamp: "2026-12-27T10:06:03Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-27T10:06:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      failing: "true"
    name: blocked-to-skip
    namespace: upgrade
    resourceVersion: "440"
    uid: b182a024-1b9f-4495-a5b5-cd8b06f70239
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"inputs":"true"},"name":"not-ready","namespace":"upgrade"}}
    creationTimestamp: "2026-12-27T10:06:03Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 1
    labels:
      inputs: "true"
    name: not-ready
    namespace: upgrade
    resourceVersion: "373"
    uid: 6a4f455b-d757-4a59-8069-320c9609643d
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"example.com/v1","kind":"DemoCluster","metadata":{"annotations":{},"labels":{"inputs":"true","waiting":"true"},"name":"running","namespace":"upgrade"}}
    creationTimestamp: "2026-12-27T10:06:03Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-27T10:06:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      inputs: "true"
      waiting: "true"
    name: running
    namespace: upgrade
    resourceVersion: "439"
    uid: c260a08e-d51f-4f61-ab94-06ebd9305473
- apiVersion: extensions.gardener.cloud/v1alpha1
  kind: Extension
  metadata:
    annotations:
      gardener.cloud/timestamp: "2026-12-27T10:06:04.211405824Z"
    creationTimestamp: "2026-12-27T10:06:04Z"
    finalizers:
    - extensions.gardener.cloud/teardown
    generation: 1
    name: teardown
    namespace: shoot--dev--shoot
    resourceVersion: "428"
    uid: 0446ce8a-7aff-4f8c-a259-0f5d3983dc57
  spec:
    type: teardown
  status:
    lastOperation:
      description: Successfully reconciled Extension
      lastUpdateTime: "2026-12-27T10:06:04Z"
      progress: 100
      state: Succeeded
      type: Create
    observedGeneration: 1
kind: List
metadata:
  resourceVersion: ""

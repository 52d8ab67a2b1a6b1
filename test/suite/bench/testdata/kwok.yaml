# A node that is always ready, on which a pod runs and at once succeeds.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: node-ready}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions: [{key: '.status.conditions.[] | select(.type == "Ready") | .status', operator: NotIn, values: ["True"]}]
  next:
    statusTemplate: |
      allocatable: {cpu: 10k, memory: 100Ti, pods: 100k}
      capacity: {cpu: 10k, memory: 100Ti, pods: 100k}
      conditions: [{type: Ready, status: "True", reason: KubeletReady, lastHeartbeatTime: {{ Now | Quote }}}]
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-runs}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions: [{key: .status.phase, operator: In, values: [Pending]}]
  next:
    statusTemplate: |
      phase: Running
      containerStatuses:
      - {name: main, image: none, imageID: none, containerID: "kwok://1", ready: true, restartCount: 0, state: {running: {startedAt: {{ Now | Quote }}}}}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-succeeds}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions: [{key: .status.phase, operator: In, values: [Running]}]
  next:
    statusTemplate: |
      phase: Succeeded
      containerStatuses:
      - {name: main, image: none, imageID: none, containerID: "kwok://1", ready: false, restartCount: 0, state: {terminated: {exitCode: 0, containerID: "kwok://1"}}}

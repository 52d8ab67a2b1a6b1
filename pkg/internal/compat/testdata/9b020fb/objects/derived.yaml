apiVersion: v1
items:
- apiVersion: v1
  data:
    token: dmFsaWQtdG9rZW4=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:03Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
      teardown.extensions.gardener.cloud/input: saved
    name: armed-2bff57068a-armed-cloud-b0131e2b12-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-2bff57068a
      uid: c935df39-756e-414a-b8c3-6ae38d02e50b
    resourceVersion: "376"
    uid: 26a3f120-5f5a-4a79-8bb2-66a31f5d7297
  type: Opaque
- apiVersion: v1
  data:
    .fence-20261227T100604.527Z.log.gz: H4sIAAAAAAAA/wEAAP//AAAAAAAAAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIyN1QxMDA2MDQuNTI3WiIsInRvdGFsQnl0ZXMiOjB9XX0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: rehearsal
      teardown.extensions.gardener.cloud/cluster-uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: default
    name: armed-default-7be47822d1-rehearsal-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-2bff57068a
      uid: c935df39-756e-414a-b8c3-6ae38d02e50b
    resourceVersion: "432"
    uid: ed8045a5-e566-43a8-bd63-5d7eca0a1dd5
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .fence-20261227T100604.527Z.log.gz: H4sIAAAAAAAA/wEAAP//AAAAAAAAAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIyN1QxMDA2MDQuNTI3WiIsInRvdGFsQnl0ZXMiOjB9XX0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: rehearsal
      teardown.extensions.gardener.cloud/cluster-uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: listed
    name: armed-listed-ec25ca22d3-rehearsal-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-2bff57068a
      uid: c935df39-756e-414a-b8c3-6ae38d02e50b
    resourceVersion: "433"
    uid: 896e04b7-9f4e-4843-960f-ccc3961e2e6d
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    blocked-to-mend-login-1a11d7ac3b-1.main.log.gz: H4sIAAAAAAAA/0pMTk4tLlZISc3LTE3hAgQAAP//m0+NyA4AAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJibG9ja2VkLXRvLW1lbmQtbG9naW4tMWExMWQ3YWMzYi0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE0fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:08Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 4bbc2a5d-c9d3-4cac-8403-5b1b40861f9d
      teardown.extensions.gardener.cloud/policy: failing
      teardown.extensions.gardener.cloud/step: login
    name: blocked-to-mend-login-1a11d7ac3b-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: blocked-to-mend-5f6bd55677
      uid: 1a895f0c-4bbe-4598-a2f3-05a709757e2a
    resourceVersion: "604"
    uid: 80a8d08b-ebd1-415c-8bd1-9b3dcd5ca586
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    blocked-to-skip-login-587f7eb40c-1.main.log.gz: H4sIAAAAAAAA/0pMTk4tLlZISc3LTE3hAgQAAP//m0+NyA4AAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJibG9ja2VkLXRvLXNraXAtbG9naW4tNTg3ZjdlYjQwYy0xIiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE0fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:08Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: b182a024-1b9f-4495-a5b5-cd8b06f70239
      teardown.extensions.gardener.cloud/policy: failing
      teardown.extensions.gardener.cloud/step: login
    name: blocked-to-skip-login-587f7eb40c-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: blocked-to-skip-d104fee37e
      uid: b9eb65dc-ac58-4163-abf6-e48c4f477088
    resourceVersion: "611"
    uid: 6bd0231d-2bb8-4e10-96ed-380132cf3704
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .loadBalancers-20261227T100605.226Z.log.gz: H4sIAAAAAAAA/5ySzW7qMBCF9/cpzvJWAhoCBAi7qptK3bWr7AZ7klg4Y2Q7RH37yvxIVRUqtbtEmnPm82fnWV5M5/k0X7/PszIrymw1y/OigmdSrZEGsWUo24fI/t/Y9GK7qZChccITzGG5jjsMZGIK187jjf3JKEZ/bDxpfjTSeA5htGy5yipothxZ/yJYzBbb7Z8o8J+0Pn/0chA3yA7i8HwheHWkn8iSKPbgE0vEB8cJhtaoFiaA0gbW6CUaiyvMunoYQVxfRCWb1pHG/tbr6rtsJlEpJ7XxHesykV3/KBonUNQxjCCaju+v/KE96bofJGtvQzt0dEgqQ+8ZsaUIcfH8PpTrOGBP6jDStJkts0WFF1GuOyanJWJrAjx37kQWA4VUhC+H/H7bnwEAAP//dl/UxqICAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJsb2FkQmFsYW5jZXJzLTIwMjYxMjI3VDEwMDYwNS4yMjZaIiwidG90YWxCeXRlcyI6Njc0fV19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:08Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 9448be59-6ee1-4ee9-b38c-15ba399047e8
      teardown.extensions.gardener.cloud/policy: load-balancers
      teardown.extensions.gardener.cloud/step: delete
    name: incomplete-delete-5c6264de4f-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: incomplete-005213d8e1
      uid: f70a8937-b07f-4ac6-bd25-bffd83bf677e
    resourceVersion: "628"
    uid: 8b2e2f04-17fa-4685-938c-fc8067f6597f
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    token: dmFsaWQtdG9rZW4=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
      teardown.extensions.gardener.cloud/input: saved
    name: running-3cdb0205f9-running-cloud-6a44740ef4-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-3cdb0205f9
      uid: d9f13869-c955-4657-85d2-aec737c3554a
    resourceVersion: "390"
    uid: 78325c18-28ea-4d74-9fc0-3492206407e8
  type: Opaque
- apiVersion: v1
  data:
    .fence-20261227T100605.243Z.log.gz: H4sIAAAAAAAA/5SRvarbQBBGez/F9wCWkfVjG3VJ2hQGBxfqht2RdmA1S/bHRm8fbEJyL6i5/XDOmZmmbk7Vsama869jPdSnoe4PTdeOiEzGic7IjmF8SZnjbmu6a9oRoimT92xxJy+Wsuj8zS6SkgS9Bi9mRWaKNjy1mlgNV93Ut8bS8WL2eDoxDpGnkjiBHxxXKD/xM5D9Tp7UcMSN40MMI0RcOSZJmTXfgy8L//Aky3ZdexnfK7ylkAQNGcmVjJXzAIKNK2JRhAn0zyEJZBfJme0G9nSo+26EjSQqOg+fBS/4HqQWkX8XTjlBFJOX2WU4ejCKZvH4CzuPG4bzoe7bEbdiDLNlO3x8Axz9z4OGr58KSV6xG95x9ycAAP//vCeijhICAAA=
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIyN1QxMDA2MDUuMjQzWiIsInRvdGFsQnl0ZXMiOjUzMH1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:07Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 22a23c3c-e733-4825-9f61-da489db34151
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: default
    name: succeeded-default-d7cc85d289-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-838102aba4
      uid: 5d360c0f-34ee-4d74-b753-9ba3d2cab658
    resourceVersion: "591"
    uid: d4b6ec82-5bfb-49f4-aab2-03c8066a2036
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiJzdWNjZWVkZWQtZGVsZXRlLWMzZjJlNzJkMzktMSIsImNvbnRhaW5lciI6Im1haW4iLCJ0b3RhbEJ5dGVzIjoxODl9LHsicG9kIjoic3VjY2VlZGVkLWRlbGV0ZS1jM2YyZTcyZDM5LTEtdmVyaWZ5IiwiY29udGFpbmVyIjoibWFpbiIsInRvdGFsQnl0ZXMiOjE4fV19
    succeeded-delete-c3f2e72d39-1-verify.main.log.gz: H4sIAAAAAAAA/8rLVyhKTc4vSlHILFbISU0r4QIEAAD//yoDIyoSAAAA
    succeeded-delete-c3f2e72d39-1.main.log.gz: H4sIAAAAAAAA/wpxdQxy8Q/3i3f2CQ0OcQ2K93P0deWCiwb4+3g6RyL4jiEhrr4BIVwY2rw9/VyQtDkGOfrGR/n7IRkVHOIagKkPZF1wgKOzK6ZUqKcLV3JOaXFJapFeVnF+HldVfl6qQmpFYm5BTqpeflE6FyAAAP//KW1ZWL0AAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:10Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 22a23c3c-e733-4825-9f61-da489db34151
      teardown.extensions.gardener.cloud/policy: records
      teardown.extensions.gardener.cloud/step: delete
    name: succeeded-delete-c3f2e72d39-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-838102aba4
      uid: 5d360c0f-34ee-4d74-b753-9ba3d2cab658
    resourceVersion: "655"
    uid: 69d32351-0e42-4903-9872-8daef419f328
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  data:
    .fence-20261227T100605.244Z.log.gz: H4sIAAAAAAAA/3yQwUrDQBRF9/2K+wFNSZM0tdmJa0FQXGQ3mXnJvJK+0ZmXlvy9pAgqBPeXcw63yIs62xdZcXzb501eN/lhV1RVi0jGepYB6gl2nJJS3Kytq7JswZLUjCM5vJuRnVGW4dFdOCUO8hJGtjOUTHThJllPYik7dK4uu64v+y1unq1HpH5KlEBXijOEbgjdmawi9LAxyDl0adcZtX49pDq199o7H5wgQZH8pJhJGxi4OCNOsvAMnoL0PDybj2Vp3IVVya2CTw/HFi4aFpah+atY8FsYcYj0OVHSBBb0Iw9e4c2VMInyiG9Y3a4Y6t3pWLd4nawlcuSa35/Dm588SPj3FyReulYU7eYrAAD//5ZkDeXqAQAA
    index.json: eyJ2ZXJzaW9uIjoxLCJsb2dzIjpbeyJwb2QiOiIiLCJjb250YWluZXIiOiJmZW5jZS0yMDI2MTIyN1QxMDA2MDUuMjQ0WiIsInRvdGFsQnl0ZXMiOjQ5MH1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-27T10:06:06Z"
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: 22a23c3c-e733-4825-9f61-da489db34151
      teardown.extensions.gardener.cloud/policy: fences
      teardown.extensions.gardener.cloud/step: listed
    name: succeeded-listed-38249e64b9-1-logs
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: succeeded-838102aba4
      uid: 5d360c0f-34ee-4d74-b753-9ba3d2cab658
    resourceVersion: "587"
    uid: 09214058-debc-4110-86f6-297be56234a8
  type: teardown.extensions.gardener.cloud/logs
- apiVersion: v1
  binaryData:
    region: bm9ydGg=
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
      teardown.extensions.gardener.cloud/input: saved
    name: armed-2bff57068a-armed-settings-ea7b90840a-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: armed-2bff57068a
      uid: c935df39-756e-414a-b8c3-6ae38d02e50b
    resourceVersion: "385"
    uid: 40d1f387-a218-47b0-93f7-9abdb828ea6a
- apiVersion: v1
  binaryData:
    region: bm9ydGg=
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
      teardown.extensions.gardener.cloud/input: saved
    name: running-3cdb0205f9-running-settings-5d8e9ae46a-copy
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-3cdb0205f9
      uid: d9f13869-c955-4657-85d2-aec737c3554a
    resourceVersion: "396"
    uid: 2040705d-046a-4d48-a96e-90cad3413af2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"c260a08e-d51f-4f61-ab94-06ebd9305473","labels":{"inputs":"true","waiting":"true"},"deletionTimestamp":"2026-12-27T10:06:05Z"}'
    creationTimestamp: "2026-12-27T10:06:05Z"
    finalizers:
    - batch.kubernetes.io/job-tracking
    generateName: running-job-0633f0444f-1-
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
      batch.kubernetes.io/job-name: running-job-0633f0444f-1
      controller-uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
      job-name: running-job-0633f0444f-1
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: job
    name: running-job-0633f0444f-1-gzvn2
    namespace: teardown-work
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: running-job-0633f0444f-1
      uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
    resourceVersion: "581"
    uid: abb443d5-a77f-4da0-bfb0-ee78080ebd4c
  spec:
    activeDeadlineSeconds: 1205
    automountServiceAccountToken: false
    containers:
    - command:
      - sh
      - -c
      - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after
        the upgrade
      env:
      - name: TEARDOWN_CLUSTER_NAME
        value: running
      - name: TEARDOWN_CLUSTER_NAMESPACE
        value: upgrade
      - name: TEARDOWN_CLUSTER_UID
        value: c260a08e-d51f-4f61-ab94-06ebd9305473
      - name: TEARDOWN_CLUSTER_KIND
        value: DemoCluster.example.com
      - name: TEARDOWN_POLICY
        value: waiting
      - name: TEARDOWN_STEP
        value: job
      - name: TEARDOWN_ATTEMPT
        value: "1"
      image: localhost/busybox:dev
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: local
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: teardown
      projected:
        defaultMode: 420
        sources:
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
              path: cluster.json
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:05Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:05Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        cpu: 10m
        memory: 32Mi
      containerID: containerd://a28eea588d81d901324000fd9c32083bf44ff1a98bb4f2ab824aacc72abb8656
      image: localhost/busybox:dev
      imageID: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
      lastState: {}
      name: main
      ready: true
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-27T10:06:06Z"
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.88.0.1
    hostIPs:
    - ip: 10.88.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.88.0.4
    podIPs:
    - ip: 10.88.0.4
    qosClass: Burstable
    startTime: "2026-12-27T10:06:05Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"c260a08e-d51f-4f61-ab94-06ebd9305473","labels":{"inputs":"true","waiting":"true"},"deletionTimestamp":"2026-12-27T10:06:05Z"}'
    creationTimestamp: "2026-12-27T10:06:05Z"
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: pod
    name: running-pod-1a67387472-1
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-3cdb0205f9
      uid: d9f13869-c955-4657-85d2-aec737c3554a
    resourceVersion: "576"
    uid: 8f58f036-5f62-4ea9-b499-399d5c893fed
  spec:
    activeDeadlineSeconds: 1205
    automountServiceAccountToken: false
    containers:
    - command:
      - sh
      - -c
      - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after
        the upgrade
      env:
      - name: TEARDOWN_CLUSTER_NAME
        value: running
      - name: TEARDOWN_CLUSTER_NAMESPACE
        value: upgrade
      - name: TEARDOWN_CLUSTER_UID
        value: c260a08e-d51f-4f61-ab94-06ebd9305473
      - name: TEARDOWN_CLUSTER_KIND
        value: DemoCluster.example.com
      - name: TEARDOWN_POLICY
        value: waiting
      - name: TEARDOWN_STEP
        value: pod
      - name: TEARDOWN_ATTEMPT
        value: "1"
      image: localhost/busybox:dev
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
      - mountPath: /teardown/inputs/cloud
        name: teardown-input-cloud
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: local
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsGroup: 65532
      runAsNonRoot: true
      runAsUser: 65532
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: teardown
      projected:
        defaultMode: 420
        sources:
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
              path: cluster.json
    - name: teardown-input-cloud
      secret:
        defaultMode: 420
        secretName: running-3cdb0205f9-running-cloud-6a44740ef4-copy
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 2
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:05Z"
      observedGeneration: 2
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 2
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:06Z"
      observedGeneration: 2
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-27T10:06:05Z"
      observedGeneration: 2
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        cpu: 10m
        memory: 32Mi
      containerID: containerd://14c575b5786612c640584d79debecaeb22c3d6c43422d3e1020fc232d6686e33
      image: localhost/busybox:dev
      imageID: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
      lastState: {}
      name: main
      ready: true
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-27T10:06:06Z"
      volumeMounts:
      - mountPath: /teardown
        name: teardown
        readOnly: true
        recursiveReadOnly: Disabled
      - mountPath: /teardown/inputs/cloud
        name: teardown-input-cloud
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.88.0.1
    hostIPs:
    - ip: 10.88.0.1
    observedGeneration: 2
    phase: Running
    podIP: 10.88.0.3
    podIPs:
    - ip: 10.88.0.3
    qosClass: Burstable
    startTime: "2026-12-27T10:06:05Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-27T10:06:05Z"
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/attempt: "1"
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
      teardown.extensions.gardener.cloud/policy: waiting
      teardown.extensions.gardener.cloud/step: job
    name: running-job-0633f0444f-1
    namespace: teardown-work
    ownerReferences:
    - apiVersion: teardown.extensions.gardener.cloud/v1alpha1
      controller: true
      kind: Teardown
      name: running-3cdb0205f9
      uid: d9f13869-c955-4657-85d2-aec737c3554a
    resourceVersion: "602"
    uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: Failed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
    suspend: false
    template:
      metadata:
        annotations:
          teardown.extensions.gardener.cloud/cluster: '{"kind":"DemoCluster.example.com","namespace":"upgrade","name":"running","uid":"c260a08e-d51f-4f61-ab94-06ebd9305473","labels":{"inputs":"true","waiting":"true"},"deletionTimestamp":"2026-12-27T10:06:05Z"}'
        labels:
          batch.kubernetes.io/controller-uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
          batch.kubernetes.io/job-name: running-job-0633f0444f-1
          controller-uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
          job-name: running-job-0633f0444f-1
          teardown.extensions.gardener.cloud/attempt: "1"
          teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
          teardown.extensions.gardener.cloud/policy: waiting
          teardown.extensions.gardener.cloud/step: job
      spec:
        activeDeadlineSeconds: 1205
        automountServiceAccountToken: false
        containers:
        - command:
          - sh
          - -c
          - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo
            after the upgrade
          env:
          - name: TEARDOWN_CLUSTER_NAME
            value: running
          - name: TEARDOWN_CLUSTER_NAMESPACE
            value: upgrade
          - name: TEARDOWN_CLUSTER_UID
            value: c260a08e-d51f-4f61-ab94-06ebd9305473
          - name: TEARDOWN_CLUSTER_KIND
            value: DemoCluster.example.com
          - name: TEARDOWN_POLICY
            value: waiting
          - name: TEARDOWN_STEP
            value: job
          - name: TEARDOWN_ATTEMPT
            value: "1"
          image: localhost/busybox:dev
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /teardown
            name: teardown
            readOnly: true
        dnsPolicy: ClusterFirst
        enableServiceLinks: false
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        volumes:
        - name: teardown
          projected:
            defaultMode: 420
            sources:
            - downwardAPI:
                items:
                - fieldRef:
                    apiVersion: v1
                    fieldPath: metadata.annotations['teardown.extensions.gardener.cloud/cluster']
                  path: cluster.json
  status:
    active: 1
    conditions:
    - lastProbeTime: "2026-12-27T10:06:05Z"
      lastTransitionTime: "2026-12-27T10:06:05Z"
      message: Job resumed
      reason: JobResumed
      status: "False"
      type: Suspended
    ready: 1
    startTime: "2026-12-27T10:06:05Z"
    terminating: 0
    uncountedTerminatedPods: {}
kind: List
metadata:
  resourceVersion: ""

apiVersion: v1
items:
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 4
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: c258cc8c-822c-428d-b882-9965427d27e9
    name: abandoned-fc981e736f
    resourceVersion: "720"
    uid: 03733467-e1b6-4c34-b470-8cf705e33002
  spec:
    choices:
    - name: every-field
      parameters:
        mode: fast
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        every-field: "true"
      name: abandoned
      namespace: upgrade
      uid: c258cc8c-822c-428d-b882-9965427d27e9
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: abandoned
      namespace: upgrade
      released: true
    overrides:
    - action: Release
      by: admin
      reason: the policy is suspended
    secondHold: {}
  status:
    admissions:
    - admittedAt: "2026-12-31T08:05:34Z"
      policy: every-field
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Abandoned
      status: "False"
      type: Blocked
    finishedAt: "2026-12-31T08:05:34Z"
    firstReachedAt: "2026-12-31T08:05:27Z"
    inventory:
      failingSince: "2026-12-31T08:05:06Z"
      problem: 'the cluster cannot be listed: input kubeconfig: Secret upgrade/abandoned-kubeconfig
        does not exist'
      revision: 1
    message: 'released by admin: the policy is suspended; not done: every-field/pod,
      every-field/job, every-field/fence and 11 more'
    overrides:
    - seenAt: "2026-12-31T08:05:34.569612Z"
    phase: Abandoned
    policies:
    - name: every-field
      revision: every-field-957c55c9fa
    startedAt: "2026-12-31T08:05:34Z"
    steps:
    - message: every-field/pod was abandoned after 0 attempts
      name: pod
      phase: Abandoned
      policy: every-field
    - message: every-field/job was abandoned after 0 attempts
      name: job
      phase: Abandoned
      policy: every-field
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:34.102888Z"
          startedAt: "2026-12-31T08:05:34.102888Z"
        number: 1
        parameters:
          mode: fast
          zone: example.com
        result:
          finishedAt: "2026-12-31T08:05:34.102888Z"
          message: not applicable, because its when is false
          outcome: Succeeded
          reason: NotApplicable
        revision: every-field-957c55c9fa
        startedAt: "2026-12-31T08:05:34.102888Z"
      message: 'every-field/shared-input succeeded on attempt 1: not applicable, because
        its when is false'
      name: shared-input
      phase: Succeeded
      policy: every-field
      stage: AfterInfrastructure
    - message: every-field/fence was abandoned after 0 attempts
      name: fence
      phase: Abandoned
      policy: every-field
    - message: every-field/sweep was abandoned after 0 attempts
      name: sweep
      phase: Abandoned
      policy: every-field
    - message: every-field/sweep-on-the-host was abandoned after 0 attempts
      name: sweep-on-the-host
      phase: Abandoned
      policy: every-field
    - message: every-field/load-balancers was abandoned after 0 attempts
      name: load-balancers
      phase: Abandoned
      policy: every-field
    - message: every-field/volumes was abandoned after 0 attempts
      name: volumes
      phase: Abandoned
      policy: every-field
    - message: every-field/http was abandoned after 0 attempts
      name: http
      phase: Abandoned
      policy: every-field
    - message: every-field/http-with-other-secrets was abandoned after 0 attempts
      name: http-with-other-secrets
      phase: Abandoned
      policy: every-field
    - message: every-field/http-with-outputs was abandoned after 0 attempts
      name: http-with-outputs
      phase: Abandoned
      policy: every-field
    - message: every-field/http-with-a-secret-url was abandoned after 0 attempts
      name: http-with-a-secret-url
      phase: Abandoned
      policy: every-field
    - message: every-field/cloud was abandoned after 0 attempts
      name: cloud
      phase: Abandoned
      policy: every-field
    - message: every-field/cloud-with-shared-credentials was abandoned after 0 attempts
      name: cloud-with-shared-credentials
      phase: Abandoned
      policy: every-field
    - approval: true
      message: every-field/approval was abandoned after 0 attempts
      name: approval
      phase: Abandoned
      policy: every-field
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/rehearse: plan-7f4g8ppr82
    creationTimestamp: "2026-12-31T08:05:05Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
    name: armed-1738da3e58
    resourceVersion: "610"
    uid: 5b3f9e14-e405-4393-b4f4-e8357510cdd3
  spec:
    choices:
    - name: records
      parameters:
        zone: example.org
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      kind: DemoCluster.example.com
      labels:
        fences: "true"
        inputs: "true"
        records: "true"
      name: armed
      namespace: upgrade
      uid: 2f71b4d5-15c3-4adc-863c-fcec22df6ba5
    holder:
      kind: DemoCluster.example.com
      name: armed
      namespace: upgrade
    overrides: []
  status:
    appliedPolicies:
    - name: fences
      revision: fences-23b59a1422
    - name: inputs
      revision: inputs-2d6f38765a
    - name: records
      revision: records-77ba985ac2
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:05Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-31T08:05:29Z"
      message: nothing is known that would block the teardown
      reason: Ready
      status: "True"
      type: Ready
    firstReachedAt: "2026-12-31T08:05:29Z"
    message: 4 steps from fences, inputs, records will run when the cluster is deleted
    phase: Armed
    plan:
    - kind: fence
      name: default
      policy: fences
    - kind: fence
      name: listed
      policy: fences
    - kind: pod
      name: read
      policy: inputs
    - kind: pod
      name: delete
      policy: records
    rehearsal:
      finishedAt: "2026-12-31T08:05:33Z"
      request: plan-7f4g8ppr82
      steps:
      - kind: fence
        logs:
          bytes: 112
          namespace: teardown-work
          secret: armed-default-739dc775e0-rehearsal-logs
        message: would refuse every new LoadBalancer Service, Ingress, Gateway, PersistentVolumeClaim
          or VolumeSnapshot
        name: default
        outcome: Succeeded
        policy: fences
      - kind: fence
        logs:
          bytes: 112
          namespace: teardown-work
          secret: armed-listed-650cde3c22-rehearsal-logs
        message: would refuse every new object of cronjobs.batch
        name: listed
        outcome: Succeeded
        policy: fences
      - kind: pod
        message: would run localhost/busybox:dev
        name: read
        policy: inputs
      - kind: pod
        message: would run localhost/busybox:dev
        name: delete
        policy: records
    savedInputs:
    - kind: Secret
      name: armed-cloud
    - kind: ConfigMap
      name: armed-settings
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 15f71da2-364e-4404-8379-6699753f38ef
    name: awaiting-approval-4809ffd094
    resourceVersion: "831"
    uid: 5ad2312a-4f25-4f9c-9dcb-fddcad28d112
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        approval: "true"
      name: awaiting-approval
      namespace: upgrade
      uid: 15f71da2-364e-4404-8379-6699753f38ef
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: awaiting-approval
      namespace: upgrade
    overrides: []
    secondHold: {}
  status:
    admissions:
    - admittedAt: "2026-12-31T08:05:34Z"
      policy: approval
    blocker:
      policy: approval
      reason: AwaitingApproval
      step: sign-off
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:39Z"
      message: approval/sign-off waits for approval
      reason: AwaitingApproval
      status: "True"
      type: Blocked
    message: approval/sign-off waits for approval
    phase: Blocked
    policies:
    - name: approval
      revision: approval-4aecbf6e5d
    startedAt: "2026-12-31T08:05:34Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:39.708239Z"
          startedAt: "2026-12-31T08:05:39.540923Z"
        deadline: "2026-12-31T08:25:34.010950Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:34.047460Z"
          name: awaiting-approva-find-bbde4f61ad-1
          namespace: teardown-work
          uid: 73b89d22-5127-448c-9434-a287bab19d12
        result:
          container: main
          details: {}
          exitCode: 0
          finishedAt: "2026-12-31T08:05:39.540923Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          logs:
            bytes: 124
            namespace: teardown-work
            secret: awaiting-approva-find-bbde4f61ad-1-logs
          message: container main exited 0
          outcome: Succeeded
          outputs:
            id: "42"
          reason: Completed
        revision: approval-4aecbf6e5d
        startedAt: "2026-12-31T08:05:34.010950Z"
      message: 'approval/find succeeded on attempt 1: container main exited 0'
      name: find
      phase: Succeeded
      policy: approval
    - approval: true
      awaitsApproval: true
      message: approval/sign-off waits for approval
      name: sign-off
      phase: Pending
      policy: approval
    - message: approval/retire waits for approval/sign-off
      name: retire
      phase: Pending
      policy: approval
      stage: AfterInfrastructure
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 86b470e4-7a1a-436f-aaa1-a64ad69aa00a
    name: blocked-to-mend-a597eb18d6
    resourceVersion: "838"
    uid: c1faedbe-51c1-46a5-b73d-5618c0466e41
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        failing: "true"
      name: blocked-to-mend
      namespace: upgrade
      uid: 86b470e4-7a1a-436f-aaa1-a64ad69aa00a
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: blocked-to-mend
      namespace: upgrade
    overrides: []
  status:
    blocker:
      objects:
      - id: disk-1
        kind: Disk
      policy: failing
      reason: ContainerFailed
      step: login
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:40Z"
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 09:05:39Z'
      reason: StepKeepsFailing
      status: "True"
      type: Blocked
    message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
      left over: Disk disk-1; next attempt at 09:05:39Z'
    phase: Blocked
    policies:
    - name: failing
      revision: failing-04eb1d14fd
    startedAt: "2026-12-31T08:05:34Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:39.665537Z"
          startedAt: "2026-12-31T08:05:39.438411Z"
        deadline: "2026-12-31T08:25:34.002069Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:34.198821Z"
          name: blocked-to-mend-login-d167df7a64-1
          namespace: teardown-work
          uid: 9235a147-ddef-4c7b-9554-3f8bc450cc81
        result:
          container: main
          details:
            lastLines:
            - access denied
            leftovers:
            - id: disk-1
              kind: Disk
            terminationMessage: AccessDenied
          exitCode: 3
          finishedAt: "2026-12-31T08:05:39.438411Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          inputs: b34b6e1d50
          logs:
            bytes: 140
            namespace: teardown-work
            secret: blocked-to-mend-login-d167df7a64-1-logs
          message: 'container main exited 3: AccessDenied; left over: Disk disk-1'
          outcome: Failed
          reason: ContainerFailed
          retryAfter: 1h0m0s
        revision: failing-04eb1d14fd
        startedAt: "2026-12-31T08:05:34.002069Z"
      leftovers:
      - id: disk-1
        kind: Disk
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 09:05:39Z'
      name: login
      nextAttemptAt: "2026-12-31T09:05:39.438411Z"
      phase: BackingOff
      policy: failing
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: e2d042bd-528b-40e0-8178-4d0f979ddb98
    name: blocked-to-skip-39dbc0e974
    resourceVersion: "841"
    uid: 6bdf8b3e-da64-40c4-b408-3714e7a91c57
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        failing: "true"
      name: blocked-to-skip
      namespace: upgrade
      uid: e2d042bd-528b-40e0-8178-4d0f979ddb98
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: blocked-to-skip
      namespace: upgrade
    overrides: []
  status:
    blocker:
      objects:
      - id: disk-1
        kind: Disk
      policy: failing
      reason: ContainerFailed
      step: login
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:40Z"
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 09:05:39Z'
      reason: StepKeepsFailing
      status: "True"
      type: Blocked
    message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
      left over: Disk disk-1; next attempt at 09:05:39Z'
    phase: Blocked
    policies:
    - name: failing
      revision: failing-04eb1d14fd
    startedAt: "2026-12-31T08:05:33Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:39.819104Z"
          startedAt: "2026-12-31T08:05:39.609921Z"
        deadline: "2026-12-31T08:25:33.992899Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:34.121634Z"
          name: blocked-to-skip-login-8b7438e627-1
          namespace: teardown-work
          uid: 307fec96-cbf1-44f0-9d74-409cef50b6c1
        result:
          container: main
          details:
            lastLines:
            - access denied
            leftovers:
            - id: disk-1
              kind: Disk
            terminationMessage: AccessDenied
          exitCode: 3
          finishedAt: "2026-12-31T08:05:39.609921Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          inputs: 4a304daa41
          logs:
            bytes: 140
            namespace: teardown-work
            secret: blocked-to-skip-login-8b7438e627-1-logs
          message: 'container main exited 3: AccessDenied; left over: Disk disk-1'
          outcome: Failed
          reason: ContainerFailed
          retryAfter: 1h0m0s
        revision: failing-04eb1d14fd
        startedAt: "2026-12-31T08:05:33.992899Z"
      leftovers:
      - id: disk-1
        kind: Disk
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 09:05:39Z'
      name: login
      nextAttemptAt: "2026-12-31T09:05:39.609921Z"
      phase: BackingOff
      policy: failing
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 511574d5-3ac8-472e-8c6b-c67f37805071
    name: cloud-armed-a482486507
    resourceVersion: "598"
    uid: 1fbea573-9192-42af-9fc1-b816e70f0dbf
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:06Z"
      kind: DemoCluster.example.com
      labels:
        cloud: "true"
      name: cloud-armed
      namespace: upgrade
      uid: 511574d5-3ac8-472e-8c6b-c67f37805071
    holder:
      kind: DemoCluster.example.com
      name: cloud-armed
      namespace: upgrade
    overrides: []
  status:
    appliedPolicies:
    - name: cloud
      revision: cloud-94873955a0
    cloudAccounts:
    - account: "100000000001"
      checked: a542ab474b
      clusterID: cloud-armed
      recordedAt: "2026-12-31T08:05:31Z"
      region: eu-west-1
      step: cloud/leaks
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-31T08:05:31Z"
      message: nothing is known that would block the teardown
      reason: Ready
      status: "True"
      type: Ready
    inventory:
      failingSince: "2026-12-31T08:05:06Z"
      problem: 'the cluster cannot be listed: input kubeconfig: Secret upgrade/cloud-armed-kubeconfig
        does not exist'
      revision: 1
    message: 1 step from cloud will run when the cluster is deleted
    phase: Armed
    plan:
    - kind: cloud
      name: leaks
      policy: cloud
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 734e8904-cd54-4168-8c96-0e211b8a3e0f
    name: cloud-running-0c650bdd15
    resourceVersion: "901"
    uid: b64418e9-c4f4-4ca6-91c9-9cb8b934f960
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:06Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        cloud: "true"
      name: cloud-running
      namespace: upgrade
      uid: 734e8904-cd54-4168-8c96-0e211b8a3e0f
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: cloud-running
      namespace: upgrade
    overrides: []
  status:
    cloudAccounts:
    - account: "100000000001"
      checked: f937f69905
      clusterID: cloud-running
      recordedAt: "2026-12-31T08:05:21Z"
      region: eu-west-1
      step: cloud/leaks
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Running
      status: "False"
      type: Blocked
    inventory:
      failingSince: "2026-12-31T08:05:06Z"
      problem: 'the cluster cannot be listed: input kubeconfig: Secret upgrade/cloud-running-kubeconfig
        does not exist'
      revision: 1
    message: 'cloud/leaks is on attempt 1: container main is running'
    phase: Running
    policies:
    - name: cloud
      revision: cloud-94873955a0
    startedAt: "2026-12-31T08:05:33Z"
    steps:
    - attempts:
      - deadline: "2026-12-31T08:25:33.925839Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:43.978405Z"
          name: cloud-running-leaks-d26fb07c43-1
          namespace: teardown-work
          uid: a818f3d1-bde6-44a1-a677-80652b028793
        progress: container main is running
        revision: cloud-94873955a0
        startedAt: "2026-12-31T08:05:33.925839Z"
      message: 'cloud/leaks is on attempt 1: container main is running'
      name: leaks
      phase: Running
      policy: cloud
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 3
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 8835b460-48a0-4db1-a4ee-ba21b2d197d2
    name: cloud-succeeded-fff262a7ee
    resourceVersion: "919"
    uid: c7e1620b-974c-4b48-9c5d-6841c62ce8d5
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:06Z"
      deletionTimestamp: "2026-12-31T08:05:41Z"
      kind: DemoCluster.example.com
      labels:
        cloud: "true"
      name: cloud-succeeded
      namespace: upgrade
      uid: 8835b460-48a0-4db1-a4ee-ba21b2d197d2
    deletionConfirmedAt: "2026-12-31T08:05:41Z"
    holder:
      kind: DemoCluster.example.com
      name: cloud-succeeded
      namespace: upgrade
      released: true
    overrides: []
  status:
    cloudAccounts:
    - account: "100000000001"
      checked: 9c097a6333
      clusterID: cloud-succeeded
      recordedAt: "2026-12-31T08:05:33Z"
      region: eu-west-1
      step: cloud/leaks
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Succeeded
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-31T08:05:50.317923Z"
      startedAt: "2026-12-31T08:05:50.317923Z"
    finishedAt: "2026-12-31T08:05:50Z"
    inventory:
      assets:
      - ids:
        - a82e1a24ad3f76193893792e58b85a6a-0123456789abcdef.elb.eu-west-1.amazonaws.com
        kind: LoadBalancer
        object: upgrade/kept
        objectKind: Service
        since: "2026-12-31T08:05:41Z"
        state: Kept
        uid: 4a320ca5-1257-46a0-90fb-8fbe56a342fc
      - driver: ebs.csi.aws.com
        ids:
        - vol-f3209ff88ced4fa77
        kind: Volume
        object: archive
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:41Z"
        state: Kept
        uid: 71552db6-960f-4240-a170-83bef4ad3051
      - driver: ebs.csi.aws.com
        ids:
        - vol-9f58374b67efc86e7
        kind: Volume
        object: data
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:41Z"
        state: Awaited
        uid: fddcfc3d-3b95-43ef-97d9-dbe38ea0a487
      kubeSystemUID: 1b78e170-b39e-4b2e-bee3-dfc1c3cc6db9
      revision: 2
      takenAt: "2026-12-31T08:05:41Z"
      watchedSince: "2026-12-31T08:05:41Z"
    message: 1 step succeeded, and no pod is left
    phase: Succeeded
    policies:
    - name: cloud
      revision: cloud-94873955a0
    startedAt: "2026-12-31T08:05:41Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:50.317923Z"
          startedAt: "2026-12-31T08:05:50.267656Z"
        deadline: "2026-12-31T08:25:41.915763Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:42.062062Z"
          name: cloud-succeeded-leaks-253c5558ad-1
          namespace: teardown-work
          uid: 406dbe1e-7dbd-4fba-ab45-f713dfec972d
        result:
          container: main
          details:
            resolved:
            - id: vol-9f58374b67efc86e7
              kind: Volume
            terminationMessage: 'asked account 100000000001 in region eu-west-1: 1
              deleted, 3 kept, nothing is left'
          exitCode: 0
          finishedAt: "2026-12-31T08:05:50.267656Z"
          images:
          - id: sha256:c56b2c7956efbdf47f517c15527343ecb898953e13335e7f1878cc47b498c9f7
            name: localhost/previous/teardown-cloud:dev
          inputs: ecaa094fd9
          logs:
            bytes: 662
            namespace: teardown-work
            secret: cloud-succeeded-leaks-253c5558ad-1-logs
          message: 'asked account 100000000001 in region eu-west-1: 1 deleted, 3 kept,
            nothing is left'
          outcome: Succeeded
          reason: CloudClean
        revision: cloud-94873955a0
        startedAt: "2026-12-31T08:05:41.915763Z"
      message: 'cloud/leaks succeeded on attempt 1: asked account 100000000001 in
        region eu-west-1: 1 deleted, 3 kept, nothing is left'
      name: leaks
      phase: Succeeded
      policy: cloud
      record:
        cloud:
          account: "100000000001"
          region: eu-west-1
          resources:
          - id: arn:aws:elasticloadbalancing:eu-west-1:100000000001:loadbalancer/app/a82e1a24ad3f76193893792e58b85a6a/51404df3400d4a80
            kind: LoadBalancer
            note: upgrade/kept; the inventory says that it is meant to stay
            state: Kept
          - id: arn:aws:elasticloadbalancing:eu-west-1:100000000001:targetgroup/k8s-f3ac5376e7/eb2c4d5d202633f1
            kind: TargetGroup
            note: upgrade/kept; it is used by arn:aws:elasticloadbalancing:eu-west-1:100000000001:loadbalancer/app/a82e1a24ad3f76193893792e58b85a6a/51404df3400d4a80,
              which is not deleted
            state: Kept
          - id: vol-f3209ff88ced4fa77
            kind: Volume
            note: archive; the inventory says that it is meant to stay
            state: Kept
          - id: vol-9f58374b67efc86e7
            kind: Volume
            note: data
            state: Deleted
        kept:
        - id: arn:aws:elasticloadbalancing:eu-west-1:100000000001:loadbalancer/app/a82e1a24ad3f76193893792e58b85a6a/51404df3400d4a80
          kind: LoadBalancer
          note: upgrade/kept; the inventory says that it is meant to stay
        - id: arn:aws:elasticloadbalancing:eu-west-1:100000000001:targetgroup/k8s-f3ac5376e7/eb2c4d5d202633f1
          kind: TargetGroup
          note: upgrade/kept; it is used by arn:aws:elasticloadbalancing:eu-west-1:100000000001:loadbalancer/app/a82e1a24ad3f76193893792e58b85a6a/51404df3400d4a80,
            which is not deleted
        - id: vol-f3209ff88ced4fa77
          kind: Volume
          note: archive; the inventory says that it is meant to stay
        revision: 1
      resolved:
      - id: vol-9f58374b67efc86e7
        kind: Volume
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 3
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: f034d9a5-623f-4817-a965-b7a066d2a9ab
    name: incomplete-27d81e1104
    resourceVersion: "800"
    uid: 1255e77c-29a5-4f03-8673-617a299333f2
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        load-balancers: "true"
      name: incomplete
      namespace: upgrade
      uid: f034d9a5-623f-4817-a965-b7a066d2a9ab
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: incomplete
      namespace: upgrade
      released: true
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Incomplete
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-31T08:05:38.251691Z"
      startedAt: "2026-12-31T08:05:38.201389Z"
    finishedAt: "2026-12-31T08:05:38Z"
    firstReachedAt: "2026-12-31T08:05:29Z"
    inventory:
      assets:
      - kind: LoadBalancer
        object: upgrade/ingress
        objectKind: Service
        since: "2026-12-31T08:05:36Z"
        state: Unconfirmed
        uid: 20d3c96b-6c51-422f-bd58-5531b53b8150
        vanished: true
      - ids:
        - a82e1a24ad3f76193893792e58b85a6a-0123456789abcdef.elb.eu-west-1.amazonaws.com
        kind: LoadBalancer
        object: upgrade/kept
        objectKind: Service
        since: "2026-12-31T08:05:35Z"
        state: Kept
        uid: 4a320ca5-1257-46a0-90fb-8fbe56a342fc
      - driver: ebs.csi.aws.com
        ids:
        - vol-f3209ff88ced4fa77
        kind: Volume
        object: archive
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:35Z"
        state: Kept
        uid: 71552db6-960f-4240-a170-83bef4ad3051
      - driver: ebs.csi.aws.com
        ids:
        - vol-9f58374b67efc86e7
        kind: Volume
        object: data
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:35Z"
        state: Awaited
        uid: fddcfc3d-3b95-43ef-97d9-dbe38ea0a487
      kubeSystemUID: 1b78e170-b39e-4b2e-bee3-dfc1c3cc6db9
      revision: 3
      takenAt: "2026-12-31T08:05:36Z"
      watchedSince: "2026-12-31T08:05:34Z"
    kubeSystemUID: 1b78e170-b39e-4b2e-bee3-dfc1c3cc6db9
    message: 'released without a clean result; left over: LoadBalancer upgrade/ingress'
    phase: Incomplete
    policies:
    - name: load-balancers
      revision: load-balancers-5acc8919d5
    startedAt: "2026-12-31T08:05:34Z"
    steps:
    - attempts:
      - check:
          finishedAt: "2026-12-31T08:05:38.518658Z"
          startedAt: "2026-12-31T08:05:38.251691Z"
        cleaning:
          finishedAt: "2026-12-31T08:05:38.201389Z"
          startedAt: "2026-12-31T08:05:38.169817Z"
        deadline: "2026-12-31T08:25:34.118742Z"
        number: 1
        result:
          details:
            leftovers:
            - id: upgrade/ingress
              kind: LoadBalancer
              note: its Service had no address or handle
          finishedAt: "2026-12-31T08:05:38.169817Z"
          logs:
            bytes: 520
            namespace: teardown-work
            secret: incomplete-delete-a4d2921809-1-logs
          message: 'this removal was not confirmed: upgrade/ingress; kept: Service
            upgrade/kept'
          outcome: Incomplete
          reason: LoadBalancersUnconfirmed
          recheck: true
        revision: load-balancers-5acc8919d5
        startedAt: "2026-12-31T08:05:34.118742Z"
      leftovers:
      - id: upgrade/ingress
        kind: LoadBalancer
        note: its Service had no address or handle
      message: 'load-balancers/delete ended incomplete on attempt 1: this removal
        was not confirmed: upgrade/ingress; kept: Service upgrade/kept'
      name: delete
      phase: Incomplete
      policy: load-balancers
      record:
        assets:
        - kind: LoadBalancer
          object: upgrade/ingress
          objectKind: Service
          since: "2026-12-31T08:05:36Z"
          state: Unconfirmed
          uid: 20d3c96b-6c51-422f-bd58-5531b53b8150
        - ids:
          - a82e1a24ad3f76193893792e58b85a6a-0123456789abcdef.elb.eu-west-1.amazonaws.com
          kind: LoadBalancer
          object: upgrade/kept
          objectKind: Service
          since: "2026-12-31T08:05:34Z"
          state: Kept
          uid: 4a320ca5-1257-46a0-90fb-8fbe56a342fc
        kept:
        - id: upgrade/kept
          kind: Service
          note: it has the label shoot.gardener.cloud/no-cleanup=true
        removed: 1
        revision: 2
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: db7c1121-ec16-4b2f-8091-96cff5688c2b
    name: inventory-armed-bfe5a23989
    resourceVersion: "478"
    uid: aba69929-cf91-44ac-ad0a-57ee2028df20
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:06Z"
      kind: DemoCluster.example.com
      labels:
        inventory: "true"
      name: inventory-armed
      namespace: upgrade
      uid: db7c1121-ec16-4b2f-8091-96cff5688c2b
    holder:
      kind: DemoCluster.example.com
      name: inventory-armed
      namespace: upgrade
    overrides: []
  status:
    appliedPolicies:
    - name: inventory
      revision: inventory-6c4429e2e9
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: nothing is known that would block the teardown
      reason: Ready
      status: "True"
      type: Ready
    inventory:
      failingSince: "2026-12-31T08:05:06Z"
      problem: 'the cluster cannot be listed: input kubeconfig: Secret upgrade/inventory-armed-kubeconfig
        does not exist'
      revision: 1
    message: 2 steps from inventory will run when the cluster is deleted
    phase: Armed
    plan:
    - holdsAll: true
      kind: approval
      name: listed
      policy: inventory
    - dependsOn:
      - listed
      kind: pod
      name: print
      policy: inventory
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 4
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: b1d54514-5a77-4346-9fd7-500bf4c6207d
    name: inventory-printed-c37cd8706f
    resourceVersion: "947"
    uid: 6f08c725-a37d-4eae-9490-c15a32969401
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:06Z"
      deletionTimestamp: "2026-12-31T08:05:41Z"
      kind: DemoCluster.example.com
      labels:
        inventory: "true"
      name: inventory-printed
      namespace: upgrade
      uid: b1d54514-5a77-4346-9fd7-500bf4c6207d
    deletionConfirmedAt: "2026-12-31T08:05:41Z"
    holder:
      kind: DemoCluster.example.com
      name: inventory-printed
      namespace: upgrade
      released: true
    overrides:
    - action: Approve
      by: admin
      reason: it has been listed
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:50Z"
      message: ""
      reason: Succeeded
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-31T08:05:53.430663Z"
      startedAt: "2026-12-31T08:05:53.430663Z"
    finishedAt: "2026-12-31T08:05:53Z"
    inventory:
      assets:
      - ids:
        - a82e1a24ad3f76193893792e58b85a6a-0123456789abcdef.elb.eu-west-1.amazonaws.com
        kind: LoadBalancer
        object: upgrade/kept
        objectKind: Service
        since: "2026-12-31T08:05:42Z"
        state: Kept
        uid: 4a320ca5-1257-46a0-90fb-8fbe56a342fc
      - driver: ebs.csi.aws.com
        ids:
        - vol-f3209ff88ced4fa77
        kind: Volume
        object: archive
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:42Z"
        state: Kept
        uid: 71552db6-960f-4240-a170-83bef4ad3051
      - driver: ebs.csi.aws.com
        ids:
        - vol-9f58374b67efc86e7
        kind: Volume
        object: data
        objectKind: PersistentVolume
        since: "2026-12-31T08:05:42Z"
        state: Awaited
        uid: fddcfc3d-3b95-43ef-97d9-dbe38ea0a487
      kubeSystemUID: 1b78e170-b39e-4b2e-bee3-dfc1c3cc6db9
      revision: 2
      takenAt: "2026-12-31T08:05:42Z"
      watchedSince: "2026-12-31T08:05:42Z"
    message: 2 steps succeeded, and no pod is left
    overrides:
    - seenAt: "2026-12-31T08:05:50.724579Z"
    phase: Succeeded
    policies:
    - name: inventory
      revision: inventory-6c4429e2e9
    startedAt: "2026-12-31T08:05:42Z"
    steps:
    - approval: true
      attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:50.724579Z"
          startedAt: "2026-12-31T08:05:50.724579Z"
        number: 1
        result:
          finishedAt: "2026-12-31T08:05:50.724579Z"
          message: 'approved by admin: it has been listed'
          outcome: Succeeded
          reason: Approved
        revision: inventory-6c4429e2e9
        startedAt: "2026-12-31T08:05:50.724579Z"
      holdsAll: true
      message: 'inventory/listed was approved by admin: it has been listed'
      name: listed
      phase: Succeeded
      policy: inventory
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:53.430663Z"
          startedAt: "2026-12-31T08:05:53.370410Z"
        deadline: "2026-12-31T08:25:50.724579Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:50.752528Z"
          name: inventory-printe-print-7152b97d91-1
          namespace: teardown-work
          uid: 1c2493fa-45a8-4bfb-be0f-3eb5dbfb4c87
        result:
          container: main
          details: {}
          exitCode: 0
          finishedAt: "2026-12-31T08:05:53.370410Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          logs:
            bytes: 506
            namespace: teardown-work
            secret: inventory-printe-print-7152b97d91-1-logs
          message: container main exited 0
          outcome: Succeeded
          reason: Completed
        revision: inventory-6c4429e2e9
        startedAt: "2026-12-31T08:05:50.724579Z"
      message: 'inventory/print succeeded on attempt 1: container main exited 0'
      name: print
      phase: Succeeded
      policy: inventory
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 18f9a1b9-a0ee-44c0-96bf-19348ec825de
    name: not-ready-661c63bfe3
    resourceVersion: "404"
    uid: d2f8c329-8be8-4f16-86d8-fb22f40077fb
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      kind: DemoCluster.example.com
      labels:
        inputs: "true"
      name: not-ready
      namespace: upgrade
      uid: 18f9a1b9-a0ee-44c0-96bf-19348ec825de
    holder:
      kind: DemoCluster.example.com
      name: not-ready
      namespace: upgrade
    overrides: []
  status:
    appliedPolicies:
    - name: inputs
      revision: inputs-2d6f38765a
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:05Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-31T08:05:05Z"
      message: 'inputs/read would fail: input cloud: Secret upgrade/not-ready-cloud
        does not exist, and no copy of it was saved'
      reason: InputMissing
      status: "False"
      type: Ready
    message: 1 step from inputs will run when the cluster is deleted
    phase: Armed
    plan:
    - kind: pod
      name: read
      policy: inputs
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:05Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
    name: running-8677e1a36f
    resourceVersion: "788"
    uid: fc9ce466-1103-4e3d-914f-f967b691e581
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        inputs: "true"
        waiting: "true"
      name: running
      namespace: upgrade
      uid: aa33c2e6-df51-4af2-bc5f-11415a81d51f
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: running
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:05Z"
      message: ""
      reason: Running
      status: "False"
      type: Blocked
    message: 'waiting/pod is on attempt 1: container main is running (0 of 3 steps
      have ended)'
    phase: Running
    policies:
    - name: inputs
      revision: inputs-2d6f38765a
    - name: waiting
      revision: waiting-2188c018c8
    savedInputs:
    - kind: Secret
      name: running-cloud
    - kind: ConfigMap
      name: running-settings
    startedAt: "2026-12-31T08:05:33Z"
    steps:
    - message: inputs/read waits for waiting/pod, waiting/job
      name: read
      phase: Pending
      policy: inputs
    - attempts:
      - deadline: "2026-12-31T08:25:33.948101Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:34.083904Z"
          name: running-pod-c0abfdf5f6-1
          namespace: teardown-work
          uid: 87cbf2f4-6eea-4ae4-83bd-5167801bf23b
        progress: container main is running
        revision: waiting-2188c018c8
        startedAt: "2026-12-31T08:05:33.948101Z"
      message: 'waiting/pod is on attempt 1: container main is running'
      name: pod
      phase: Running
      policy: waiting
    - attempts:
      - deadline: "2026-12-31T08:25:33.948101Z"
        number: 1
        objects:
        - kind: Job
          launchedAt: "2026-12-31T08:05:34.073773Z"
          name: running-job-41b02b0649-1
          namespace: teardown-work
          uid: cb9007a4-b9c8-4084-b0ac-7f05d1d42312
        progress: 'pod running-job-41b02b0649-1-dr94t: container main is running'
        revision: waiting-2188c018c8
        startedAt: "2026-12-31T08:05:33.948101Z"
      message: 'waiting/job is on attempt 1: pod running-job-41b02b0649-1-dr94t: container
        main is running'
      name: job
      phase: Running
      policy: waiting
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:18Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 055738b6-1366-4d7e-b76a-d645052c4cf1
    name: shoot-34cdf54195
    resourceVersion: "529"
    uid: b3e14b39-c413-44b4-b4fa-52626464f3b0
  spec:
    cluster:
      creationTimestamp: "2026-12-31T08:05:18Z"
      kind: Shoot.core.gardener.cloud
      labels:
        records: "true"
      name: shoot
      namespace: garden-dev
      shoot:
        project: dev
        provider: local
        region: north
        technicalID: shoot--dev--shoot
      uid: 055738b6-1366-4d7e-b76a-d645052c4cf1
    holder:
      declared: true
      kind: Extension.extensions.gardener.cloud
      name: teardown
      namespace: shoot--dev--shoot
    overrides: []
    secondHold:
      missing: the Shoot has no Extension of type teardown-final, which has to be
        registered and switched on beside teardown
  status:
    appliedPolicies:
    - name: records
      revision: records-77ba985ac2
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:18Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-31T08:05:18Z"
      message: nothing is known that would block the teardown
      reason: Ready
      status: "True"
      type: Ready
    message: 1 step from records will run when the cluster is deleted
    phase: Armed
    plan:
    - kind: pod
      name: delete
      policy: records
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-31T08:05:06Z"
    generation: 3
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: b62e2952-3da3-45b6-b9ff-99cc36a82e33
    name: succeeded-2fcc5f3de8
    resourceVersion: "856"
    uid: 3df5d758-67ef-4fff-adb8-298609bb2204
  spec:
    choices:
    - name: records
      parameters:
        zone: example.org
    cluster:
      creationTimestamp: "2026-12-31T08:05:05Z"
      deletionTimestamp: "2026-12-31T08:05:33Z"
      kind: DemoCluster.example.com
      labels:
        fences: "true"
        records: "true"
      name: succeeded
      namespace: upgrade
      uid: b62e2952-3da3-45b6-b9ff-99cc36a82e33
    deletionConfirmedAt: "2026-12-31T08:05:33Z"
    holder:
      kind: DemoCluster.example.com
      name: succeeded
      namespace: upgrade
      released: true
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:06Z"
      message: ""
      reason: Succeeded
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-31T08:05:41.271998Z"
      startedAt: "2026-12-31T08:05:41.271998Z"
    finishedAt: "2026-12-31T08:05:41Z"
    firstReachedAt: "2026-12-31T08:05:29Z"
    kubeSystemUID: 1b78e170-b39e-4b2e-bee3-dfc1c3cc6db9
    message: 3 steps succeeded, and no pod is left
    phase: Succeeded
    policies:
    - name: fences
      revision: fences-23b59a1422
    - name: records
      revision: records-77ba985ac2
    startedAt: "2026-12-31T08:05:34Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:37.497664Z"
          startedAt: "2026-12-31T08:05:37.484023Z"
        deadline: "2026-12-31T08:25:34.091598Z"
        number: 1
        result:
          finishedAt: "2026-12-31T08:05:37.484023Z"
          logs:
            bytes: 416
            namespace: teardown-work
            secret: succeeded-default-0bed4b6cbf-1-logs
          message: the cluster has admitted no new LoadBalancer Service, Ingress,
            Gateway, PersistentVolumeClaim or VolumeSnapshot since 2026-12-31T08:05:37Z
          outcome: Succeeded
          reason: Fenced
        revision: fences-23b59a1422
        startedAt: "2026-12-31T08:05:34.091598Z"
      message: 'fences/default succeeded on attempt 1: the cluster has admitted no
        new LoadBalancer Service, Ingress, Gateway, PersistentVolumeClaim or VolumeSnapshot
        since 2026-12-31T08:05:37Z'
      name: default
      phase: Succeeded
      policy: fences
      record:
        fence:
          policy: teardown-fence-4f53cda18c
          quietSince: "2026-12-31T08:05:37.273177Z"
          shutAt: "2026-12-31T08:05:36.273177Z"
        revision: 3
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:37.484023Z"
          startedAt: "2026-12-31T08:05:37.404549Z"
        deadline: "2026-12-31T08:25:34.091598Z"
        number: 1
        result:
          finishedAt: "2026-12-31T08:05:37.404549Z"
          logs:
            bytes: 381
            namespace: teardown-work
            secret: succeeded-listed-48d9463b83-1-logs
          message: the cluster has admitted no new object of cronjobs.batch since
            2026-12-31T08:05:37Z
          outcome: Succeeded
          reason: Fenced
        revision: fences-23b59a1422
        startedAt: "2026-12-31T08:05:34.091598Z"
      message: 'fences/listed succeeded on attempt 1: the cluster has admitted no
        new object of cronjobs.batch since 2026-12-31T08:05:37Z'
      name: listed
      phase: Succeeded
      policy: fences
      record:
        fence:
          policy: teardown-fence-5bd63bbf3f
          quietSince: "2026-12-31T08:05:37.165184Z"
          shutAt: "2026-12-31T08:05:36.165184Z"
        resources:
        - name: cronjobs.batch
          resources:
          - cronjobs.batch
        revision: 3
    - attempts:
      - cleaning:
          finishedAt: "2026-12-31T08:05:41.271998Z"
          startedAt: "2026-12-31T08:05:41.214892Z"
        deadline: "2026-12-31T08:25:34.091598Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-31T08:05:34.228511Z"
          name: succeeded-delete-68df52ddaf-1
          namespace: teardown-work
          uid: fd0acf26-dabe-47a1-8367-6ff9977288ad
        - kind: Pod
          launchedAt: "2026-12-31T08:05:38.387998Z"
          name: succeeded-delete-68df52ddaf-1-verify
          namespace: teardown-work
          uid: f552fbf2-9adb-4607-a8a0-d41ed63c0422
        parameters:
          zone: example.org
        result:
          container: main
          details: {}
          exitCode: 0
          finishedAt: "2026-12-31T08:05:41.214892Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          logs:
            bytes: 353
            namespace: teardown-work
            secret: succeeded-delete-68df52ddaf-1-logs
          message: container main exited 0; verify passed
          outcome: Succeeded
          reason: Verified
        revision: records-77ba985ac2
        startedAt: "2026-12-31T08:05:34.091598Z"
      message: 'records/delete succeeded on attempt 1: container main exited 0; verify
        passed'
      name: delete
      phase: Succeeded
      policy: records
kind: List
metadata:
  resourceVersion: ""

apiVersion: v1
items:
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    generation: 4
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 04692016-4444-4156-b50b-13c8bb04cd24
    name: abandoned-eb220e97be
    resourceVersion: "535"
    uid: 3f881858-3f80-4bbf-a48e-3e281b82fc0c
  spec:
    choices:
    - name: every-field
      parameters:
        mode: fast
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        every-field: "true"
      name: abandoned
      namespace: upgrade
      uid: 04692016-4444-4156-b50b-13c8bb04cd24
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: abandoned
      namespace: upgrade
      released: true
    overrides:
    - action: Release
      by: admin
      reason: the policy is suspended
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: ""
      reason: Abandoned
      status: "False"
      type: Blocked
    finishedAt: "2026-12-27T10:06:05Z"
    inventory:
      assets:
      - kind: LoadBalancer
        object: upgrade/ingress
        since: "2026-12-27T10:06:05Z"
        state: Unconfirmed
        uid: 0843e847-f76c-4f6c-b44e-f276fd2a952e
        vanished: true
      kubeSystemUID: fcfa2728-3b30-4a7c-9db5-75797ef87326
      revision: 3
      takenAt: "2026-12-27T10:06:05Z"
      watchedSince: "2026-12-27T10:06:05Z"
    message: 'released by admin: the policy is suspended; not done: every-field/pod,
      every-field/job, every-field/fence and 5 more'
    overrides:
    - seenAt: "2026-12-27T10:06:05.451347Z"
    phase: Abandoned
    policies:
    - name: every-field
      revision: every-field-674fd3f6ca
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - message: every-field/pod was abandoned after 0 attempts
      name: pod
      phase: Abandoned
      policy: every-field
    - message: every-field/job was abandoned after 0 attempts
      name: job
      phase: Abandoned
      policy: every-field
    - message: every-field/fence was abandoned after 0 attempts
      name: fence
      phase: Abandoned
      policy: every-field
    - message: every-field/sweep was abandoned after 0 attempts
      name: sweep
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
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    annotations:
      teardown.extensions.gardener.cloud/rehearse: plan-sbf9ddzbb2
    creationTimestamp: "2026-12-27T10:06:03Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
    name: armed-2bff57068a
    resourceVersion: "434"
    uid: c935df39-756e-414a-b8c3-6ae38d02e50b
  spec:
    choices:
    - name: records
      parameters:
        zone: example.org
    cluster:
      kind: DemoCluster.example.com
      labels:
        fences: "true"
        inputs: "true"
        records: "true"
      name: armed
      namespace: upgrade
      uid: 63b1bec4-d06b-48cb-8ba4-d216065ae6e8
    holder:
      kind: DemoCluster.example.com
      name: armed
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: 'fences/default, fences/listed would fail: the cluster cannot be reached:
        input kubeconfig: Secret upgrade/armed-kubeconfig does not exist'
      reason: ClusterUnreachable
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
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
      finishedAt: "2026-12-27T10:06:04Z"
      request: plan-sbf9ddzbb2
      steps:
      - kind: fence
        logs:
          bytes: 112
          namespace: teardown-work
          secret: armed-default-7be47822d1-rehearsal-logs
        message: would refuse every new LoadBalancer Service or PersistentVolumeClaim
        name: default
        outcome: Succeeded
        policy: fences
      - kind: fence
        logs:
          bytes: 112
          namespace: teardown-work
          secret: armed-listed-ec25ca22d3-rehearsal-logs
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
    creationTimestamp: "2026-12-27T10:06:04Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 4bbc2a5d-c9d3-4cac-8403-5b1b40861f9d
    name: blocked-to-mend-5f6bd55677
    resourceVersion: "648"
    uid: 1a895f0c-4bbe-4598-a2f3-05a709757e2a
  spec:
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        failing: "true"
      name: blocked-to-mend
      namespace: upgrade
      uid: 4bbc2a5d-c9d3-4cac-8403-5b1b40861f9d
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: blocked-to-mend
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:09Z"
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 11:06:08Z'
      reason: StepKeepsFailing
      status: "True"
      type: Blocked
    message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
      left over: Disk disk-1; next attempt at 11:06:08Z'
    phase: Blocked
    policies:
    - name: failing
      revision: failing-04eb1d14fd
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-27T10:06:08.122027Z"
          startedAt: "2026-12-27T10:06:08.052924Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-27T10:06:05.313529Z"
          name: blocked-to-mend-login-1a11d7ac3b-1
          namespace: teardown-work
          uid: cd22c0f7-21b2-482a-bb69-2b57f799feb2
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
          finishedAt: "2026-12-27T10:06:08.052924Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          inputs: 627b88aa11
          logs:
            bytes: 140
            namespace: teardown-work
            secret: blocked-to-mend-login-1a11d7ac3b-1-logs
          message: 'container main exited 3: AccessDenied; left over: Disk disk-1'
          outcome: Failed
          reason: ContainerFailed
          retryAfter: 1h0m0s
        revision: failing-04eb1d14fd
        startedAt: "2026-12-27T10:06:05.214824Z"
      leftovers:
      - id: disk-1
        kind: Disk
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 11:06:08Z'
      name: login
      nextAttemptAt: "2026-12-27T11:06:08.052924Z"
      phase: BackingOff
      policy: failing
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: b182a024-1b9f-4495-a5b5-cd8b06f70239
    name: blocked-to-skip-d104fee37e
    resourceVersion: "651"
    uid: b9eb65dc-ac58-4163-abf6-e48c4f477088
  spec:
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        failing: "true"
      name: blocked-to-skip
      namespace: upgrade
      uid: b182a024-1b9f-4495-a5b5-cd8b06f70239
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: blocked-to-skip
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:09Z"
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 11:06:08Z'
      reason: StepKeepsFailing
      status: "True"
      type: Blocked
    message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
      left over: Disk disk-1; next attempt at 11:06:08Z'
    phase: Blocked
    policies:
    - name: failing
      revision: failing-04eb1d14fd
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-27T10:06:08.175653Z"
          startedAt: "2026-12-27T10:06:08.116144Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-27T10:06:05.318319Z"
          name: blocked-to-skip-login-587f7eb40c-1
          namespace: teardown-work
          uid: 015a29e5-5c9a-4d79-aaad-c6801e5e464c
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
          finishedAt: "2026-12-27T10:06:08.116144Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          inputs: 81dd660ec5
          logs:
            bytes: 140
            namespace: teardown-work
            secret: blocked-to-skip-login-587f7eb40c-1-logs
          message: 'container main exited 3: AccessDenied; left over: Disk disk-1'
          outcome: Failed
          reason: ContainerFailed
          retryAfter: 1h0m0s
        revision: failing-04eb1d14fd
        startedAt: "2026-12-27T10:06:05.218324Z"
      leftovers:
      - id: disk-1
        kind: Disk
      message: 'failing/login failed on attempt 1: container main exited 3: AccessDenied;
        left over: Disk disk-1; next attempt at 11:06:08Z'
      name: login
      nextAttemptAt: "2026-12-27T11:06:08.116144Z"
      phase: BackingOff
      policy: failing
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    generation: 3
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 9448be59-6ee1-4ee9-b38c-15ba399047e8
    name: incomplete-005213d8e1
    resourceVersion: "639"
    uid: f70a8937-b07f-4ac6-bd25-bffd83bf677e
  spec:
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        load-balancers: "true"
      name: incomplete
      namespace: upgrade
      uid: 9448be59-6ee1-4ee9-b38c-15ba399047e8
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: incomplete
      namespace: upgrade
      released: true
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: ""
      reason: Incomplete
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-27T10:06:08.429237Z"
      startedAt: "2026-12-27T10:06:08.417510Z"
    finishedAt: "2026-12-27T10:06:08Z"
    inventory:
      assets:
      - kind: LoadBalancer
        object: upgrade/ingress
        since: "2026-12-27T10:06:05Z"
        state: Unconfirmed
        uid: 0843e847-f76c-4f6c-b44e-f276fd2a952e
        vanished: true
      kubeSystemUID: fcfa2728-3b30-4a7c-9db5-75797ef87326
      revision: 3
      takenAt: "2026-12-27T10:06:05Z"
      watchedSince: "2026-12-27T10:06:05Z"
    kubeSystemUID: fcfa2728-3b30-4a7c-9db5-75797ef87326
    message: 'released without a clean result; left over: LoadBalancer upgrade/ingress'
    phase: Incomplete
    policies:
    - name: load-balancers
      revision: load-balancers-5acc8919d5
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - attempts:
      - check:
          finishedAt: "2026-12-27T10:06:08.509648Z"
          startedAt: "2026-12-27T10:06:08.429237Z"
        cleaning:
          finishedAt: "2026-12-27T10:06:08.417510Z"
          startedAt: "2026-12-27T10:06:08.408769Z"
        number: 1
        result:
          details:
            leftovers:
            - id: upgrade/ingress
              kind: LoadBalancer
              note: its Service had no address
          finishedAt: "2026-12-27T10:06:08.408769Z"
          logs:
            bytes: 413
            namespace: teardown-work
            secret: incomplete-delete-5c6264de4f-1-logs
          message: 'this removal was not confirmed: upgrade/ingress'
          outcome: Incomplete
          reason: LoadBalancersUnconfirmed
          recheck: true
        revision: load-balancers-5acc8919d5
        startedAt: "2026-12-27T10:06:05.214707Z"
      leftovers:
      - id: upgrade/ingress
        kind: LoadBalancer
        note: its Service had no address
      message: 'load-balancers/delete ended incomplete on attempt 1: this removal
        was not confirmed: upgrade/ingress'
      name: delete
      phase: Incomplete
      policy: load-balancers
      record:
        assets:
        - kind: LoadBalancer
          object: upgrade/ingress
          since: "2026-12-27T10:06:07Z"
          state: Unconfirmed
          uid: 0843e847-f76c-4f6c-b44e-f276fd2a952e
        removed: 1
        revision: 2
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-27T10:06:03Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 6a4f455b-d757-4a59-8069-320c9609643d
    name: not-ready-19675cf514
    resourceVersion: "387"
    uid: fb92849f-ca3a-455f-b4de-dbd84da709da
  spec:
    cluster:
      kind: DemoCluster.example.com
      labels:
        inputs: "true"
      name: not-ready
      namespace: upgrade
      uid: 6a4f455b-d757-4a59-8069-320c9609643d
    holder:
      kind: DemoCluster.example.com
      name: not-ready
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:03Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-27T10:06:04Z"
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
    creationTimestamp: "2026-12-27T10:06:03Z"
    finalizers:
    - teardown.extensions.gardener.cloud/teardown
    generation: 2
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: c260a08e-d51f-4f61-ab94-06ebd9305473
    name: running-3cdb0205f9
    resourceVersion: "583"
    uid: d9f13869-c955-4657-85d2-aec737c3554a
  spec:
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        inputs: "true"
        waiting: "true"
      name: running
      namespace: upgrade
      uid: c260a08e-d51f-4f61-ab94-06ebd9305473
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: running
      namespace: upgrade
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:03Z"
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
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - message: inputs/read waits for waiting/pod, waiting/job
      name: read
      phase: Pending
      policy: inputs
    - attempts:
      - number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-27T10:06:05.135465Z"
          name: running-pod-1a67387472-1
          namespace: teardown-work
          uid: 8f58f036-5f62-4ea9-b499-399d5c893fed
        progress: container main is running
        revision: waiting-2188c018c8
        startedAt: "2026-12-27T10:06:05.099902Z"
      message: 'waiting/pod is on attempt 1: container main is running'
      name: pod
      phase: Running
      policy: waiting
    - attempts:
      - number: 1
        objects:
        - kind: Job
          launchedAt: "2026-12-27T10:06:05.139210Z"
          name: running-job-0633f0444f-1
          namespace: teardown-work
          uid: b6281a8c-9fb9-4627-b791-7cae548c5da9
        progress: 'pod running-job-0633f0444f-1-gzvn2: container main is running'
        revision: waiting-2188c018c8
        startedAt: "2026-12-27T10:06:05.099902Z"
      message: 'waiting/job is on attempt 1: pod running-job-0633f0444f-1-gzvn2: container
        main is running'
      name: job
      phase: Running
      policy: waiting
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: Teardown
  metadata:
    creationTimestamp: "2026-12-27T10:06:04Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: bd46aa9c-be11-4787-a232-a1848ca0f46d
    name: shoot-14b9554ce7
    resourceVersion: "429"
    uid: ff4be2c2-d866-421b-b699-5a4828fcb73e
  spec:
    cluster:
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
      uid: bd46aa9c-be11-4787-a232-a1848ca0f46d
    holder:
      declared: true
      kind: Extension.extensions.gardener.cloud
      name: teardown
      namespace: shoot--dev--shoot
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: ""
      reason: Armed
      status: "False"
      type: Blocked
    - lastTransitionTime: "2026-12-27T10:06:04Z"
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
    creationTimestamp: "2026-12-27T10:06:04Z"
    generation: 3
    labels:
      teardown.extensions.gardener.cloud/cluster-uid: 22a23c3c-e733-4825-9f61-da489db34151
    name: succeeded-838102aba4
    resourceVersion: "664"
    uid: 5d360c0f-34ee-4d74-b753-9ba3d2cab658
  spec:
    choices:
    - name: records
      parameters:
        zone: example.org
    cluster:
      deletionTimestamp: "2026-12-27T10:06:05Z"
      kind: DemoCluster.example.com
      labels:
        fences: "true"
        records: "true"
      name: succeeded
      namespace: upgrade
      uid: 22a23c3c-e733-4825-9f61-da489db34151
    deletionConfirmedAt: "2026-12-27T10:06:05Z"
    holder:
      kind: DemoCluster.example.com
      name: succeeded
      namespace: upgrade
      released: true
    overrides: []
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:04Z"
      message: ""
      reason: Succeeded
      status: "False"
      type: Blocked
    finalCleaning:
      finishedAt: "2026-12-27T10:06:10.124585Z"
      startedAt: "2026-12-27T10:06:10.124585Z"
    finishedAt: "2026-12-27T10:06:10Z"
    kubeSystemUID: fcfa2728-3b30-4a7c-9db5-75797ef87326
    message: 3 steps succeeded, and no pod is left
    phase: Succeeded
    policies:
    - name: fences
      revision: fences-23b59a1422
    - name: records
      revision: records-77ba985ac2
    startedAt: "2026-12-27T10:06:05Z"
    steps:
    - attempts:
      - cleaning:
          finishedAt: "2026-12-27T10:06:07.065627Z"
          startedAt: "2026-12-27T10:06:07.059780Z"
        number: 1
        result:
          finishedAt: "2026-12-27T10:06:07.059780Z"
          logs:
            bytes: 387
            namespace: teardown-work
            secret: succeeded-default-d7cc85d289-1-logs
          message: the cluster has admitted no new LoadBalancer Service or PersistentVolumeClaim
            since 2026-12-27T10:06:07Z
          outcome: Succeeded
          reason: Fenced
        revision: fences-23b59a1422
        startedAt: "2026-12-27T10:06:05.226648Z"
      message: 'fences/default succeeded on attempt 1: the cluster has admitted no
        new LoadBalancer Service or PersistentVolumeClaim since 2026-12-27T10:06:07Z'
      name: default
      phase: Succeeded
      policy: fences
      record:
        fence:
          policy: teardown-fence-4f53cda18c
          quietSince: "2026-12-27T10:06:07.046629Z"
          shutAt: "2026-12-27T10:06:06.046629Z"
        revision: 3
    - attempts:
      - cleaning:
          finishedAt: "2026-12-27T10:06:06.986391Z"
          startedAt: "2026-12-27T10:06:06.981433Z"
        number: 1
        result:
          finishedAt: "2026-12-27T10:06:06.981433Z"
          logs:
            bytes: 376
            namespace: teardown-work
            secret: succeeded-listed-38249e64b9-1-logs
          message: the cluster has admitted no new object of cronjobs.batch since
            2026-12-27T10:06:06Z
          outcome: Succeeded
          reason: Fenced
        revision: fences-23b59a1422
        startedAt: "2026-12-27T10:06:05.226648Z"
      message: 'fences/listed succeeded on attempt 1: the cluster has admitted no
        new object of cronjobs.batch since 2026-12-27T10:06:06Z'
      name: listed
      phase: Succeeded
      policy: fences
      record:
        fence:
          policy: teardown-fence-5bd63bbf3f
          quietSince: "2026-12-27T10:06:06.972677Z"
          shutAt: "2026-12-27T10:06:05.972677Z"
        resources:
        - name: cronjobs.batch
          resources:
          - cronjobs.batch
        revision: 3
    - attempts:
      - cleaning:
          finishedAt: "2026-12-27T10:06:10.124585Z"
          startedAt: "2026-12-27T10:06:10.065004Z"
        number: 1
        objects:
        - kind: Pod
          launchedAt: "2026-12-27T10:06:05.268074Z"
          name: succeeded-delete-c3f2e72d39-1
          namespace: teardown-work
          uid: a04692ea-df9f-4bc6-96ce-2ff62399b620
        - kind: Pod
          launchedAt: "2026-12-27T10:06:08.125844Z"
          name: succeeded-delete-c3f2e72d39-1-verify
          namespace: teardown-work
          uid: ca8ed47a-e83e-4425-bbe0-6843a73b0506
        parameters:
          zone: example.org
        result:
          container: main
          details: {}
          exitCode: 0
          finishedAt: "2026-12-27T10:06:10.065004Z"
          images:
          - id: sha256:9a7c03db7cfdf8f4ef7762f0eee3b45f5091bd2e04dc378b4925f86e877f6215
            name: localhost/busybox:dev
          logs:
            bytes: 353
            namespace: teardown-work
            secret: succeeded-delete-c3f2e72d39-1-logs
          message: container main exited 0; verify passed
          outcome: Succeeded
          reason: Verified
        revision: records-77ba985ac2
        startedAt: "2026-12-27T10:06:05.226648Z"
      message: 'records/delete succeeded on attempt 1: container main exited 0; verify
        passed'
      name: delete
      phase: Succeeded
      policy: records
kind: List
metadata:
  resourceVersion: ""

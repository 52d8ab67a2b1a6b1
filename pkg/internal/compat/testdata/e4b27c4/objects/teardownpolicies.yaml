apiVersion: v1
items:
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"approval"},"spec":{"maxClustersPerHour":10,"selector":{"matchLabels":{"approval":"true"}},"steps":[{"name":"find","pod":{"template":{"spec":{"containers":[{"command":["sh","-c","echo '{\"outputs\": {\"id\": \"42\"}}' \u003e/dev/termination-log\n"],"image":"localhost/busybox:dev","name":"main"}]}}}},{"approval":{},"dependsOn":["find"],"name":"sign-off","when":"has(steps.find.outputs.id)"},{"dependsOn":["sign-off"],"name":"retire","pod":{"template":{"spec":{"containers":[{"command":["sh","-c","echo retired $TEARDOWN_OUTPUT_FIND_ID"],"image":"localhost/busybox:dev","name":"main"}]}}},"stage":"AfterInfrastructure"}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: approval
    resourceVersion: "359"
    uid: f6fa3f8c-6599-4b10-b5ad-4a46f744b42b
  spec:
    maxClustersPerHour: 10
    selector:
      matchLabels:
        approval: "true"
    steps:
    - name: find
      pod:
        template:
          spec:
            containers:
            - command:
              - sh
              - -c
              - |
                echo '{"outputs": {"id": "42"}}' >/dev/termination-log
              image: localhost/busybox:dev
              name: main
    - approval: {}
      dependsOn:
      - find
      name: sign-off
      when: has(steps.find.outputs.id)
    - dependsOn:
      - sign-off
      name: retire
      pod:
        template:
          spec:
            containers:
            - command:
              - sh
              - -c
              - echo retired $TEARDOWN_OUTPUT_FIND_ID
              image: localhost/busybox:dev
              name: main
      stage: AfterInfrastructure
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 3 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"cloud"},"spec":{"selector":{"matchLabels":{"cloud":"true"}},"steps":[{"cloud":{"action":"Delete","clusterID":"${cluster.name}","credentials":{"secret":"aws"},"disks":"All","endpoint":"http://10.88.0.1:33617","provider":"aws","region":"eu-west-1"},"name":"leaks"}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: cloud
    resourceVersion: "360"
    uid: e274fc79-d5d5-4098-8d70-5a1cb1dc1951
  spec:
    selector:
      matchLabels:
        cloud: "true"
    steps:
    - cloud:
        action: Delete
        clusterID: ${cluster.name}
        credentials:
          secret: aws
        disks: All
        endpoint: http://10.88.0.1:33617
        provider: aws
        region: eu-west-1
      name: leaks
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"every-field"},"spec":{"after":["records"],"inventory":true,"kinds":["DemoCluster.example.com"],"maxClustersPerHour":5,"maxConcurrent":3,"namespaces":["upgrade"],"optIn":true,"parameters":[{"default":"example.com","name":"zone","pattern":"[a-z.]+"},{"enum":["fast","slow"],"name":"mode"}],"selector":{"matchExpressions":[{"key":"tier","operator":"NotIn","values":["production"]}],"matchLabels":{"every-field":"true"}},"steps":[{"cleaningTimeout":"1.5m","creationTimeout":"90s","maxAttempts":2,"name":"pod","onFailure":"Continue","pod":{"clusterAccess":{"clusterRole":"view"},"container":"main","inputs":[{"keepCopy":true,"name":"a","secret":"${cluster.name}-cloud"},{"configMap":"settings-${params.mode}","name":"b"},{"name":"c","shootResource":"dns"}],"preflight":{"args":["true \u003e/dev/null"],"command":["sh","-c"]},"runIn":"ControlPlane","template":{"metadata":{"labels":{"team":"dns"}},"spec":{"containers":[{"command":["echo","\u003cgröße\u003e"],"image":"localhost/busybox:dev","name":"main"}]}},"verify":{"args":["true \u0026\u0026 true"],"command":["sh","-c"]}},"timeout":"1h"},{"dependsOn":["pod"],"job":{"clusterAccess":{"clusterRole":"view"},"container":"main","inputs":[{"keepCopy":true,"name":"a","secret":"${cluster.name}-cloud"},{"configMap":"settings-${params.mode}","name":"b"},{"name":"c","shootResource":"dns"}],"preflight":{"args":["true \u003e/dev/null"],"command":["sh","-c"]},"runIn":"ControlPlane","template":{"spec":{"completions":2,"template":{"metadata":{"labels":{"team":"dns"}},"spec":{"containers":[{"command":["echo","\u003cgröße\u003e"],"image":"localhost/busybox:dev","name":"main"}]}}}},"verify":{"args":["true \u0026\u0026 true"],"command":["sh","-c"]}},"name":"job"},{"name":"shared-input","pod":{"inputs":[{"name":"a","secret":"inventory","shared":true}],"template":{"metadata":{"labels":{"team":"dns"}},"spec":{"containers":[{"command":["echo","\u003cgröße\u003e"],"image":"localhost/busybox:dev","name":"main"}]}}},"stage":"AfterInfrastructure","when":"cluster.labels[?'tier'] == optional.of('test')"},{"fence":{"gracePeriod":"10s","resources":["cronjobs.batch"]},"name":"fence","stage":"BeforeInfrastructure"},{"name":"sweep","sweep":{"exclude":{"matchExpressions":[{"key":"tier","operator":"In","values":["production"]}],"matchLabels":{"example.com/keep":"true"}},"ignoreGroups":["metrics.k8s.io"],"preset":"Workload","quietPeriod":"2s","resources":["configmaps"],"selector":{"matchExpressions":[{"key":"tier","operator":"In","values":["test"]}],"matchLabels":{"example.com/cluster":"${cluster.uid}"}},"skipFinalCheck":true,"stripFinalizers":{"after":"10m","names":["example.com/stuck"]},"target":"Cluster"}},{"name":"sweep-on-the-host","sweep":{"namespace":"argocd","resources":["secrets"],"selector":{"matchLabels":{"example.com/cluster":"${cluster.uid}"}},"target":"Host"}},{"loadBalancers":{"confirmWithin":"1h","confirmation":"Required","finalizers":["example.com/load-balancer"],"quietPeriod":"2s","skipFinalCheck":true},"name":"load-balancers"},{"name":"volumes","volumes":{"quietPeriod":"2s","skipFinalCheck":true,"snapshots":"Delete"}},{"http":{"ca":{"key":"ca.pem","secret":"authorities","shared":true},"intervals":{"pending":"5s","retryable":"1m","temporary":"10s"},"notFoundMeansDone":true,"onTimeout":{"body":"{}","every":"2s","for":"10s","headers":{"X-Zone":"${params.zone}"},"method":"POST","url":"https://localhost/alerts"},"request":{"body":"{\"name\": \"${cluster.name}\"}","headers":{"X-Zone":"${params.zone}"},"method":"PUT","url":"https://localhost/clusters/${cluster.uid}"},"status":{"detailsPath":".error","done":["Retired"],"failed":["Failed"],"headers":{"X-Zone":"${params.zone}"},"pending":["Retiring"],"retryable":["Stalled"],"statePath":".state","url":"https://localhost/clusters/${cluster.uid}"},"token":{"header":"X-Token","keepCopy":true,"key":"token","secret":"${cluster.name}-cloud"}},"name":"http"},{"http":{"ca":{"keepCopy":true,"secret":"${cluster.name}-ca"},"notFoundMeansDone":true,"status":{"url":"https://localhost/clusters/${cluster.uid}"},"token":{"secret":"inventory","shared":true}},"name":"http-with-other-secrets"},{"http":{"followLocation":true,"outputs":{"ticket":".ticket.id"},"request":{"method":"DELETE","url":"https://localhost/clusters/${cluster.uid}"}},"name":"http-with-outputs"},{"dependsOn":["http-with-outputs"],"http":{"request":{"body":"{\"ticket\": \"${steps.http-with-outputs.outputs.ticket}\"}","urlFrom":{"key":"url","secret":"chat","shared":true}}},"name":"http-with-a-secret-url"},{"cloud":{"action":"Delete","clusterID":"${cluster.uid}","credentials":{"keepCopy":true,"secret":"${cluster.name}-cloud"},"disks":"Reclaimable","dns":{"ownerID":"${cluster.uid}","txtPrefix":"owner-","txtWildcardReplacement":"any","zones":["example.com"]},"endpoint":"https://localhost","kinds":["LoadBalancer","TargetGroup","SecurityGroup","NetworkInterface","Volume","Snapshot","DNSRecord"],"maxDeletions":50,"provider":"aws","region":"eu-west-1"},"name":"cloud"},{"cloud":{"action":"Report","clusterID":"${cluster.uid}","credentials":{"secret":"cloud","shared":true},"dns":{"ownerID":"${cluster.uid}","txtSuffix":"-owner","zones":["example.com"]},"endpoint":"https://localhost","provider":"aws"},"name":"cloud-with-shared-credentials"},{"approval":{},"dependsOn":["cloud"],"name":"approval"}],"suspend":true}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: every-field
    resourceVersion: "363"
    uid: de079d32-6c09-436a-af95-891cab1bfdc8
  spec:
    after:
    - records
    inventory: true
    kinds:
    - DemoCluster.example.com
    maxClustersPerHour: 5
    maxConcurrent: 3
    namespaces:
    - upgrade
    optIn: true
    parameters:
    - default: example.com
      name: zone
      pattern: '[a-z.]+'
    - enum:
      - fast
      - slow
      name: mode
    selector:
      matchExpressions:
      - key: tier
        operator: NotIn
        values:
        - production
      matchLabels:
        every-field: "true"
    steps:
    - cleaningTimeout: 1.5m
      creationTimeout: 90s
      maxAttempts: 2
      name: pod
      onFailure: Continue
      pod:
        clusterAccess:
          clusterRole: view
        container: main
        inputs:
        - keepCopy: true
          name: a
          secret: ${cluster.name}-cloud
        - configMap: settings-${params.mode}
          name: b
        - name: c
          shootResource: dns
        preflight:
          args:
          - true >/dev/null
          command:
          - sh
          - -c
        runIn: ControlPlane
        template:
          metadata:
            labels:
              team: dns
          spec:
            containers:
            - command:
              - echo
              - <größe>
              image: localhost/busybox:dev
              name: main
        verify:
          args:
          - true && true
          command:
          - sh
          - -c
      timeout: 1h
    - dependsOn:
      - pod
      job:
        clusterAccess:
          clusterRole: view
        container: main
        inputs:
        - keepCopy: true
          name: a
          secret: ${cluster.name}-cloud
        - configMap: settings-${params.mode}
          name: b
        - name: c
          shootResource: dns
        preflight:
          args:
          - true >/dev/null
          command:
          - sh
          - -c
        runIn: ControlPlane
        template:
          spec:
            completions: 2
            template:
              metadata:
                labels:
                  team: dns
              spec:
                containers:
                - command:
                  - echo
                  - <größe>
                  image: localhost/busybox:dev
                  name: main
        verify:
          args:
          - true && true
          command:
          - sh
          - -c
      name: job
    - name: shared-input
      pod:
        inputs:
        - name: a
          secret: inventory
          shared: true
        template:
          metadata:
            labels:
              team: dns
          spec:
            containers:
            - command:
              - echo
              - <größe>
              image: localhost/busybox:dev
              name: main
      stage: AfterInfrastructure
      when: cluster.labels[?'tier'] == optional.of('test')
    - fence:
        gracePeriod: 10s
        resources:
        - cronjobs.batch
      name: fence
      stage: BeforeInfrastructure
    - name: sweep
      sweep:
        exclude:
          matchExpressions:
          - key: tier
            operator: In
            values:
            - production
          matchLabels:
            example.com/keep: "true"
        ignoreGroups:
        - metrics.k8s.io
        preset: Workload
        quietPeriod: 2s
        resources:
        - configmaps
        selector:
          matchExpressions:
          - key: tier
            operator: In
            values:
            - test
          matchLabels:
            example.com/cluster: ${cluster.uid}
        skipFinalCheck: true
        stripFinalizers:
          after: 10m
          names:
          - example.com/stuck
        target: Cluster
    - name: sweep-on-the-host
      sweep:
        namespace: argocd
        resources:
        - secrets
        selector:
          matchLabels:
            example.com/cluster: ${cluster.uid}
        target: Host
    - loadBalancers:
        confirmWithin: 1h
        confirmation: Required
        finalizers:
        - example.com/load-balancer
        quietPeriod: 2s
        skipFinalCheck: true
      name: load-balancers
    - name: volumes
      volumes:
        quietPeriod: 2s
        skipFinalCheck: true
        snapshots: Delete
    - http:
        ca:
          key: ca.pem
          secret: authorities
          shared: true
        intervals:
          pending: 5s
          retryable: 1m
          temporary: 10s
        notFoundMeansDone: true
        onTimeout:
          body: '{}'
          every: 2s
          for: 10s
          headers:
            X-Zone: ${params.zone}
          method: POST
          url: https://localhost/alerts
        request:
          body: '{"name": "${cluster.name}"}'
          headers:
            X-Zone: ${params.zone}
          method: PUT
          url: https://localhost/clusters/${cluster.uid}
        status:
          detailsPath: .error
          done:
          - Retired
          failed:
          - Failed
          headers:
            X-Zone: ${params.zone}
          pending:
          - Retiring
          retryable:
          - Stalled
          statePath: .state
          url: https://localhost/clusters/${cluster.uid}
        token:
          header: X-Token
          keepCopy: true
          key: token
          secret: ${cluster.name}-cloud
      name: http
    - http:
        ca:
          keepCopy: true
          secret: ${cluster.name}-ca
        notFoundMeansDone: true
        status:
          url: https://localhost/clusters/${cluster.uid}
        token:
          secret: inventory
          shared: true
      name: http-with-other-secrets
    - http:
        followLocation: true
        outputs:
          ticket: .ticket.id
        request:
          method: DELETE
          url: https://localhost/clusters/${cluster.uid}
      name: http-with-outputs
    - dependsOn:
      - http-with-outputs
      http:
        request:
          body: '{"ticket": "${steps.http-with-outputs.outputs.ticket}"}'
          urlFrom:
            key: url
            secret: chat
            shared: true
      name: http-with-a-secret-url
    - cloud:
        action: Delete
        clusterID: ${cluster.uid}
        credentials:
          keepCopy: true
          secret: ${cluster.name}-cloud
        disks: Reclaimable
        dns:
          ownerID: ${cluster.uid}
          txtPrefix: owner-
          txtWildcardReplacement: any
          zones:
          - example.com
        endpoint: https://localhost
        kinds:
        - LoadBalancer
        - TargetGroup
        - SecurityGroup
        - NetworkInterface
        - Volume
        - Snapshot
        - DNSRecord
        maxDeletions: 50
        provider: aws
        region: eu-west-1
      name: cloud
    - cloud:
        action: Report
        clusterID: ${cluster.uid}
        credentials:
          secret: cloud
          shared: true
        dns:
          ownerID: ${cluster.uid}
          txtSuffix: -owner
          zones:
          - example.com
        endpoint: https://localhost
        provider: aws
      name: cloud-with-shared-credentials
    - approval: {}
      dependsOn:
      - cloud
      name: approval
    suspend: true
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 15 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"failing"},"spec":{"selector":{"matchLabels":{"failing":"true"}},"steps":[{"name":"login","pod":{"inputs":[{"name":"cloud","secret":"${cluster.name}-cloud"}],"template":{"spec":{"containers":[{"command":["sh","-c","grep -q valid-token /teardown/inputs/cloud/token \u0026\u0026 exec echo logged in\necho access denied\necho '{\"message\": \"AccessDenied\", \"retryAfter\": \"1h\", \"leftovers\": [{\"kind\": \"Disk\", \"id\": \"disk-1\"}]}' \\\n  \u003e/dev/termination-log\nexit 3\n"],"image":"localhost/busybox:dev","name":"main"}]}}}}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: failing
    resourceVersion: "352"
    uid: efc8f572-b992-4928-99d0-705c86d7ab10
  spec:
    selector:
      matchLabels:
        failing: "true"
    steps:
    - name: login
      pod:
        inputs:
        - name: cloud
          secret: ${cluster.name}-cloud
        template:
          spec:
            containers:
            - command:
              - sh
              - -c
              - |
                grep -q valid-token /teardown/inputs/cloud/token && exec echo logged in
                echo access denied
                echo '{"message": "AccessDenied", "retryAfter": "1h", "leftovers": [{"kind": "Disk", "id": "disk-1"}]}' \
                  >/dev/termination-log
                exit 3
              image: localhost/busybox:dev
              name: main
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"fences"},"spec":{"selector":{"matchLabels":{"fences":"true"}},"steps":[{"fence":{"gracePeriod":"1s"},"name":"default"},{"fence":{"gracePeriod":"1s","resources":["cronjobs.batch"]},"name":"listed"}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: fences
    resourceVersion: "355"
    uid: 5f1b294c-0dfa-48a7-8174-1847fcc560a0
  spec:
    selector:
      matchLabels:
        fences: "true"
    steps:
    - fence:
        gracePeriod: 1s
      name: default
    - fence:
        gracePeriod: 1s
        resources:
        - cronjobs.batch
      name: listed
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 2 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"inputs"},"spec":{"after":["waiting"],"selector":{"matchLabels":{"inputs":"true"}},"steps":[{"name":"read","pod":{"inputs":[{"keepCopy":true,"name":"cloud","secret":"${cluster.name}-cloud"},{"configMap":"${cluster.name}-settings","keepCopy":true,"name":"settings"}],"template":{"spec":{"containers":[{"command":["sh","-ec","cd /teardown/inputs; grep valid-token cloud/token; cat settings/region"],"image":"localhost/busybox:dev","name":"main"}]}}}}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: inputs
    resourceVersion: "350"
    uid: 0b9cfb6b-d115-4f89-b2bd-f8c18d011b66
  spec:
    after:
    - waiting
    selector:
      matchLabels:
        inputs: "true"
    steps:
    - name: read
      pod:
        inputs:
        - keepCopy: true
          name: cloud
          secret: ${cluster.name}-cloud
        - configMap: ${cluster.name}-settings
          keepCopy: true
          name: settings
        template:
          spec:
            containers:
            - command:
              - sh
              - -ec
              - cd /teardown/inputs; grep valid-token cloud/token; cat settings/region
              image: localhost/busybox:dev
              name: main
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"inventory"},"spec":{"inventory":true,"selector":{"matchLabels":{"inventory":"true"}},"steps":[{"approval":{},"name":"listed"},{"dependsOn":["listed"],"name":"print","pod":{"template":{"spec":{"containers":[{"command":["cat","/teardown/inventory.json"],"image":"localhost/busybox:dev","name":"main"}]}}}}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: inventory
    resourceVersion: "362"
    uid: c0e9898a-1dbd-446d-b750-05f07f908e58
  spec:
    inventory: true
    selector:
      matchLabels:
        inventory: "true"
    steps:
    - approval: {}
      name: listed
    - dependsOn:
      - listed
      name: print
      pod:
        template:
          spec:
            containers:
            - command:
              - cat
              - /teardown/inventory.json
              image: localhost/busybox:dev
              name: main
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 2 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"load-balancers"},"spec":{"inventory":true,"selector":{"matchLabels":{"load-balancers":"true"}},"steps":[{"loadBalancers":{"confirmWithin":"2s","quietPeriod":"1s"},"name":"delete"}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: load-balancers
    resourceVersion: "357"
    uid: 98075ef5-3579-46b4-9788-620df01034c4
  spec:
    inventory: true
    selector:
      matchLabels:
        load-balancers: "true"
    steps:
    - loadBalancers:
        confirmWithin: 2s
        quietPeriod: 1s
      name: delete
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    creationTimestamp: "2026-12-31T08:04:59Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/from-values: fd53018bb6
    name: records
    resourceVersion: "332"
    uid: ae450849-c975-4ede-897f-5202148da742
  spec:
    parameters:
    - default: example.com
      name: zone
      pattern: '[a-z.]+'
    selector:
      matchLabels:
        records: "true"
    steps:
    - name: delete
      pod:
        template:
          spec:
            containers:
            - command:
              - sh
              - -c
              - env | grep -o "^TEARDOWN_[A-Z_]*"; ls /teardown; echo "zone $TEARDOWN_PARAM_ZONE"
              image: localhost/busybox:dev
              name: main
        verify:
          command:
          - echo
          - no record is left
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:01Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"waiting"},"spec":{"selector":{"matchLabels":{"waiting":"true"}},"steps":[{"name":"pod","pod":{"inputs":[{"keepCopy":true,"name":"cloud","secret":"${cluster.name}-cloud"}],"template":{"spec":{"containers":[{"command":["sh","-c","echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after the upgrade"],"image":"localhost/busybox:dev","name":"main"}]}}}},{"job":{"template":{"spec":{"template":{"spec":{"containers":[{"command":["sh","-c","echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after the upgrade"],"image":"localhost/busybox:dev","name":"main"}]}}}}},"name":"job"}]}}
    creationTimestamp: "2026-12-31T08:05:03Z"
    generation: 1
    name: waiting
    resourceVersion: "347"
    uid: 4e607e4d-0f3e-440f-ab7d-6500e22cb615
  spec:
    selector:
      matchLabels:
        waiting: "true"
    steps:
    - name: pod
      pod:
        inputs:
        - keepCopy: true
          name: cloud
          secret: ${cluster.name}-cloud
        template:
          spec:
            containers:
            - command:
              - sh
              - -c
              - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done;
                echo after the upgrade
              image: localhost/busybox:dev
              name: main
    - job:
        template:
          spec:
            template:
              spec:
                containers:
                - command:
                  - sh
                  - -c
                  - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done;
                    echo after the upgrade
                  image: localhost/busybox:dev
                  name: main
      name: job
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T08:05:03Z"
      message: 2 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
kind: List
metadata:
  resourceVersion: ""

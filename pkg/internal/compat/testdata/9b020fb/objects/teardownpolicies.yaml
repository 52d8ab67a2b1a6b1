apiVersion: v1
items:
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"every-field"},"spec":{"after":["records"],"inventory":true,"kinds":["DemoCluster.example.com"],"maxConcurrent":3,"namespaces":["upgrade"],"optIn":true,"parameters":[{"default":"example.com","name":"zone","pattern":"[a-z.]+"},{"enum":["fast","slow"],"name":"mode"}],"selector":{"matchExpressions":[{"key":"tier","operator":"NotIn","values":["production"]}],"matchLabels":{"every-field":"true"}},"steps":[{"cleaningTimeout":"1.5m","creationTimeout":"90s","maxAttempts":2,"name":"pod","onFailure":"Continue","pod":{"clusterAccess":{"clusterRole":"view"},"container":"main","inputs":[{"keepCopy":true,"name":"a","secret":"${cluster.name}-cloud"},{"configMap":"settings-${params.mode}","name":"b"},{"name":"c","shootResource":"dns"}],"preflight":{"args":["true \u003e/dev/null"],"command":["sh","-c"]},"runIn":"ControlPlane","template":{"metadata":{"labels":{"team":"dns"}},"spec":{"containers":[{"command":["echo","\u003cgröße\u003e"],"image":"localhost/busybox:dev","name":"main"}]}},"verify":{"args":["true \u0026\u0026 true"],"command":["sh","-c"]}},"timeout":"1h"},{"dependsOn":["pod"],"job":{"clusterAccess":{"clusterRole":"view"},"container":"main","inputs":[{"keepCopy":true,"name":"a","secret":"${cluster.name}-cloud"},{"configMap":"settings-${params.mode}","name":"b"},{"name":"c","shootResource":"dns"}],"preflight":{"args":["true \u003e/dev/null"],"command":["sh","-c"]},"runIn":"ControlPlane","template":{"spec":{"completions":2,"template":{"metadata":{"labels":{"team":"dns"}},"spec":{"containers":[{"command":["echo","\u003cgröße\u003e"],"image":"localhost/busybox:dev","name":"main"}]}}}},"verify":{"args":["true \u0026\u0026 true"],"command":["sh","-c"]}},"name":"job"},{"fence":{"gracePeriod":"10s","resources":["cronjobs.batch"]},"name":"fence"},{"name":"sweep","sweep":{"exclude":{"matchExpressions":[{"key":"tier","operator":"In","values":["production"]}],"matchLabels":{"example.com/keep":"true"}},"ignoreGroups":["metrics.k8s.io"],"preset":"Workload","quietPeriod":"2s","resources":["configmaps"],"selector":{"matchExpressions":[{"key":"tier","operator":"In","values":["test"]}],"matchLabels":{"example.com/cluster":"${cluster.uid}"}},"skipFinalCheck":true,"stripFinalizers":{"after":"10m","names":["example.com/stuck"]},"target":"Cluster"}},{"loadBalancers":{"confirmWithin":"1h","confirmation":"Required","finalizers":["example.com/load-balancer"],"quietPeriod":"2s","skipFinalCheck":true},"name":"load-balancers"},{"name":"volumes","volumes":{"quietPeriod":"2s","skipFinalCheck":true}},{"http":{"ca":{"key":"ca.pem","secret":"authorities","shared":true},"intervals":{"pending":"5s","retryable":"1m","temporary":"10s"},"notFoundMeansDone":true,"onTimeout":{"body":"{}","every":"2s","for":"10s","headers":{"X-Zone":"${params.zone}"},"method":"POST","url":"https://localhost/alerts"},"request":{"body":"{\"name\": \"${cluster.name}\"}","headers":{"X-Zone":"${params.zone}"},"method":"PUT","url":"https://localhost/clusters/${cluster.uid}"},"status":{"detailsPath":".error","done":["Retired"],"failed":["Failed"],"headers":{"X-Zone":"${params.zone}"},"pending":["Retiring"],"retryable":["Stalled"],"statePath":".state","url":"https://localhost/clusters/${cluster.uid}"},"token":{"header":"X-Token","keepCopy":true,"key":"token","secret":"${cluster.name}-cloud"}},"name":"http"},{"http":{"ca":{"keepCopy":true,"secret":"${cluster.name}-ca"},"notFoundMeansDone":true,"status":{"url":"https://localhost/clusters/${cluster.uid}"},"token":{"secret":"inventory","shared":true}},"name":"http-with-other-secrets"}],"suspend":true}}
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: every-field
    resourceVersion: "353"
    uid: c3b946d1-ed73-4e80-ad57-b5dd0bd770e5
  spec:
    after:
    - records
    inventory: true
    kinds:
    - DemoCluster.example.com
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
    - fence:
        gracePeriod: 10s
        resources:
        - cronjobs.batch
      name: fence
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
    suspend: true
  status:
    conditions:
    - lastTransitionTime: "2026-12-27T10:06:02Z"
      message: 8 steps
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
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: failing
    resourceVersion: "348"
    uid: ba08cef7-3c31-4725-abe6-c623334b1aad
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
    - lastTransitionTime: "2026-12-27T10:06:02Z"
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
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: fences
    resourceVersion: "350"
    uid: 8f35824e-af84-4d07-a928-2778b72d1f52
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
    - lastTransitionTime: "2026-12-27T10:06:02Z"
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
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: inputs
    resourceVersion: "345"
    uid: 6153f939-e58f-4df0-b7ac-ef862b8616aa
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
    - lastTransitionTime: "2026-12-27T10:06:02Z"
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
        {"apiVersion":"teardown.extensions.gardener.cloud/v1alpha1","kind":"TeardownPolicy","metadata":{"annotations":{},"name":"load-balancers"},"spec":{"inventory":true,"selector":{"matchLabels":{"load-balancers":"true"}},"steps":[{"loadBalancers":{"confirmWithin":"2s","quietPeriod":"1s"},"name":"delete"}]}}
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: load-balancers
    resourceVersion: "352"
    uid: b1e2d7eb-7d9b-4323-85fa-9edb5028d89b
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
    - lastTransitionTime: "2026-12-27T10:06:02Z"
      message: 1 step
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
- apiVersion: teardown.extensions.gardener.cloud/v1alpha1
  kind: TeardownPolicy
  metadata:
    creationTimestamp: "2026-12-27T10:05:59Z"
    generation: 1
    labels:
      teardown.extensions.gardener.cloud/from-values: fd53018bb6
    name: records
    resourceVersion: "331"
    uid: e318ea00-eb94-4da8-83a0-97d56cb5229e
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
    - lastTransitionTime: "2026-12-27T10:06:01Z"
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
    creationTimestamp: "2026-12-27T10:06:02Z"
    generation: 1
    name: waiting
    resourceVersion: "343"
    uid: 6a5672fa-ce87-4dc5-9aee-34bebca76ca8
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
    - lastTransitionTime: "2026-12-27T10:06:02Z"
      message: 2 steps
      observedGeneration: 1
      reason: Valid
      status: "True"
      type: Valid
kind: List
metadata:
  resourceVersion: ""

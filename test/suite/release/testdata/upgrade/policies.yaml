# Each policy chooses the clusters that have its name as a label. All have to be valid in the release.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: waiting}
spec:
  selector: {matchLabels: {waiting: "true"}}
  steps:
  - name: pod
    pod:
      inputs:
      - {name: cloud, secret: "${cluster.name}-cloud", keepCopy: true}
      template: &untilSignalled
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command:
            - sh
            - -c
            - echo before the upgrade; until [ -e /tmp/go ]; do sleep 0.2; done; echo after the upgrade
  - name: job
    job:
      template: {spec: {template: *untilSignalled}}
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: inputs}
spec:
  selector: {matchLabels: {inputs: "true"}}
  after: [waiting]
  steps:
  - name: read
    pod:
      inputs:
      - {name: cloud, secret: "${cluster.name}-cloud", keepCopy: true}
      - {name: settings, configMap: "${cluster.name}-settings", keepCopy: true}
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command: [sh, -ec, 'cd /teardown/inputs; grep valid-token cloud/token; cat settings/region']
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: failing}
spec:
  selector: {matchLabels: {failing: "true"}}
  steps:
  - name: login
    pod:
      inputs:
      - {name: cloud, secret: "${cluster.name}-cloud"}
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command:
            - sh
            - -c
            - |
              grep -q valid-token /teardown/inputs/cloud/token && exec echo logged in
              echo access denied
              echo '{"message": "AccessDenied", "retryAfter": "1h", "leftovers": [{"kind": "Disk", "id": "disk-1"}]}' \
                >/dev/termination-log
              exit 3
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: fences}
spec:
  selector: {matchLabels: {fences: "true"}}
  steps:
  - {name: default, fence: {gracePeriod: 1s}}
  - {name: listed, fence: {gracePeriod: 1s, resources: [cronjobs.batch]}}
---
# No cloud controller runs, so this ends Incomplete.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: load-balancers}
spec:
  selector: {matchLabels: {load-balancers: "true"}}
  inventory: true
  steps:
  - {name: delete, loadBalancers: {confirmWithin: 2s, quietPeriod: 1s}}
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: approval}
spec:
  selector: {matchLabels: {approval: "true"}}
  maxClustersPerHour: 10
  steps:
  - name: find
    pod:
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command:
            - sh
            - -c
            - |
              echo '{"outputs": {"id": "42"}}' >/dev/termination-log
  - {name: sign-off, dependsOn: [find], when: "has(steps.find.outputs.id)", approval: {}}
  - name: retire
    dependsOn: [sign-off]
    stage: AfterInfrastructure
    pod:
      template:
        spec:
          containers:
          - {name: main, image: localhost/busybox:dev, command: [sh, -c, 'echo retired $TEARDOWN_OUTPUT_FIND_ID']}
---
# The test puts the address of the mock of AWS for the endpoint.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: cloud}
spec:
  selector: {matchLabels: {cloud: "true"}}
  steps:
  - name: leaks
    cloud:
      action: Delete
      disks: All
      provider: aws
      region: eu-west-1
      endpoint: http://mock.invalid
      clusterID: ${cluster.name}
      credentials: {secret: aws}
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: inventory}
spec:
  selector: {matchLabels: {inventory: "true"}}
  inventory: true
  steps:
  # A pod gets the inventory as it is when the pod starts. The test approves once the cluster has been listed.
  - {name: listed, approval: {}}
  - name: print
    dependsOn: [listed]
    pod:
      template:
        spec:
          containers:
          - {name: main, image: localhost/busybox:dev, command: [cat, /teardown/inventory.json]}
---
# This sets every field, so that its snapshot has them all. It is suspended, and no step of it runs.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: every-field}
spec:
  selector:
    matchLabels: {every-field: "true"}
    matchExpressions: [{key: tier, operator: NotIn, values: [production]}]
  namespaces: [upgrade]
  kinds: [DemoCluster.example.com]
  optIn: true
  after: [records]
  maxConcurrent: 3
  maxClustersPerHour: 5
  suspend: true
  inventory: true
  parameters:
  - {name: zone, default: example.com, pattern: '[a-z.]+'}
  - {name: mode, enum: [fast, slow]}
  steps:
  - name: pod
    onFailure: Continue
    maxAttempts: 2
    creationTimeout: 90s
    timeout: 1h
    cleaningTimeout: 1.5m
    pod:
      <<: &workload
        container: main
        runIn: ControlPlane
        inputs:
        - {name: a, secret: "${cluster.name}-cloud", keepCopy: true}
        - {name: b, configMap: "settings-${params.mode}"}
        - {name: c, shootResource: dns}
        clusterAccess: {clusterRole: view}
        verify: {command: [sh, -c], args: ['true && true']}
        preflight: {command: [sh, -c], args: ['true >/dev/null']}
      template: &template
        metadata: {labels: {team: dns}}
        spec:
          containers: [{name: main, image: localhost/busybox:dev, command: [echo, "<größe>"]}]
  - name: job
    dependsOn: [pod]
    job:
      <<: *workload
      template: {spec: {completions: 2, template: *template}}
  - name: shared-input
    stage: AfterInfrastructure
    when: cluster.labels[?'tier'] == optional.of('test')
    pod:
      inputs: [{name: a, secret: inventory, shared: true}]
      template: *template
  - name: fence
    stage: BeforeInfrastructure
    fence: {resources: [cronjobs.batch], gracePeriod: 10s}
  - name: sweep
    sweep:
      quietPeriod: 2s
      skipFinalCheck: true
      target: Cluster
      preset: Workload
      resources: [configmaps]
      selector:
        matchLabels: {example.com/cluster: "${cluster.uid}"}
        matchExpressions: [{key: tier, operator: In, values: [test]}]
      exclude:
        matchLabels: {example.com/keep: "true"}
        matchExpressions: [{key: tier, operator: In, values: [production]}]
      stripFinalizers: {names: [example.com/stuck], after: 10m}
      ignoreGroups: [metrics.k8s.io]
  - name: sweep-on-the-host
    sweep:
      target: Host
      namespace: argocd
      resources: [secrets]
      selector: {matchLabels: {example.com/cluster: "${cluster.uid}"}}
  - name: load-balancers
    loadBalancers:
      quietPeriod: 2s
      skipFinalCheck: true
      confirmation: Required
      confirmWithin: 1h
      finalizers: [example.com/load-balancer]
  - name: volumes
    volumes: {quietPeriod: 2s, skipFinalCheck: true, snapshots: Delete}
  - name: http
    http:
      token: {secret: "${cluster.name}-cloud", key: token, keepCopy: true, header: X-Token}
      ca: {secret: authorities, key: ca.pem, shared: true}
      request:
        url: https://localhost/clusters/${cluster.uid}
        method: PUT
        headers: {X-Zone: "${params.zone}"}
        body: '{"name": "${cluster.name}"}'
      status:
        url: https://localhost/clusters/${cluster.uid}
        headers: {X-Zone: "${params.zone}"}
        statePath: .state
        detailsPath: .error
        done: [Retired]
        pending: [Retiring]
        retryable: [Stalled]
        failed: [Failed]
      notFoundMeansDone: true
      onTimeout:
        url: https://localhost/alerts
        method: POST
        headers: {X-Zone: "${params.zone}"}
        body: '{}'
        every: 2s
        for: 10s
      intervals: {pending: 5s, retryable: 1m, temporary: 10s}
  - name: http-with-other-secrets
    http:
      token: {secret: inventory, shared: true}
      ca: {secret: "${cluster.name}-ca", keepCopy: true}
      status: {url: "https://localhost/clusters/${cluster.uid}"}
      notFoundMeansDone: true
  - name: http-with-outputs
    http:
      request: {url: "https://localhost/clusters/${cluster.uid}", method: DELETE}
      followLocation: true
      outputs: {ticket: .ticket.id}
  - name: http-with-a-secret-url
    dependsOn: [http-with-outputs]
    http:
      request:
        urlFrom: {secret: chat, key: url, shared: true}
        body: '{"ticket": "${steps.http-with-outputs.outputs.ticket}"}'
  - name: cloud
    cloud:
      action: Delete
      provider: aws
      region: eu-west-1
      clusterID: ${cluster.uid}
      credentials: {secret: "${cluster.name}-cloud", keepCopy: true}
      kinds: [LoadBalancer, TargetGroup, SecurityGroup, NetworkInterface, Volume, Snapshot, DNSRecord]
      disks: Reclaimable
      dns: {ownerID: "${cluster.uid}", zones: [example.com], txtPrefix: owner-, txtWildcardReplacement: any}
      maxDeletions: 50
      endpoint: https://localhost
  - name: cloud-with-shared-credentials
    cloud:
      action: Report
      provider: aws
      clusterID: ${cluster.uid}
      credentials: {secret: cloud, shared: true}
      dns: {ownerID: "${cluster.uid}", zones: [example.com], txtSuffix: -owner}
      endpoint: https://localhost
  - name: approval
    dependsOn: [cloud]
    approval: {}

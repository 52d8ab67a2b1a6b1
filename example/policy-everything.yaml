# Many kinds of step in a chain, for clusters labelled teardown=everything. All but the last two work
# inside the dying cluster, so it needs a kubeconfig: a Shoot has one, a DemoCluster has the Secret
# NAME-kubeconfig. The last step needs a system of yours, and the Secret "inventory" in teardown-work.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: everything
spec:
  selector:
    matchLabels: {teardown: everything}
  steps:
  - name: fence
    fence: {gracePeriod: 10s}

  - name: load-balancers
    dependsOn: [fence]
    loadBalancers: {}

  - name: volumes
    dependsOn: [load-balancers]
    volumes: {}

  - name: workload
    dependsOn: [volumes]
    sweep:
      preset: Workload
      selector:
        matchLabels: {example.com/cluster: "${cluster.name}"}
      exclude:
        matchLabels: {example.com/lifecycle: persistent}

  - name: records
    dependsOn: [workload]
    pod:
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command: [sh, -c, 'echo "deleting api.$TEARDOWN_CLUSTER_NAME.example.com"']

  - name: inventory
    dependsOn: [records]
    timeout: 1h
    http:
      token: {secret: inventory, shared: true}
      ca: {secret: inventory, shared: true}
      request:
        url: https://inventory.example.com/clusters/${cluster.uid}/retire
        body: '{"name": "${cluster.name}"}'
      status:
        url: https://inventory.example.com/clusters/${cluster.uid}
        statePath: .state
        detailsPath: .error.message
        done: [Retired]
        pending: [Retiring]
        retryable: [Stalled]
        failed: [Failed]
      intervals: {pending: 5s}

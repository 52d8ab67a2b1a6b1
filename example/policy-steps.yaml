# Several dependent cleanups, for clusters whose owner asks for them. The scripts stand in for real ones.
# Apply policy-dns.yaml too: this policy comes after it.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: storage
spec:
  selector: {}
  kinds: [DemoCluster.example.com]
  namespaces: [default]
  optIn: true
  after: [dns]
  maxConcurrent: 10
  steps:
  - name: snapshots
    job:
      template:
        spec:
          completionMode: Indexed
          completions: 3
          parallelism: 3
          podFailurePolicy:
            rules:
            - action: Ignore
              onPodConditions: [{type: DisruptionTarget}]
          template:
            spec:
              containers:
              - name: main
                image: localhost/busybox:dev
                command: [sh, -c, 'echo "deleting the snapshots in zone $JOB_COMPLETION_INDEX"']
  - name: disks
    dependsOn: [snapshots]
    pod:
      inputs:
      - {name: cloud, secret: "${cluster.name}-cloud", keepCopy: true}
      verify:
        command: [sh, -c, 'echo "no disk has the tag $TEARDOWN_CLUSTER_UID"']
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command:
            - sh
            - -c
            - |
              echo "logging in with $(cat /teardown/inputs/cloud/token)"
              echo '{"message": "1 disk deleted", "resolved": [{"kind": "Disk", "id": "disk-1"}]}' > /dev/termination-log
  - name: notify
    dependsOn: [disks]
    onFailure: Continue
    maxAttempts: 2
    timeout: 1m
    pod:
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command: [echo, "$(TEARDOWN_CLUSTER_NAME) is gone"]

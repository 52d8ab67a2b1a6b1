# The chart's values in the local cluster.
image:
  repository: localhost/gardener-extension-teardown
  tag: dev
triggers:
  resources:
  - group: example.com
    version: v1
    kind: DemoCluster
    resource: democlusters
    markers:
      annotations: [example.com/paused, example.com/delete-for-move]
      fields: [spec.paused]

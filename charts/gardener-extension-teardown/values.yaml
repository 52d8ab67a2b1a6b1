# No image is published. Build one with "make image" or the Dockerfile, and name it here.
image:
  repository: localhost/gardener-extension-teardown
  # A tag, or a digest such as sha256:... The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

triggers:
  gardener:
    # Serve Extensions of type teardown. "auto" does so if gardenlet installs the chart, or the
    # cluster has Gardener's Extension kind. It lets the controller run pods in any namespace.
    enabled: auto
    ignoreOperationAnnotation: false
  # Other kinds of cluster, held by a finalizer. Their CRDs may come later.
  resources: []
  # - group: example.com
  #   version: v1
  #   kind: DemoCluster
  #   resource: democlusters
  #   # Nothing starts for an object that carries one of these.
  #   markers:
  #     annotations: [example.com/delete-for-move]
  #     labels: []
  #     fields: [spec.paused]
  #   # Built-in steps reach the cluster through the Secret NAME-kubeconfig beside it.
  #   kubeconfig: {secretSuffix: -kubeconfig, key: value}

# It holds pods, logs, snapshots and saved inputs, and survives an uninstall.
workNamespace:
  name: teardown-work
  create: true
  # The Pod Security level that is enforced there. Pods are restricted unless their template says otherwise.
  podSecurity: baseline

# Start no attempt of any step. Running ones go on, and deletions stay held.
suspend: false
# How many steps may run at once, across all clusters. A policy can have a limit of its own.
maxConcurrentSteps: 200

backoff:
  # The first quickRetries failures are retried after delay. Then it doubles, up to maxDelay.
  delay: 4s
  quickRetries: 6
  maxDelay: 5m
  # A step is blocked once it has failed quickRetries times, and for this long.
  blockedAfter: 3m

inputs:
  # For triggers.resources: let the controller get Secrets and ConfigMaps by name, in these
  # namespaces or, if there are none, in all.
  enabled: true
  namespaces: []
  # How often keepCopy renews the copies of a living cluster's inputs.
  copyInterval: 5m

hostSweep:
  # What a sweep with "target: Host" may list, watch and delete in this cluster. By default nothing.
  rules: []
  # - apiGroups: [rbac.authorization.k8s.io]
  #   resources: [clusterrolebindings, clusterroles]
  # Let it patch them too, which a sweep's stripFinalizers needs.
  stripFinalizers: false

# Receipts past any of these limits are removed, oldest first, with their logs.
retention:
  maxAge: 720h
  maxCount: 5000
  maxBytes: 256Mi

replicaCount: 1
maxConcurrentReconciles: 20
logLevel: info
logFormat: json
resources:
  requests: {cpu: 20m, memory: 128Mi}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

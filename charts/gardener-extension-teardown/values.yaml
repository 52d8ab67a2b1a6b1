# No image is published. A chart from "make dist" or "make image-push" names the one that was built with it.
image:
  repository: localhost/gardener-extension-teardown
  # A tag, or a digest such as sha256:... The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
# The image that cloud steps run.
cloudImage:
  # The default is teardown-cloud, beside image.repository.
  repository: ""
  # A tag or a digest. The default is image.tag or, if that is a digest, the chart's appVersion.
  tag: ""

# Add the policy "observe". It reports what every cluster leaves, deletes nothing, and never blocks.
# In "make registration", it also switches the extension on for every Shoot that does not disable it.
observe: false

# TeardownPolicies: each one's spec, by its name.
policies: {}
#  dns:
#    selector: {matchLabels: {dns: managed}}
#    steps:
#    - name: records
#      pod: {template: {spec: {containers: [{name: main, image: registry.example/dns-cleanup:1.4}]}}}

# Follow a seed's conventions: network-policy labels, priority classes and a VerticalPodAutoscaler.
# "auto" does so if gardenlet installs the chart.
seed: auto
# This cluster's name in receipts and notifications. gardenlet gives the seed's.
seedName: ""
# Gardener's image vector, as text. A container in a policy can give an entry's name as its image.
imageVectorOverwrite: ""

triggers:
  gardener:
    # Serve Extensions of type teardown. "auto" does so if gardenlet installs the chart, or the
    # cluster has Gardener's Extension kind. It lets the controller run pods in any namespace.
    enabled: auto
    ignoreOperationAnnotation: false
    # Tell a Shoot's owner, in a condition, that its teardown would fail. "auto" does so if gardenlet installs the chart.
    reportReadiness: auto
  clusterAPI:
    # Hold Cluster API's Clusters.
    enabled: false
    # v1beta1 for Cluster API before 1.11.
    version: v1beta2
    # Register the hook that holds Clusters with a topology. It needs Cluster API's feature gate RuntimeSDK.
    # "auto" does so unless Helm finds that gate off. "helm template" cannot look.
    hook: auto
    # Hold Clusters without a topology too, with an admission policy that refuses Cluster API's deletes.
    holdWithoutTopology: false
    # That of Cluster API's core controller, in any namespace. The admission policy refuses only its deletes.
    serviceAccountName: capi-manager
    certificate:
      # The chart makes a certificate for the hook that lasts ten years. Raise this to rotate it.
      generation: 1
      # Or name a Secret of yours, such as cert-manager's, with tls.crt, tls.key and ca.crt.
      secretName: ""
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
  #   # The optional initializedField is set once the cluster's API server has started.
  #   kubeconfig: {secretSuffix: -kubeconfig, key: value, initializedField: status.initialized}

# It holds pods, logs, snapshots and saved inputs, and survives an uninstall.
workNamespace:
  name: teardown-work
  create: true
  # The Pod Security level that is enforced there. Pods are restricted unless their template says otherwise.
  podSecurity: baseline

teardownPods:
  # For pods whose template names none. On a seed the default is gardener-system-300.
  priorityClassName: ""
  # Secrets in the work namespace. A pod in a Shoot's control plane gets copies of them for its attempt.
  imagePullSecrets: []
  # - name: registry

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
  # For all but Shoots: let the controller get Secrets and ConfigMaps by name, in these
  # namespaces or, if there are none, in all.
  enabled: true
  namespaces: []
  # How often keepCopy renews the copies of a living cluster's inputs.
  copyInterval: 5m

readiness:
  # An armed Teardown is checked when its cluster or a policy changes, and otherwise this often.
  interval: 1h
  checksPerSecond: 10

inventory:
  # How often a living cluster is listed, if a policy asks for an inventory.
  interval: 10m

hostSweep:
  # What a sweep with "target: Host" may list, watch and delete in this cluster. By default nothing.
  rules: []
  # - apiGroups: [rbac.authorization.k8s.io]
  #   resources: [clusterrolebindings, clusterroles]
  # A rule with a namespace is for sweeps that name it. The namespace has to exist.
  # - {namespace: argocd, apiGroups: [""], resources: [secrets]}
  # Let it patch them too, which a sweep's stripFinalizers needs.
  stripFinalizers: false

notifications:
  # Who is told of blocked teardowns, approvals and leftovers.
  receivers: []
  # - name: on-call
  #   # Slack or CloudEvents.
  #   format: Slack
  #   # A Secret in the work namespace, with the key url. It may also have token and ca.crt.
  #   secret: teardown-chat
  #   # These are the default. Succeeded can be added.
  #   events: [Blocked, WaitingForApproval, NotReady, Incomplete, Abandoned]
  #   # How long a Slack message waits for one more cluster with the same cause.
  #   groupWait: 30s

# Receipts past any of these limits are removed, oldest first, with their logs. maxAge spares those with open leftovers.
retention:
  maxAge: 720h
  maxCount: 5000
  maxBytes: 256Mi

receipts:
  # The private key that signs receipts, in PEM: Ed25519, ECDSA or RSA. Without it, the controller keeps its own in
  # the Secret gardener-extension-teardown-signing-key, which you may also create yourself.
  signingKey: ""
  # On Gardener, the garden's namespace for the receipts of all seeds. With "", nothing is published.
  archiveNamespace: teardown-receipts
  # 400 days. It holds for the owners' copies too.
  archiveMaxAge: 9600h

monitoring:
  # A PrometheusRule, which needs the Prometheus operator's CRD. The namespace is the release's by default.
  # On a seed, the alerts also go to Gardener's aggregate Prometheus.
  alerts:
    enabled: false
    namespace: ""
    labels: {}
    # Where your on-call can read docs/operations.md.
    runbookURL: docs/operations.md
  # A ConfigMap with a dashboard for Grafana or Plutono.
  dashboard:
    enabled: false
    namespace: ""
    labels: {grafana_dashboard: "1"}

# "auto" is 2 on a seed, and 1 elsewhere.
replicaCount: auto
maxConcurrentReconciles: 20
logLevel: info
logFormat: json
# Enough for 1,000 clusters; docs/reference/performance.md has the figures.
resources:
  requests: {cpu: 20m, memory: 128Mi}
# On a seed the default is gardener-system-900.
priorityClassName: ""
vpa:
  # "auto" follows seed.
  enabled: auto
  updateMode: Recreate
# The controller's environment variables, such as HTTPS_PROXY and NO_PROXY.
env: []
# The Job that removes the finalizers before an uninstall. "auto" leaves it out of "helm template".
uninstallHook: auto
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

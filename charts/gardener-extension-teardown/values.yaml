# "make generate" writes docs/reference/values.md from the comments of this file. Indented comments are examples.

## Policies and kinds of cluster

# Add the policy "observe". It reports what every cluster leaves, deletes nothing, and never blocks.
# In "make registration", it also switches the extension on for every Shoot that does not disable it.
# See docs/gardener.md#observe.
observe: false
# TeardownPolicies to create. Each key is a policy's name, and its value is the policy's spec. See docs/policies.md.
#   dns:
#     selector: {matchLabels: {dns: managed}}
#     steps:
#     - name: records
#       pod: {template: {spec: {containers: [{name: main, image: registry.example/dns-cleanup:1.4}]}}}
policies: {}
# Follow the conventions of a Gardener seed: network-policy labels, priority classes and a VerticalPodAutoscaler.
# `auto` is on if gardenlet installs the chart.
seed: auto
# This cluster's name in signed receipts and notifications. If gardenlet installs the chart, the seed's name is used.
seedName: ""
# A Gardener image vector, as text. A container in a policy can use the name of an entry as its `image`.
imageVectorOverwrite: ""

triggers:
  gardener:
    # Hold the deletion of Shoots. This lets the controller run pods in any namespace. `auto` is on if gardenlet installs
    # the chart, if `seed` is `true`, or if Helm finds Gardener's Extension kind. With `helm template`, set `true` or `false`.
    enabled: auto
    # Gardener's standard option: reconcile a changed Extension even without gardenlet's operation annotation.
    ignoreOperationAnnotation: false
    # Show a teardown that would fail as a condition of its Shoot. `auto` is on if gardenlet installs the chart.
    # In any other installation, gardenlet does not find the controller's heartbeat, and shows the condition as `Unknown`.
    reportReadiness: auto
  clusterAPI:
    # Hold the deletion of Cluster API's Clusters. See docs/other-platforms.md#cluster-api.
    enabled: false
    # The API version of those Clusters. Use `v1beta1` for Cluster API before 1.11.
    version: v1beta2
    # Register the hook that holds Clusters with a topology. The hook needs Cluster API's feature gate `RuntimeSDK`.
    # `auto` is on unless Helm finds that gate off. With `helm template`, `auto` is always on.
    hook: auto
    # Hold Clusters without a topology too, with an admission policy that refuses Cluster API's deletes.
    holdWithoutTopology: false
    # The ServiceAccount of Cluster API's core controller, in any namespace. The admission policy refuses only its deletes.
    serviceAccountName: capi-manager
    certificate:
      # The chart makes a certificate for the hook that lasts ten years. Increase this number to rotate the certificate.
      generation: 1
      # A Secret with your own certificate for the hook, such as cert-manager's. It needs `tls.crt`, `tls.key` and `ca.crt`.
      secretName: ""
  # Other kinds of cluster, which a finalizer holds. Their CRDs may be installed later. See docs/other-platforms.md#other-kinds.
  #   - group: example.com
  #     version: v1
  #     kind: DemoCluster
  #     resource: democlusters
  #     # Nothing starts for an object that has one of these.
  #     markers:
  #       annotations: [example.com/delete-for-move]
  #       labels: []
  #       fields: [spec.paused]
  #     # Built-in steps reach the cluster through the Secret NAME-kubeconfig in the same namespace.
  #     # The optional initializedField is set once the cluster's API server has started.
  #     kubeconfig: {secretSuffix: -kubeconfig, key: value, initializedField: status.initialized}
  resources: []

## Steps

workNamespace:
  # The namespace for the pods of steps, saved logs, snapshots of policies and copies of inputs. It stays after an uninstall.
  # It must differ from the release's namespace. Do not change it while a teardown is running.
  name: teardown-work
  # Whether the chart creates the work namespace.
  create: true
  # The Pod Security level that is enforced there. Pods are restricted unless their template says otherwise.
  podSecurity: baseline

cloudImage:
  # The image of `cloud` steps. The default is `teardown-cloud`, beside `image.repository`.
  # In the image vector, it has the name `teardown-cloud`.
  repository: ""
  # A tag or a digest. The default is `image.tag` or, if that is a digest, the chart's `appVersion`.
  tag: ""

teardownPods:
  # The priority class of a step's pod, if its template names none. On a seed, the default is `gardener-system-300`.
  priorityClassName: ""
  # Secrets in the work namespace, for pods that pull from a private registry.
  # A pod in a Shoot's control-plane namespace gets copies of these Secrets for its attempt.
  #   - name: registry
  imagePullSecrets: []

# Start no new attempt of any step. Running attempts go on, and deletions keep waiting.
suspend: false
# How many steps may run at once, across all clusters. A policy can have a limit of its own.
maxConcurrentSteps: 200

backoff:
  # The wait before each of the first retries.
  delay: 4s
  # How many failures are retried after `backoff.delay`. After those, the wait begins to double.
  quickRetries: 6
  # The longest wait before a retry.
  maxDelay: 5m
  # A teardown becomes `Blocked` when a step has used its quick retries and has been failing for this long.
  blockedAfter: 3m

inputs:
  # Let the controller get Secrets and ConfigMaps by name: the inputs and kubeconfigs of clusters that are not Shoots.
  enabled: true
  # Limit that permission to these namespaces. An empty list means all namespaces.
  # The chart creates a Role in each namespace, so each must exist at every install and upgrade.
  namespaces: []
  # How often the controller renews the copy of an input that has `keepCopy`.
  copyInterval: 5m

hostSweep:
  # What a sweep with `target: Host` may list, watch and delete in this cluster.
  #   - apiGroups: [rbac.authorization.k8s.io]
  #     resources: [clusterrolebindings, clusterroles]
  #   # A rule with a namespace is for sweeps that name the namespace. The namespace has to exist.
  #   - {namespace: argocd, apiGroups: [""], resources: [secrets]}
  rules: []
  # Let such a sweep patch those resources too. A sweep's `stripFinalizers` needs that.
  stripFinalizers: false

## Before and after a deletion

readiness:
  # How often the controller checks whether a living cluster's teardown could start. It also checks when the cluster or a
  # policy changes. See docs/check.md#readiness.
  interval: 1h
  # The highest number of readiness checks in one second.
  checksPerSecond: 10

inventory:
  # How often the controller updates a living cluster's inventory. See docs/what-is-deleted.md#the-inventory.
  interval: 10m

notifications:
  # Who is told of blocked teardowns, approvals and leftovers. See docs/notifications.md.
  #   - name: on-call
  #     # Slack or CloudEvents.
  #     format: Slack
  #     # A Secret in the work namespace, with the key url. It may also have token and ca.crt.
  #     secret: teardown-chat
  #     # These are the default. Succeeded can be added.
  #     events: [Blocked, WaitingForApproval, NotReady, Incomplete, Abandoned]
  #     # How long a Slack message waits for one more cluster with the same cause.
  #     groupWait: 30s
  receivers: []

# Receipts past any of these limits are removed with their logs, oldest first. See docs/receipts.md.
retention:
  # How long a receipt is kept, unless it has open leftovers.
  maxAge: 720h
  # How many receipts are kept.
  maxCount: 5000
  # The highest total size of the receipts and their logs.
  maxBytes: 256Mi

receipts:
  # The private key that signs receipts, in PEM: Ed25519, ECDSA or RSA. Without it, the controller keeps its own key in
  # the Secret `gardener-extension-teardown-signing-key`. You may also create that Secret yourself.
  signingKey: ""
  # On Gardener, the garden's namespace for the receipts of all seeds. With `""`, nothing is published.
  archiveNamespace: teardown-receipts
  # How long the garden keeps a receipt, in the archive and in the owner's project. The default is 400 days.
  archiveMaxAge: 9600h

## Monitoring

monitoring:
  alerts:
    # Create a PrometheusRule, which needs the Prometheus operator's CRD. On a seed, the alerts also go to Gardener's
    # aggregate Prometheus. See docs/reference/metrics.md#alerts.
    enabled: false
    # The namespace of the PrometheusRule. The default is the release's namespace.
    namespace: ""
    # The labels of the PrometheusRule.
    labels: {}
    # The address at which your on-call team can read docs/operations.md. Each alert links to its section there.
    runbookURL: docs/operations.md
  dashboard:
    # Create a ConfigMap with a dashboard for Grafana or Plutono.
    enabled: false
    # The namespace of the ConfigMap. The default is the release's namespace.
    namespace: ""
    # The labels of the ConfigMap.
    labels: {grafana_dashboard: "1"}

## The controller

image:
  # The controller's image. No image is published. A chart from `make dist` or `make image-push` names the image that was
  # built with it.
  repository: localhost/gardener-extension-teardown
  # A tag, or a digest such as `sha256:...`. The default is the chart's `appVersion`.
  tag: ""
  # The pull policy of that image.
  pullPolicy: IfNotPresent
# The Secrets with which the controller's image is pulled.
imagePullSecrets: []
# The number of controller pods. One is the leader, and the others are on standby. `auto` is 2 on a seed, and 1 elsewhere.
replicaCount: auto
# How many objects each internal controller reconciles at once. This does not limit the number of running pods.
maxConcurrentReconciles: 20
# `debug`, `info` or `error`.
logLevel: info
# `json` or `text`.
logFormat: json
resources:
  # The requests of the controller's container. For the size that your fleet needs, see docs/install.md.
  requests: {cpu: 20m, memory: 128Mi}
# The priority class of the controller's pod. On a seed, the default is `gardener-system-900`.
priorityClassName: ""
vpa:
  # Create a VerticalPodAutoscaler for the controller. `auto` is on when `seed` is on.
  enabled: auto
  # The update mode of that VerticalPodAutoscaler.
  updateMode: Recreate
# The controller's environment variables. `http` and `cloud` steps use its `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
# Put the host cluster's API server into `NO_PROXY`. Take a URL with a password from a Secret, with `valueFrom`.
# The pods of `cloud` steps get these three values through a Secret. Dying clusters are never reached through a proxy.
env: []
# Whether the chart has the Helm hook that removes the finalizers before an uninstall.
# `auto` is on unless `helm template` renders the chart. See docs/install.md.
uninstallHook: auto
# Annotations of the controller's pod.
podAnnotations: {}
# Labels of the controller's pod.
podLabels: {}
# The node selector of the controller's pod.
nodeSelector: {}
# The tolerations of the controller's pod.
tolerations: []
# The affinity of the controller's pod.
affinity: {}

# "make generate" writes docs/reference/permissions.md from the comments of the rules, here and in the other templates.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}

{{- include "teardown.role" (dict "root" . "suffix" "") }}
## In the whole cluster
rules:
# To know which policies apply, and to manage the policies that come from the chart's values.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownpolicies]
  verbs: [list, watch, create, update, delete]
# To set the condition `Valid`.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownpolicies/status]
  verbs: [patch]
# To create, start and remove Teardowns. `get` reads a Teardown without the cache, before an action that cannot be undone.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns]
  verbs: [create, get, list, watch, patch, delete]
# To record progress and results.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns/status]
  verbs: [update]
# To know which receipts are not yet signed or published.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [list, watch]
# To publish the public key, and to check a receipt before it is published.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownkeys]
  verbs: [create, get, list]
# To report failures and overrides.
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]

{{- include "teardown.role" (dict "root" . "suffix" "-leases" "namespace" .Release.Namespace) }}
## In the controller's namespace
rules:
# To create the two Leases of the next rule.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
# For leader election, and for Gardener's heartbeat.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "teardown.name" . }}-leader-election, gardener-extension-heartbeat]
  verbs: [get, update, patch]
# For leader election.
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]

{{- include "teardown.role" (dict "root" . "suffix" "-signing" "namespace" .Release.Namespace) }}
rules:
# To store the signing key that the controller makes.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
# To read the signing key.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "teardown.name" . }}-signing-key, {{ include "teardown.name" . }}-given-key]
  verbs: [get]

{{- include "teardown.role" (dict "root" . "suffix" "-work" "namespace" .Values.workNamespace.name) }}
## In the work namespace
rules:
{{- include "teardown.podRules" . }}
# To update and remove saved logs and copies of inputs, and to record sent notifications.
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [update, deletecollection]
# To keep signed receipts. The API server asks for `delete` when a published receipt gets its owner.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [create, get, patch, delete]
# To keep snapshots of policies.
- apiGroups: [apps]
  resources: [controllerrevisions]
  verbs: [create, get, list, watch, delete]

{{- define "teardown.podRules" }}
## Where pods run
# The controller always has these rules in the work namespace. With the Gardener trigger, it has them in **every namespace**.
# Each Shoot gets a new control-plane namespace, and RBAC cannot select those namespaces.

# To start an attempt, to check a pod in a dry run, and to clean up. `get` and `list` confirm without the cache that no pod is left.
# `patch` removes a pod's scheduling gate, and shortens a pod's deadline.
- apiGroups: [""]
  resources: [pods]
  verbs: [create, get, list, watch, patch, delete]
# To save the logs.
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
# To start, await and clean up the attempts of `job` steps. `patch` resumes or suspends a Job.
- apiGroups: [batch]
  resources: [jobs]
  verbs: [create, get, list, watch, patch, delete]
# To give a pod default resource requests that its namespace accepts.
- apiGroups: [""]
  resources: [limitranges]
  verbs: [list, watch]
# To find causes that appear only in events, such as a missing volume.
- apiGroups: [""]
  resources: [events]
  verbs: [list, watch]
# `get` reads inputs, a Shoot's kubeconfig, and the values to mask. `create` and `delete` put an input, a token or an
# image pull Secret into the pod's namespace for one attempt.
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [get, create, delete]
{{- end }}

{{- if include "teardown.gardener" . }}
{{- include "teardown.role" (dict "root" . "suffix" "-gardener") }}
## With the Gardener trigger
# These rules apply in the whole cluster.
rules:
# To know whether a Shoot is being deleted, or has only switched the extension off.
- apiGroups: [extensions.gardener.cloud]
  resources: [clusters]
  verbs: [get, list, watch]
# To manage the finalizer and gardenlet's operation annotation.
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions]
  verbs: [list, watch, patch]
# To report the teardown's state and readiness to gardenlet.
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions/status]
  verbs: [patch]
# To know when steps of the stage `AfterInfrastructure` may start.
- apiGroups: [extensions.gardener.cloud]
  resources: [infrastructures]
  verbs: [list]
# To record the names of a Shoot's DNS service in the inventory.
- apiGroups: [dns.gardener.cloud]
  resources: [dnsentries]
  verbs: [list]
# Gardener's library reads the Extension's namespace. The controller also checks whether that namespace is terminating,
# because a missing `kube-apiserver` Deployment then proves nothing.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
# To know whether a Shoot has no API server, or its API server is only down.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [kube-apiserver]
  verbs: [get]
{{- include "teardown.podRules" . }}
{{- end }}

{{- $kinds := include "teardown.kinds" . | fromJsonArray }}
{{- if $kinds }}
{{- include "teardown.role" (dict "root" . "suffix" "-resources") }}
## With Cluster API or another kind
# These rules apply in the whole cluster, for each kind of cluster that the values name.
rules:
{{- range $kinds }}
# To confirm a deletion, and to manage the finalizer. With `holdWithoutTopology`, also to annotate a Cluster whose hold is lost.
- apiGroups: [{{ quote .group }}]
  resources: [{{ quote .resource }}]
  verbs: [get, list, watch, patch]
# To know whether one cluster is being deleted, or the whole CRD.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [{{ printf "%s.%s" .resource .group | quote }}]
  verbs: [get]
{{- end }}
{{- with .Values.inputs.namespaces }}
# To know whether a read failed because the namespace and its Role were deleted, or because a permission is missing.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: {{ toJson . }}
  verbs: [get]
{{- end }}
{{- if .Values.inputs.enabled }}
{{- range .Values.inputs.namespaces | default (list "") }}
{{- include "teardown.role" (dict "root" $ "suffix" "-inputs" "namespace" .) }}
rules:
# To read inputs and kubeconfigs. If `inputs.namespaces` is set, this rule applies only there. `inputs.enabled: false` removes it.
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [get]
{{- end }}
{{- end }}
{{- end }}

{{- $sweeps := dict }}
{{- range (.Values.hostSweep).rules }}
{{- $namespace := .namespace | default "" }}
{{- $_ := set $sweeps $namespace (append (get $sweeps $namespace | default list) .) }}
{{- end }}
{{- range $namespace, $rules := $sweeps }}
{{- include "teardown.role" (dict "root" $ "suffix" "-host-sweep" "namespace" $namespace) }}
## With hostSweep.rules
# A rule with a `namespace` applies only in that namespace.
rules:
{{- range $rules }}
# To sweep the host cluster. RBAC cannot limit this to objects with one cluster's labels, so the controller enforces that limit.
# `patch` removes finalizers, and is granted only with `hostSweep.stripFinalizers`.
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch, delete{{ if $.Values.hostSweep.stripFinalizers }}, patch{{ end }}]
{{- end }}
{{- if not $namespace }}
# To report why a namespace is still terminating. This is granted only for rules without a `namespace`.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
{{- end }}
{{- end }}

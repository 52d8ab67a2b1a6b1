{{- define "teardown.podRules" }}
- apiGroups: [""]
  resources: [pods]
  verbs: [create, get, list, watch, patch, delete]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [create, get, list, watch, patch, delete]
# To give a pod default requests that its namespace admits.
- apiGroups: [""]
  resources: [limitranges]
  verbs: [list, watch]
# Some causes, such as a missing volume, show only in events.
- apiGroups: [""]
  resources: [events]
  verbs: [list, watch]
# To read inputs, mask the values that a pod is given, and put a copy of an input beside a pod.
# They are never listed or cached.
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [get, create, delete]
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}

{{- include "teardown.role" (dict "root" . "suffix" "") }}
rules:
# It writes only those that come from the chart's values.
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownpolicies]
  verbs: [list, watch, create, update, delete]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownpolicies/status]
  verbs: [patch]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns]
  verbs: [create, get, list, watch, patch, delete]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardowns/status]
  verbs: [update]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [list, watch]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownkeys]
  verbs: [create, get, list]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]

{{- include "teardown.role" (dict "root" . "suffix" "-leases" "namespace" .Release.Namespace) }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "teardown.name" . }}-leader-election, gardener-extension-heartbeat]
  verbs: [get, update, patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]

{{- include "teardown.role" (dict "root" . "suffix" "-signing" "namespace" .Release.Namespace) }}
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [{{ include "teardown.name" . }}-signing-key, {{ include "teardown.name" . }}-given-key]
  verbs: [get]

{{- include "teardown.role" (dict "root" . "suffix" "-work" "namespace" .Values.workNamespace.name) }}
rules:
{{- include "teardown.podRules" . }}
# Log archives, and copies of inputs.
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [update, deletecollection]
- apiGroups: [teardown.extensions.gardener.cloud]
  resources: [teardownreceipts]
  verbs: [create, get, patch, delete]
# Snapshots of policies.
- apiGroups: [apps]
  resources: [controllerrevisions]
  verbs: [create, get, list, watch, delete]

{{- if include "teardown.gardener" . }}
{{- include "teardown.role" (dict "root" . "suffix" "-gardener") }}
rules:
- apiGroups: [extensions.gardener.cloud]
  resources: [clusters]
  verbs: [get, list, watch]
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions]
  verbs: [list, watch, patch]
- apiGroups: [extensions.gardener.cloud]
  resources: [extensions/status]
  verbs: [patch]
# To know when steps of the stage AfterInfrastructure may start.
- apiGroups: [extensions.gardener.cloud]
  resources: [infrastructures]
  verbs: [list]
# The inventory records the names of a Shoot's DNS service.
- apiGroups: [dns.gardener.cloud]
  resources: [dnsentries]
  verbs: [list]
# Gardener's reconciler looks at the Extension's namespace.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
# To tell a Shoot that never had an API server from one whose API server is down.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [kube-apiserver]
  verbs: [get]
# Control-plane namespaces come and go, and RBAC cannot select them.
{{- include "teardown.podRules" . }}
{{- end }}

{{- $kinds := include "teardown.kinds" . | fromJsonArray }}
{{- if $kinds }}
{{- include "teardown.role" (dict "root" . "suffix" "-resources") }}
rules:
{{- range $kinds }}
- apiGroups: [{{ quote .group }}]
  resources: [{{ quote .resource }}]
  verbs: [get, list, watch, patch]
# To tell the deletion of a cluster from that of its kind.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [{{ printf "%s.%s" .resource .group | quote }}]
  verbs: [get]
{{- end }}
{{- with .Values.inputs.namespaces }}
# To tell a namespace that has gone, with the Role in it, from a missing permission.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: {{ toJson . }}
  verbs: [get]
{{- end }}
{{- if .Values.inputs.enabled }}
{{- range .Values.inputs.namespaces | default (list "") }}
{{- include "teardown.role" (dict "root" $ "suffix" "-inputs" "namespace" .) }}
rules:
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
rules:
{{- range $rules }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  verbs: [list, watch, delete{{ if $.Values.hostSweep.stripFinalizers }}, patch{{ end }}]
{{- end }}
{{- if not $namespace }}
# To say why a namespace is still terminating.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
{{- end }}
{{- end }}

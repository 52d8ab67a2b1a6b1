{{- /* The name is fixed: two controllers in one cluster would share the Teardowns. */ -}}
{{- define "teardown.name" -}}
gardener-extension-teardown
{{- end }}

{{- define "teardown.selector" -}}
app.kubernetes.io/name: {{ include "teardown.name" . }}
{{- end }}

{{- define "teardown.labels" -}}
{{ include "teardown.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "teardown.keep" -}}
helm.sh/resource-policy: keep
resources.gardener.cloud/keep-object: "true"
{{- end }}

{{- /* Not empty if a setting is true, or is "auto" and what it follows holds. */ -}}
{{- define "teardown.auto" -}}
{{- $setting := first . | toString }}
{{- if or (eq $setting "true") (and (eq $setting "auto") (last .)) }}on{{ end }}
{{- end }}

{{- define "teardown.seed" -}}
{{- include "teardown.auto" (list .Values.seed (hasKey .Values "gardener")) }}
{{- end }}

{{- define "teardown.gardener" -}}
{{- $detected := or (include "teardown.seed" .) (hasKey .Values "gardener") (.Capabilities.APIVersions.Has "extensions.gardener.cloud/v1alpha1/Extension") }}
{{- include "teardown.auto" (list .Values.triggers.gardener.enabled $detected) }}
{{- end }}

{{- /* As JSON. What the values say of the policy "observe" is added to it. */ -}}
{{- define "teardown.policies" -}}
{{- $policies := .Values.policies | default dict | deepCopy }}
{{- if .Values.observe }}
{{- $_ := set $policies "observe" (merge (get $policies "observe" | default dict) (dict "selector" dict "mode" "Observe")) }}
{{- end }}
{{- toJson $policies }}
{{- end }}

{{- define "teardown.seedName" -}}
{{- ((.Values.gardener).seed).name | default .Values.seedName | default "" }}
{{- end }}

{{- /* The Secret in which gardenlet gives the garden's address. It is empty if nothing is published. */ -}}
{{- define "teardown.gardenKubeconfig" -}}
{{- if and (.Values.receipts).archiveNamespace ((.Values.gardener).seed).name }}
{{- (.Values.gardener.garden).genericKubeconfigSecretName | default "" }}
{{- end }}
{{- end }}

{{- /* The kinds that get a finalizer, as JSON. */ -}}
{{- define "teardown.kinds" -}}
{{- $kinds := .Values.triggers.resources | default list }}
{{- if .Values.triggers.clusterAPI.enabled }}
{{- $kinds = append $kinds (dict "group" "cluster.x-k8s.io" "kind" "Cluster" "resource" "clusters") }}
{{- end }}
{{- toJson $kinds }}
{{- end }}

{{- define "teardown.hookSecret" -}}
{{ .Values.triggers.clusterAPI.certificate.secretName | default (printf "%s-hook" (include "teardown.name" .)) }}
{{- end }}

{{- /* A Role, or without a namespace a ClusterRole, bound to the controller. */ -}}
{{- define "teardown.role" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := printf "%s%s" (include "teardown.name" .root) .suffix }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "teardown.labels" .root | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
- {kind: ServiceAccount, name: {{ include "teardown.name" .root }}, namespace: {{ quote .root.Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "teardown.labels" .root | nindent 4 }}
{{- end }}

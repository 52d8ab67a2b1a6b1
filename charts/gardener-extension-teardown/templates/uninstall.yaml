{{- /* By default, only a Helm that talks to a cluster gets this hook. The output of "helm template" is often applied whole, which would run it at once. */ -}}
{{- $wanted := ternary .Values.uninstallHook "auto" (kindIs "bool" .Values.uninstallHook) }}
{{- if include "teardown.auto" (list $wanted (lookup "v1" "Namespace" "" "kube-system")) }}
{{- $name := printf "%s-uninstall" (include "teardown.name" .) }}
{{- $always := dict "helm.sh/hook" "pre-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{- toYaml $always | nindent 4 }}
## While helm uninstall runs
# These rules apply only in the controller's namespace.
rules:
# To read the controller's Deployment.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [{{ include "teardown.name" . }}]
  verbs: [get]
# To stop the controller, which would otherwise add its finalizers again.
- apiGroups: [apps]
  resources: [deployments/scale]
  resourceNames: [{{ include "teardown.name" . }}]
  verbs: [patch]
# To confirm that the controller has stopped.
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{- toYaml $always | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
- {kind: ServiceAccount, name: {{ include "teardown.name" . }}, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-weight: "1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  # Before Helm's own five minutes, so that the hook does not outlive the command.
  activeDeadlineSeconds: 270
  template:
    metadata:
      labels:
        {{- $labels := dict "app.kubernetes.io/name" $name }}
        {{- if include "teardown.seed" . }}
        {{- $labels = merge $labels (dict "networking.gardener.cloud/to-dns" "allowed" "networking.gardener.cloud/to-runtime-apiserver" "allowed") }}
        {{- end }}
        {{- merge $labels (.Values.podLabels | default dict) | toYaml | nindent 8 }}
    spec:
      {{- include "teardown.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
      - name: uninstall
        {{- include "teardown.container" . | nindent 8 }}
        args:
        - prepare-uninstall
        {{- include "teardown.triggerFlags" . | nindent 8 }}
        env:
        - {name: LEADER_ELECTION_NAMESPACE, value: {{ quote .Release.Namespace }}}
{{- end }}

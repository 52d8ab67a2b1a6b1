{{- $seed := include "teardown.seed" . }}
{{- $hook := .Values.triggers.clusterAPI.enabled }}
{{- $garden := include "teardown.gardenKubeconfig" . }}
{{- $labels := include "teardown.labels" . | fromYaml }}
{{- $annotations := dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080" "prometheus.io/name" (include "teardown.name" .) }}
{{- $_ := set $annotations "checksum/config" (list (include "teardown.policies" . | fromJson) .Values.imageVectorOverwrite | toJson | sha256sum) }}
{{- if $seed }}
{{- /* The networks beyond the seed are for http steps. */}}
{{- range list "dns" "runtime-apiserver" "public-networks" "private-networks" }}
{{- $_ := set $labels (printf "networking.gardener.cloud/to-%s" .) "allowed" }}
{{- end }}
{{- $_ := set $labels "networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443" "allowed" }}
{{- end }}
{{- with $garden }}
{{- /* Otherwise the resource manager would remove that Secret as unused. */}}
{{- $_ := set $annotations (printf "reference.resources.gardener.cloud/secret-%s" (sha256sum . | trunc 8)) . }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
    {{- if $seed }}
    high-availability-config.resources.gardener.cloud/type: controller
    {{- end }}
    {{- if hasKey .Values "gardener" }}
    # The token that gardenlet would inject has most of its own rights.
    extensions.gardener.cloud/inject-garden-kubeconfig: "false"
    {{- end }}
  {{- if $seed }}
  annotations:
    # gardenlet starts no operation on a Shoot while one of its extensions is unhealthy or rolling out.
    resources.gardener.cloud/skip-health-check: "true"
  {{- end }}
spec:
  replicas: {{ eq (toString .Values.replicaCount) "auto" | ternary (empty $seed | ternary 1 2) .Values.replicaCount | int }}
  revisionHistoryLimit: 2
  selector:
    matchLabels: {{- include "teardown.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge $labels (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations: {{- mergeOverwrite $annotations (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      {{- include "teardown.pod" . | nindent 6 }}
      containers:
      - name: controller
        {{- include "teardown.container" . | nindent 8 }}
        args:
        {{- include "teardown.triggerFlags" . | nindent 8 }}
        - --policies-file=/etc/teardown/config/policies.json
        - --pod-priority-class={{ .Values.teardownPods.priorityClassName | default (and $seed "gardener-system-300") }}
        {{- range .Values.teardownPods.imagePullSecrets }}
        - {{ printf "--pod-image-pull-secret=%s" .name | quote }}
        {{- end }}
        - {{ printf "--cloud-image=%s" (include "teardown.cloudImage" .) | quote }}
        {{- if $hook }}
        - --cluster-api-cert-dir=/etc/teardown/hook
        {{- end }}
        - --ignore-operation-annotation={{ .Values.triggers.gardener.ignoreOperationAnnotation | default false }}
        {{- if include "teardown.auto" (list (dig "reportReadiness" "auto" .Values.triggers.gardener) (hasKey .Values "gardener")) }}
        - --gardener-report-readiness
        {{- end }}
        {{- with (.Values.gardener).version }}
        - {{ printf "--gardener-version=%s" . | quote }}
        {{- end }}
        {{- range (.Values.notifications).receivers }}
        - {{ printf "--notify=%s" (toJson .) | quote }}
        {{- end }}
        {{- with include "teardown.seedName" . }}
        - {{ printf "--seed-name=%s" . | quote }}
        {{- end }}
        {{- if (.Values.receipts).signingKey }}
        - --signing-key-secret={{ include "teardown.name" . }}-given-key
        {{- end }}
        {{- if $garden }}
        - --garden-kubeconfig=/var/run/secrets/gardener.cloud/garden/generic-kubeconfig/kubeconfig
        - --archive-namespace={{ .Values.receipts.archiveNamespace }}
        - --archive-max-age={{ .Values.receipts.archiveMaxAge | default "9600h" }}
        {{- end }}
        - --suspend={{ .Values.suspend | default false }}
        - --max-concurrent-steps={{ int .Values.maxConcurrentSteps }}
        - --backoff-delay={{ .Values.backoff.delay }}
        - --backoff-quick-retries={{ int .Values.backoff.quickRetries }}
        - --backoff-max-delay={{ .Values.backoff.maxDelay }}
        - --backoff-blocked-after={{ .Values.backoff.blockedAfter }}
        - --input-copy-interval={{ .Values.inputs.copyInterval }}
        - --readiness-interval={{ .Values.readiness.interval }}
        - --readiness-checks-per-second={{ int .Values.readiness.checksPerSecond }}
        - --inventory-interval={{ .Values.inventory.interval }}
        - --retention-max-age={{ .Values.retention.maxAge }}
        - --retention-max-count={{ int .Values.retention.maxCount }}
        - --retention-max-bytes={{ .Values.retention.maxBytes }}
        - --max-concurrent-reconciles={{ int .Values.maxConcurrentReconciles }}
        - --log-level={{ .Values.logLevel }}
        - --log-format={{ .Values.logFormat }}
        env:
        - name: LEADER_ELECTION_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        {{- if .Values.imageVectorOverwrite }}
        - {name: IMAGEVECTOR_OVERWRITE, value: /etc/teardown/config/images.yaml}
        {{- end }}
        {{- with .Values.env }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        volumeMounts:
        - {name: config, mountPath: /etc/teardown/config, readOnly: true}
        {{- if $garden }}
        - {name: garden, mountPath: /var/run/secrets/gardener.cloud/garden/generic-kubeconfig, readOnly: true}
        {{- end }}
        {{- if $hook }}
        - {name: hook, mountPath: /etc/teardown/hook, readOnly: true}
        {{- end }}
        ports:
        {{- if $hook }}
        - {name: hook, containerPort: 9443}
        {{- end }}
        - {name: metrics, containerPort: 8080}
        - {name: health, containerPort: 8081}
        startupProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 1
          failureThreshold: 600
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
      volumes:
      - {name: config, configMap: {name: {{ include "teardown.name" . }}}}
      {{- with $garden }}
      # Optional, so that the controller starts while the garden is down.
      - name: garden
        projected:
          sources:
          - secret: {name: {{ quote . }}, optional: true}
          - secret: {name: garden-access-teardown-receipts, optional: true}
      {{- end }}
      {{- if $hook }}
      - {name: hook, secret: {secretName: {{ include "teardown.hookSecret" . | quote }}}}
      {{- end }}

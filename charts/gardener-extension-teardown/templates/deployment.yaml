apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "teardown.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "teardown.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicaCount }}
  revisionHistoryLimit: 2
  selector:
    matchLabels: {{- include "teardown.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "teardown.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "teardown.name" . }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: controller
        {{- $tag := .Values.image.tag | default .Chart.AppVersion }}
        image: {{ printf "%s%s%s" .Values.image.repository (ternary "@" ":" (hasPrefix "sha256:" $tag)) $tag | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        args:
        - --work-namespace={{ .Values.workNamespace.name }}
        - --gardener-trigger={{ not (empty (include "teardown.gardener" .)) }}
        - --ignore-operation-annotation={{ .Values.triggers.gardener.ignoreOperationAnnotation | default false }}
        {{- range .Values.triggers.resources }}
        - {{ printf "--resource-trigger=%s" (toJson .) | quote }}
        {{- end }}
        {{- with (.Values.gardener).version }}
        - {{ printf "--gardener-version=%s" . | quote }}
        {{- end }}
        - --suspend={{ .Values.suspend | default false }}
        - --max-concurrent-steps={{ int .Values.maxConcurrentSteps }}
        - --backoff-delay={{ .Values.backoff.delay }}
        - --backoff-quick-retries={{ int .Values.backoff.quickRetries }}
        - --backoff-max-delay={{ .Values.backoff.maxDelay }}
        - --backoff-blocked-after={{ .Values.backoff.blockedAfter }}
        - --input-copy-interval={{ .Values.inputs.copyInterval }}
        - --retention-max-age={{ .Values.retention.maxAge }}
        - --retention-max-count={{ int .Values.retention.maxCount }}
        - --retention-max-bytes={{ .Values.retention.maxBytes }}
        - --max-concurrent-reconciles={{ int .Values.maxConcurrentReconciles }}
        - --log-level={{ .Values.logLevel }}
        - --log-format={{ .Values.logFormat }}
        env:
        - name: LEADER_ELECTION_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        ports:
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
        resources: {{- toYaml .Values.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
      {{- with pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}

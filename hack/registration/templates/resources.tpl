{{- define "resources" -}}
  resources:
  - kind: Extension
    type: teardown
    clusterCompatibility: [shoot]
    workerlessSupported: true
    # Before, so that a Shoot which never gets an API server has a teardown too.
    lifecycle: {reconcile: BeforeKubeAPIServer, delete: BeforeKubeAPIServer, migrate: BeforeKubeAPIServer}
    {{- if .Observe }}
    autoEnable: [shoot]
    {{- else }}
    # The value "observe: true" switches it on for every Shoot that does not disable it.
    {{- end }}
  # Only steps of the stage AfterInfrastructure need this one. Switch it on wherever the first one is.
  - kind: Extension
    type: teardown-final
    clusterCompatibility: [shoot]
    workerlessSupported: true
    lifecycle: {reconcile: BeforeKubeAPIServer, delete: AfterKubeAPIServer, migrate: BeforeKubeAPIServer}
    {{- if .Observe }}
    autoEnable: [shoot]
    {{- end }}
{{- end -}}

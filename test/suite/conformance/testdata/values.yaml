# The chart's values in the registration.
backoff: {delay: 2s, maxDelay: 5s}
monitoring: {alerts: {enabled: true}}
imageVectorOverwrite: |
  images:
  - {name: shell, repository: localhost/kubectl, tag: dev}
policies:
  dns:
    selector: {matchLabels: {dns: managed}}
    parameters: [{name: zone, default: example.com, pattern: '[a-z0-9.-]+'}]
    steps:
    - name: records
      pod:
        template:
          spec:
            containers: [{name: main, image: shell, command: [sh, -c, 'echo "deleting $TEARDOWN_CLUSTER_TECHNICAL_ID in $TEARDOWN_PARAM_ZONE"']}]
  slow:
    selector: {matchLabels: {slow: managed}}
    steps:
    - name: wait
      pod:
        template:
          spec:
            containers: [{name: main, image: shell, command: [sh, -c, "trap 'exit 143' TERM; until [ -e /tmp/go ]; do sleep 0.3; done"]}]
  inside:
    selector: {matchLabels: {inside: managed}}
    steps:
    - name: look
      pod:
        clusterAccess: {clusterRole: view}
        template:
          spec:
            containers:
            - name: main
              image: shell
              command: [sh, -c]
              args:
              - |
                set -e
                kubectl get namespace kube-system -o yaml
                kubectl get secrets || true
                cat "$(dirname "$KUBECONFIG")/token"
                until [ -e /tmp/go ]; do sleep 0.3; done
    - name: sweep
      sweep: {resources: [configmaps], quietPeriod: 1s, selector: {matchLabels: {owner: "${cluster.name}"}}}
  late:
    selector: {matchLabels: {late: managed}}
    steps:
    - name: prove
      stage: AfterInfrastructure
      pod:
        template:
          spec:
            containers: [{name: main, image: shell, command: [sh, -c, 'echo "nothing is left of $TEARDOWN_CLUSTER_TECHNICAL_ID"']}]
  mistyped:
    selector: {matchLabels: {mistyped: managed}}
    steps: [{name: a, volume: {}}]

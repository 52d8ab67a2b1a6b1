# The same values are used before and after the upgrade. One failure blocks a step.
backoff: {quickRetries: 1, blockedAfter: 1s}
policies:
  records:
    selector: {matchLabels: {records: "true"}}
    parameters:
    - {name: zone, default: example.com, pattern: '[a-z.]+'}
    steps:
    - name: delete
      pod:
        verify: {command: [echo, no record is left]}
        template:
          spec:
            containers:
            - name: main
              image: localhost/busybox:dev
              command: [sh, -c, 'env | grep -o "^TEARDOWN_[A-Z_]*"; ls /teardown; echo "zone $TEARDOWN_PARAM_ZONE"']

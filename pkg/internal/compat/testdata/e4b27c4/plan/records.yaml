apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  creationTimestamp: "2026-12-31T08:04:59Z"
  generation: 1
  labels:
    teardown.extensions.gardener.cloud/from-values: fd53018bb6
  name: records
  resourceVersion: "332"
  uid: ae450849-c975-4ede-897f-5202148da742
spec:
  parameters:
  - default: example.com
    name: zone
    pattern: '[a-z.]+'
  selector:
    matchLabels:
      records: "true"
  steps:
  - name: delete
    pod:
      template:
        spec:
          containers:
          - command:
            - sh
            - -c
            - env | grep -o "^TEARDOWN_[A-Z_]*"; ls /teardown; echo "zone $TEARDOWN_PARAM_ZONE"
            image: localhost/busybox:dev
            name: main
      verify:
        command:
        - echo
        - no record is left
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:05:01Z"
    message: 1 step
    observedGeneration: 1
    reason: Valid
    status: "True"
    type: Valid

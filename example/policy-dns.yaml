# One pod for every cluster labelled dns=managed. The script stands in for a real cleanup.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: dns
spec:
  selector:
    matchLabels: {dns: managed}
  parameters:
  - {name: zone, default: example.com, pattern: '[a-z0-9.-]+'}
  steps:
  - name: records
    timeout: 5m
    pod:
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            command:
            - sh
            - -c
            - |
              for host in api ingress; do
                echo "deleting $host.$TEARDOWN_CLUSTER_NAME.$TEARDOWN_PARAM_ZONE"
                sleep 1
              done
              echo "2 records deleted" > /dev/termination-log

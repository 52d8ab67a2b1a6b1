apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: demo-disks
spec:
  selector:
    matchLabels: {demo: disks}
  steps:
  - name: detach
    timeout: 10s
    pod:
      template:
        spec:
          containers:
          - name: main
            image: localhost/busybox:dev
            env:
            - {name: ENDPOINT, value: storage.old.example}
            command:
            - sh
            - -c
            - |
              trap 'echo "told to stop; 2 disks are still attached"; exit 0' TERM
              echo "connecting to $ENDPOINT"
              if [ "$ENDPOINT" = storage.old.example ]; then sleep 3600 & wait; fi
              echo "2 disks deleted" | tee /dev/termination-log

apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata:
  name: cloud
spec:
  selector:
    matchLabels: {demo: readme}
  steps:
  - name: disks
    pod:
      verify: {command: [echo, no disk is left]}
      template:
        spec:
          containers: [{name: main, image: localhost/busybox:dev, command: [sh, -c, "sleep 2; echo 2 disks deleted"]}]
  - name: records
    dependsOn: [disks]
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
              echo "deleting api.prod.example.com"; sleep 2
              echo "403: the key may not change this zone"
              echo '{"message": "AccessDenied", "permanent": true, "leftovers": [{"kind": "DNSRecord", "id": "api.prod.example.com"}]}' >/dev/termination-log
              exit 3
  - name: billing
    dependsOn: [records]
    pod:
      template:
        spec:
          containers: [{name: main, image: localhost/busybox:dev, command: [echo, account closed]}]

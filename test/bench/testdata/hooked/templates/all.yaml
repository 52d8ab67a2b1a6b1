apiVersion: v1
kind: ConfigMap
metadata: {name: released}
---
apiVersion: v1
kind: Pod
metadata:
  name: hook
  annotations: {helm.sh/hook: pre-delete, helm.sh/hook-delete-policy: hook-succeeded}
spec:
  restartPolicy: Never
  containers: [{name: main, image: localhost/busybox:dev, command: [echo, done]}]

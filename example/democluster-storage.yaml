# A cluster that opts into policy-steps.yaml, and its credentials. "kubectl delete -f" removes both at
# once; the step then uses the copy that was saved.
apiVersion: v1
kind: Secret
metadata:
  name: warehouse-cloud
  namespace: default
stringData:
  token: not-a-real-token
---
apiVersion: example.com/v1
kind: DemoCluster
metadata:
  name: warehouse
  namespace: default
  labels: {dns: managed}
  annotations:
    teardown.extensions.gardener.cloud/config: "policies: [{name: storage}]"

# These are only given to "plan -f". They have each kind of fault that its JSON can name.
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: invalid}
spec:
  selector: {matchLabels: {invalid: "true"}}
  kinds: [DemoCluster.example.com]
  steps:
  - {name: fence, dependsOn: [absent], fence: {}}
---
apiVersion: teardown.extensions.gardener.cloud/v1alpha1
kind: TeardownPolicy
metadata: {name: warned}
spec:
  selector: {matchLabels: {warned: "true"}}
  steps:
  - {name: leaks, cloud: {provider: aws, clusterID: constant}}
---
apiVersion: example.com/v1
kind: DemoCluster
metadata:
  namespace: upgrade
  name: faulty
  labels: {invalid: "true"}
  annotations: {teardown.extensions.gardener.cloud/config: "polices: []"}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: no-cluster}}
---
not: [yaml

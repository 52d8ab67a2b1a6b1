# Each cluster is named for the state in which the release leaves it.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: upgrade}}
- {apiVersion: v1, kind: Secret, metadata: {name: armed-cloud}, stringData: {token: valid-token}}
- {apiVersion: v1, kind: Secret, metadata: {name: running-cloud}, stringData: {token: valid-token}}
- {apiVersion: v1, kind: Secret, metadata: {name: blocked-to-skip-cloud}, stringData: {token: expired-token}}
- {apiVersion: v1, kind: Secret, metadata: {name: blocked-to-mend-cloud}, stringData: {token: expired-token}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: armed-settings}, data: {region: north}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: running-settings}, data: {region: north}}
- apiVersion: v1
  kind: Service
  metadata: {name: ingress}
  spec: {type: LoadBalancer, ports: [{port: 443}]}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    name: armed
    labels: {records: "true", inputs: "true", fences: "true"}
    annotations:
      teardown.extensions.gardener.cloud/config: "policies: [{name: records, parameters: {zone: example.org}}]"
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: not-ready, labels: {inputs: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: running, labels: {waiting: "true", inputs: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: blocked-to-skip, labels: {failing: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: blocked-to-mend, labels: {failing: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    name: succeeded
    labels: {records: "true", fences: "true"}
    annotations:
      teardown.extensions.gardener.cloud/config: "policies: [{name: records, parameters: {zone: example.org}}]"
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: incomplete, labels: {load-balancers: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata:
    name: abandoned
    labels: {every-field: "true"}
    annotations:
      teardown.extensions.gardener.cloud/config: "policies: [{name: every-field, parameters: {mode: fast}}]"
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: awaiting-approval, labels: {approval: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: cloud-armed, labels: {cloud: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: cloud-running, labels: {cloud: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: cloud-succeeded, labels: {cloud: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: inventory-armed, labels: {inventory: "true"}}
- apiVersion: example.com/v1
  kind: DemoCluster
  metadata: {name: inventory-printed, labels: {inventory: "true"}}

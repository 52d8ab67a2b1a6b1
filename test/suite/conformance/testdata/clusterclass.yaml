apiVersion: infrastructure.cluster.x-k8s.io/v1
kind: TestClusterTemplate
metadata: {namespace: default, name: test}
spec: {template: {spec: {region: north}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1
kind: TestControlPlaneTemplate
metadata: {namespace: default, name: test}
spec: {template: {spec: {size: small}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {namespace: default, name: test}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: TestClusterTemplate, name: test}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1, kind: TestControlPlaneTemplate, name: test}

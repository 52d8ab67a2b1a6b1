# What a garden needs before it takes a Shoot.
apiVersion: v1
kind: Namespace
metadata: {name: garden}
---
apiVersion: v1
kind: Namespace
metadata:
  name: garden-dev
  labels: {gardener.cloud/role: project, project.gardener.cloud/name: dev}
---
apiVersion: v1
kind: Secret
metadata: {namespace: garden, name: dns}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Project
metadata: {name: dev}
spec: {namespace: garden-dev}
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata: {name: provider-local}
spec:
  resources: [{kind: DNSRecord, type: local}, {kind: ControlPlane, type: local}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: local}
spec:
  type: local
  regions: [{name: local}]
  kubernetes: {versions: [{version: 1.34.3}]}
  machineTypes: [{name: local, cpu: "1", gpu: "0", memory: 1Gi, architecture: amd64}]
  machineImages: [{name: local, versions: [{version: 1.0.0, cri: [{name: containerd}], architectures: [amd64]}]}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata: {name: local}
spec:
  provider: {type: local, region: local}
  networks: {pods: 10.88.0.0/16, services: 10.96.0.0/24}
  ingress: {domain: ingress.example.com, controller: {kind: nginx}}
  dns:
    provider:
      type: local
      credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: dns}
    internal:
      type: local
      domain: internal.example.com
      credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: dns}

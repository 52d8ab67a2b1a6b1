# What a garden needs before it takes Shoots with workers on AWS and Azure, and a second project.
apiVersion: v1
kind: Namespace
metadata: {name: garden-other}
---
apiVersion: v1
kind: Namespace
metadata: {name: seed-local}
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata: {name: nodes}
spec:
  resources: [{kind: Network, type: calico}, {kind: OperatingSystemConfig, type: linux}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata: {name: provider-aws}
spec:
  resources: [{kind: ControlPlane, type: aws}, {kind: Infrastructure, type: aws}, {kind: Worker, type: aws}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  type: aws
  regions: [{name: eu-west-1}]
  kubernetes: {versions: [{version: 1.34.3}]}
  machineTypes: [{name: small, cpu: "1", gpu: "0", memory: 1Gi, architecture: amd64}]
  machineImages: [{name: linux, versions: [{version: 1.0.0, cri: [{name: containerd}], architectures: [amd64]}]}]
---
apiVersion: v1
kind: Secret
metadata: {namespace: garden-dev, name: aws}
---
apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata: {namespace: garden-dev, name: aws}
provider: {type: aws}
credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden-dev, name: aws}
---
apiVersion: core.gardener.cloud/v1beta1
kind: ControllerRegistration
metadata: {name: provider-azure}
spec:
  resources: [{kind: ControlPlane, type: azure}, {kind: Infrastructure, type: azure}, {kind: Worker, type: azure}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: azure}
spec:
  type: azure
  regions: [{name: eu-west-1}]
  kubernetes: {versions: [{version: 1.34.3}]}
  machineTypes: [{name: small, cpu: "1", gpu: "0", memory: 1Gi, architecture: amd64}]
  machineImages: [{name: linux, versions: [{version: 1.0.0, cri: [{name: containerd}], architectures: [amd64]}]}]
---
apiVersion: v1
kind: Secret
metadata: {namespace: garden-dev, name: azure}
---
apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata: {namespace: garden-dev, name: azure}
provider: {type: azure}
credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden-dev, name: azure}

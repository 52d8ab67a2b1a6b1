# A stand-in for any Shoot-like kind. No controller acts on it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: democlusters.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: DemoCluster, plural: democlusters, singular: democluster}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true

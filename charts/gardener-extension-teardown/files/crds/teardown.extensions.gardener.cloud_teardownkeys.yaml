---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: teardownkeys.teardown.extensions.gardener.cloud
spec:
  group: teardown.extensions.gardener.cloud
  names:
    kind: TeardownKey
    listKind: TeardownKeyList
    plural: teardownkeys
    singular: teardownkey
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.seed
      name: Seed
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TeardownKey is the public half of a key with which a controller
          signs receipts, or has signed them.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec cannot change.
            properties:
              publicKey:
                description: PublicKey is in PEM.
                maxLength: 8192
                type: string
              seed:
                description: Seed is the only seed whose receipts the key can sign.
                maxLength: 63
                type: string
            required:
            - publicKey
            type: object
            x-kubernetes-validations:
            - message: a key cannot change
              rule: self == oldSelf
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

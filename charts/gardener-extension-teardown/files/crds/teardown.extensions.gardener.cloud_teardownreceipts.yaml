---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: teardownreceipts.teardown.extensions.gardener.cloud
spec:
  group: teardown.extensions.gardener.cloud
  names:
    kind: TeardownReceipt
    listKind: TeardownReceiptList
    plural: teardownreceipts
    shortNames:
    - tdr
    singular: teardownreceipt
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .spec.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TeardownReceipt is a signed statement of how a teardown has ended. The controller makes one after the release, and
          another after each rerun and each resolve. On Gardener it publishes them to the garden.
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
              cluster:
                description: Cluster has the form NAMESPACE/NAME. It is for kubectl
                  get, and is not signed.
                type: string
              envelope:
                description: Envelope holds the statement.
                properties:
                  payload:
                    description: Payload is an in-toto statement, in base64.
                    type: string
                  payloadType:
                    description: PayloadType is application/vnd.in-toto+json.
                    type: string
                  signatures:
                    description: Signatures has the controller's.
                    items:
                      description: Signature is that of a DSSE envelope.
                      properties:
                        keyid:
                          description: KeyID identifies the key.
                          type: string
                        sig:
                          description: Sig is in base64.
                          type: string
                      required:
                      - keyid
                      - sig
                      type: object
                    maxItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - payload
                - payloadType
                - signatures
                type: object
              ownerEnvelope:
                description: OwnerEnvelope holds the part of the statement that a
                  Shoot's owner may see. Only the seed has this field.
                properties:
                  payload:
                    description: Payload is an in-toto statement, in base64.
                    type: string
                  payloadType:
                    description: PayloadType is application/vnd.in-toto+json.
                    type: string
                  signatures:
                    description: Signatures has the controller's.
                    items:
                      description: Signature is that of a DSSE envelope.
                      properties:
                        keyid:
                          description: KeyID identifies the key.
                          type: string
                        sig:
                          description: Sig is in base64.
                          type: string
                      required:
                      - keyid
                      - sig
                      type: object
                    maxItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - payload
                - payloadType
                - signatures
                type: object
              phase:
                description: Phase is the verdict. It is for kubectl get, and is not
                  signed.
                type: string
            required:
            - cluster
            - envelope
            - phase
            type: object
            x-kubernetes-validations:
            - message: a receipt cannot change
              rule: self == oldSelf
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: teardownpolicies.teardown.extensions.gardener.cloud
spec:
  group: teardown.extensions.gardener.cloud
  names:
    kind: TeardownPolicy
    listKind: TeardownPolicyList
    plural: teardownpolicies
    shortNames:
    - tdp
    singular: teardownpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Valid")].status
      name: Valid
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Valid")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TeardownPolicy says what has to run before a cluster may be deleted.
          Operators write it.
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
            description: Spec says which clusters the policy applies to, and what
              runs for them.
            properties:
              after:
                description: After names policies whose steps end first, where they
                  apply too. They have to exist.
                items:
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              kinds:
                description: Kinds limits the policy to these, each as Kind.group,
                  or as Kind for any group.
                items:
                  pattern: ^[A-Z][A-Za-z0-9]*(\.[a-z0-9.-]+)?$
                  type: string
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              maxConcurrent:
                description: MaxConcurrent limits the running steps of this policy,
                  across clusters.
                format: int32
                minimum: 1
                type: integer
              namespaces:
                description: |-
                  Namespaces limits the policy to clusters in these. Unlike labels, a cluster's owner cannot change
                  its namespace. A Shoot's is its project's.
                items:
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
                maxItems: 1000
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              optIn:
                description: OptIn limits the policy to clusters whose TeardownConfig
                  names it.
                type: boolean
              parameters:
                description: Parameters are the values that a cluster's owner may
                  set.
                items:
                  description: Parameter is a value that a cluster's owner may set.
                    Pods get it as TEARDOWN_PARAM_<NAME>.
                  properties:
                    default:
                      description: Default applies when the owner sets no value. Without
                        one, the owner has to.
                      maxLength: 256
                      type: string
                    enum:
                      description: Enum lists the values that are allowed.
                      items:
                        maxLength: 256
                        type: string
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    name:
                      description: Name is written in upper case, with _ for -, in
                        the pod's environment.
                      maxLength: 63
                      pattern: ^[a-zA-Z][a-zA-Z0-9_-]*$
                      type: string
                    pattern:
                      description: Pattern is a regular expression (RE2) that the
                        whole value has to match.
                      maxLength: 1024
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: exactly one of pattern and enum is required
                    rule: has(self.pattern) != has(self.enum)
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              selector:
                description: Selector chooses clusters by their labels. {} chooses
                  all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              steps:
                description: Steps are the work to do. Those that do not depend on
                  each other run side by side.
                items:
                  description: Step is one piece of cleanup. It runs at least once,
                    so it has to be safe to repeat.
                  properties:
                    cleaningTimeout:
                      description: |-
                        CleaningTimeout is how long an attempt's pods may take to go away before the teardown reports
                        that it is blocked. It keeps waiting after that. The default is 20m.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration of at least 1s, such as 90s, 5m
                          or 24h
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                          && duration(self) >= duration('1s')
                    creationTimeout:
                      description: |-
                        CreationTimeout limits the time until the main container runs: admission, scheduling, mounts,
                        image pulls and init containers. The default is 5m.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration of at least 1s, such as 90s, 5m
                          or 24h
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                          && duration(self) >= duration('1s')
                    dependsOn:
                      description: 'DependsOn names steps of this policy that end
                        first: they succeed, are skipped or are given up.'
                      items:
                        type: string
                      maxItems: 99
                      type: array
                      x-kubernetes-list-type: set
                    job:
                      description: Job runs one Job for each attempt.
                      properties:
                        container:
                          description: Container names the container whose exit decides
                            the attempt. The default is the first.
                          maxLength: 63
                          type: string
                        inputs:
                          description: Inputs are Secrets and ConfigMaps from beside
                            the cluster, mounted at /teardown/inputs/NAME.
                          items:
                            description: Input is a Secret or ConfigMap in the cluster's
                              namespace, or in a Shoot's control-plane namespace.
                            properties:
                              configMap:
                                description: ConfigMap names a ConfigMap. ${params.NAME}
                                  is expanded as well.
                                maxLength: 253
                                minLength: 1
                                type: string
                              keepCopy:
                                description: |-
                                  KeepCopy saves a copy while the cluster lives. It is used only if the object itself is gone, and
                                  is removed when the teardown ends.
                                type: boolean
                              name:
                                description: Name is the directory under /teardown/inputs.
                                maxLength: 40
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              secret:
                                description: |-
                                  Secret names a Secret. ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and
                                  ${cluster.technicalID} are expanded.
                                maxLength: 253
                                minLength: 1
                                type: string
                              shootResource:
                                description: ShootResource names an entry of the Shoot's
                                  spec.resources.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                            x-kubernetes-validations:
                            - message: exactly one of secret, configMap and shootResource
                                is required
                              rule: '(has(self.secret) ? 1 : 0) + (has(self.configMap)
                                ? 1 : 0) + (has(self.shootResource) ? 1 : 0) == 1'
                          maxItems: 16
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        runIn:
                          description: |-
                            RunIn chooses the namespace of a Shoot's pods; the default is ControlPlane. For other kinds of
                            cluster, pods always run in the work namespace.
                          enum:
                          - ControlPlane
                          - WorkNamespace
                          type: string
                        template:
                          description: |-
                            Template is a Job template, as a CronJob has: metadata, and a Job's spec. The controller does
                            the retries and keeps the deadlines, so the Job may set neither. Mistakes in it show in the
                            policy's Valid condition.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        verify:
                          description: |-
                            Verify is the proof. Once the main container has exited, a second pod runs this in its place.
                            The step has succeeded if, and only if, that exits 0.
                          properties:
                            args:
                              description: Args follow it.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              description: Command is the program and its first arguments.
                              items:
                                type: string
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - command
                          type: object
                      required:
                      - template
                      type: object
                    maxAttempts:
                      description: MaxAttempts is how often a Continue step is tried.
                        The default is 3.
                      format: int32
                      minimum: 1
                      type: integer
                    name:
                      description: Name is unique within the policy.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    onFailure:
                      description: OnFailure is Block, the default, to retry for ever,
                        or Continue, to give up after maxAttempts.
                      enum:
                      - Block
                      - Continue
                      type: string
                    pod:
                      description: Pod runs one pod for each attempt.
                      properties:
                        container:
                          description: Container names the container whose exit decides
                            the attempt. The default is the first.
                          maxLength: 63
                          type: string
                        inputs:
                          description: Inputs are Secrets and ConfigMaps from beside
                            the cluster, mounted at /teardown/inputs/NAME.
                          items:
                            description: Input is a Secret or ConfigMap in the cluster's
                              namespace, or in a Shoot's control-plane namespace.
                            properties:
                              configMap:
                                description: ConfigMap names a ConfigMap. ${params.NAME}
                                  is expanded as well.
                                maxLength: 253
                                minLength: 1
                                type: string
                              keepCopy:
                                description: |-
                                  KeepCopy saves a copy while the cluster lives. It is used only if the object itself is gone, and
                                  is removed when the teardown ends.
                                type: boolean
                              name:
                                description: Name is the directory under /teardown/inputs.
                                maxLength: 40
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              secret:
                                description: |-
                                  Secret names a Secret. ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and
                                  ${cluster.technicalID} are expanded.
                                maxLength: 253
                                minLength: 1
                                type: string
                              shootResource:
                                description: ShootResource names an entry of the Shoot's
                                  spec.resources.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                            x-kubernetes-validations:
                            - message: exactly one of secret, configMap and shootResource
                                is required
                              rule: '(has(self.secret) ? 1 : 0) + (has(self.configMap)
                                ? 1 : 0) + (has(self.shootResource) ? 1 : 0) == 1'
                          maxItems: 16
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        runIn:
                          description: |-
                            RunIn chooses the namespace of a Shoot's pods; the default is ControlPlane. For other kinds of
                            cluster, pods always run in the work namespace.
                          enum:
                          - ControlPlane
                          - WorkNamespace
                          type: string
                        template:
                          description: |-
                            Template is a pod template: metadata (labels and annotations) and spec. Nothing is substituted
                            into it. Mistakes in it show in the policy's Valid condition.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        verify:
                          description: |-
                            Verify is the proof. Once the main container has exited, a second pod runs this in its place.
                            The step has succeeded if, and only if, that exits 0.
                          properties:
                            args:
                              description: Args follow it.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              description: Command is the program and its first arguments.
                              items:
                                type: string
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - command
                          type: object
                      required:
                      - template
                      type: object
                    timeout:
                      description: Timeout limits a whole attempt. The default is
                        20m.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration of at least 1s, such as 90s, 5m
                          or 24h
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                          && duration(self) >= duration('1s')
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: exactly one of pod and job is required
                    rule: has(self.pod) != has(self.job)
                  - message: 'maxAttempts needs onFailure: Continue'
                    rule: '!has(self.maxAttempts) || has(self.onFailure) && self.onFailure
                      == ''Continue'''
                maxItems: 100
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              suspend:
                description: Suspend starts no new attempt. Running ones go on, and
                  deletions stay held.
                type: boolean
            required:
            - selector
            - steps
            type: object
          status:
            description: Status says whether the policy is valid.
            properties:
              conditions:
                description: Conditions holds Valid.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name may have at most 63 characters, because it becomes
            a label
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      status: {}

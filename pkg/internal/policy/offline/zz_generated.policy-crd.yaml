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
                description: |-
                  After names policies whose steps end first, where they apply too. They have to exist. A step never waits for a
                  step of a later stage.
                items:
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              inventory:
                description: |-
                  Inventory records the living cluster's load balancers, volumes and snapshots, and watches them from the
                  moment its deletion is seen. Pods get it as /teardown/inventory.json.
                type: boolean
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
              maxClustersPerHour:
                description: |-
                  MaxClustersPerHour is how many clusters may begin this policy within an hour. Further clusters wait for an
                  operator's approval before the policy's first step. A cluster counts when it reaches the first step that has work
                  to do, also if it was approved. The limit also holds the policies that run after this one. One approval lifts the
                  limits of all of a cluster's policies. The count survives a restart.
                format: int32
                minimum: 1
                type: integer
              maxConcurrent:
                description: |-
                  MaxConcurrent limits the running steps of this policy, across clusters. A step counts until its pods are gone,
                  its cleaningTimeout is over, or it is Overdue. A step that waits for a retry does not count. Queued steps start
                  in the order in which they became ready, also after a restart, and do not delay other policies.
                format: int32
                minimum: 1
                type: integer
              mode:
                description: |-
                  Mode is Enforce, the default, or Observe. A policy that observes keeps the inventory and asks the cloud what is
                  left. It deletes nothing, never blocks, and holds a deletion for at most five minutes.
                enum:
                - Enforce
                - Observe
                type: string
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
                description: |-
                  OptIn limits the policy to clusters whose TeardownConfig names it. If the owner removes the name, a policy with
                  parameters does not run, even during the deletion, because the owner's values are gone.
                type: boolean
              parameters:
                description: |-
                  Parameters are the values that a cluster's owner may set. A value may have 256 bytes, and no control characters.
                  The owner's TeardownConfig may have 16 KiB, or 32 KiB with its YAML aliases expanded.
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
                  all. A selector that is invalid counts as choosing all.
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
                description: |-
                  Steps are the work to do. Those that do not depend on each other run side by side. A policy that observes needs
                  none, and may have only steps that read. One cluster may have 300 steps, from all policies.
                items:
                  description: Step is one piece of cleanup. It runs at least once,
                    so it has to be safe to repeat.
                  properties:
                    approval:
                      description: |-
                        Approval waits until an operator approves. Without dependencies, it holds the steps of every policy. It has no
                        deadline, and takes neither timeout nor onFailure: Continue.
                      type: object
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
                    cloud:
                      description: Cloud finds what the cluster has left in its cloud,
                        and reports or deletes it.
                      properties:
                        action:
                          description: Action is Report, the default, to name what
                            is left, or Delete.
                          enum:
                          - Report
                          - Delete
                          type: string
                        addresses:
                          description: Addresses says the same of floating IPs, which
                            a Service can ask to keep.
                          enum:
                          - Reclaimable
                          - All
                          type: string
                        clusterID:
                          description: |-
                            ClusterID is the ID with which the cluster's controllers mark what they make. Its only variables are
                            ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and ${cluster.technicalID}. A Shoot's default is its technical
                            ID. An ID is refused if it is empty, kubernetes or default, or if it has a wildcard.
                          maxLength: 255
                          minLength: 1
                          type: string
                        credentials:
                          description: Credentials are the only ones that are used.
                            The default is the Secret cloudprovider.
                          properties:
                            keepCopy:
                              description: KeepCopy saves a copy while the cluster
                                lives, as it does for an input.
                              type: boolean
                            secret:
                              description: |-
                                Secret names a Secret in the cluster's namespace, or in a Shoot's control-plane namespace. The default is
                                cloudprovider.
                              maxLength: 253
                              minLength: 1
                              type: string
                            shared:
                              description: |-
                                Shared takes the Secret from the work namespace, for all clusters. Its name has no variables. The pod then runs in
                                the work namespace, also for a Shoot. A cluster's owner chooses its name, which must not lead to another cluster's
                                resources. So clusterID, dns.ownerID, and a TXT prefix or suffix that has a variable, must each contain one of these
                                and no other variable: ${cluster.uid}; ${cluster.technicalID}; or ${cluster.namespace} and ${cluster.name} with a dot
                                or an underscore between them.
                              type: boolean
                          type: object
                        disks:
                          description: |-
                            Disks says which volumes may go. Reclaimable, the default, is those that were seen with the policy Delete during
                            the cluster's deletion. All adds those of which that is unknown. One that was seen with the policy Retain stays.
                            If the inventory had no room for a retained volume, All acts like Reclaimable.
                          enum:
                          - Reclaimable
                          - All
                          type: string
                        dns:
                          description: DNS makes the step look at the records of external-dns
                            too. On OpenStack, a step that sets it blocks.
                          properties:
                            ownerID:
                              description: OwnerID is its --txt-owner-id. The rules
                                of clusterID apply.
                              maxLength: 255
                              type: string
                            txtPrefix:
                              description: TXTPrefix is its --txt-prefix. It may have
                                %{record_type}.
                              maxLength: 255
                              type: string
                            txtSuffix:
                              description: TXTSuffix is its --txt-suffix. It may have
                                %{record_type}.
                              maxLength: 255
                              type: string
                            txtWildcardReplacement:
                              description: TXTWildcardReplacement is its --txt-wildcard-replacement.
                                It has no variables.
                              maxLength: 63
                              pattern: ^[A-Za-z0-9_-]*$
                              type: string
                            zones:
                              description: Zones are domain names, or the IDs of zones.
                                A domain name means every zone of that name, public
                                and private.
                              items:
                                maxLength: 255
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - ownerID
                          - zones
                          type: object
                          x-kubernetes-validations:
                          - message: external-dns takes txtPrefix or txtSuffix, not
                              both
                            rule: '!has(self.txtPrefix) || !has(self.txtSuffix)'
                        endpoint:
                          description: Endpoint is the URL of all services of AWS
                            or GCP, or of Keystone. It has no variables.
                          maxLength: 2048
                          type: string
                        kinds:
                          description: |-
                            Kinds limits the step to these. The default is all that the provider has. A kind that the provider lacks is ignored,
                            but one must remain. Some kinds are deleted only if they are named here: Machine and AccessPoint on AWS, and Backup
                            and Share on OpenStack.
                          items:
                            enum:
                            - LoadBalancer
                            - TargetGroup
                            - SecurityGroup
                            - NetworkInterface
                            - FloatingIP
                            - Volume
                            - Snapshot
                            - DNSRecord
                            - Backup
                            - AccessPoint
                            - Share
                            - Machine
                            - LaunchTemplate
                            - InstanceProfile
                            - LoadBalancerPart
                            - Route
                            type: string
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        maxDeletions:
                          description: |-
                            MaxDeletions guards against a wrong ID. With more to delete, the step deletes nothing and blocks. The default
                            is 200.
                          format: int32
                          minimum: 1
                          type: integer
                        provider:
                          description: |-
                            Provider is aws, gcp or openstack. A Shoot's default is its own; if that is another, the step ends Incomplete as not
                            checked, and does not block. A workerless Shoot has no cloud to check, unless this is set.
                          enum:
                          - aws
                          - gcp
                          - openstack
                          type: string
                        region:
                          description: |-
                            Region may have variables and parameters, but no output. A Shoot's default is its own. On GCP the whole project is
                            listed, and the region limits only what may be deleted.
                          maxLength: 255
                          type: string
                        snapshots:
                          description: Snapshots says the same of snapshots. With
                            All, those of a backup tool may go too.
                          enum:
                          - Reclaimable
                          - All
                          type: string
                      type: object
                    creationTimeout:
                      description: |-
                        CreationTimeout limits the time until the main container runs: admission, scheduling, mounts, image pulls and
                        init containers. The default is 5m. It is part of timeout. A pod that starts late because the controller was down
                        still gets half of it, and at most 2m. Only for steps that run pods.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration of at least 1s, such as 90s, 5m
                          or 24h
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                          && duration(self) >= duration('1s')
                    dependsOn:
                      description: |-
                        DependsOn names steps of this policy that come first. Each has to succeed, be skipped, or be given up under
                        onFailure: Continue. Its pods have to be gone too.
                      items:
                        type: string
                      maxItems: 99
                      type: array
                      x-kubernetes-list-type: set
                    fence:
                      description: |-
                        Fence makes the dying cluster refuse new load balancers, volumes and snapshots. After the grace period it repeats
                        the dry run that proves this.
                      properties:
                        gracePeriod:
                          description: GracePeriod is the wait for requests that were
                            in flight when the fence shut. The default is 1m.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 90s,
                              5m or 24h
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                              && duration(self) >= duration('1s')
                        resources:
                          description: |-
                            Resources, spelled as kubectl accepts them, are those of which no new object is admitted. The default is
                            LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots. A list replaces the
                            default. The fence then also refuses one ConfigMap with its own name, which the dry run tries to create.
                          items:
                            maxLength: 317
                            type: string
                          maxItems: 64
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    http:
                      description: |-
                        HTTP asks another system, and waits until it reports that it is done. A request may take 30s, and an answer may
                        have 1 MiB. It follows 5 redirects, but none to another host or scheme. It refuses link-local addresses and those
                        of cloud metadata services. Behind a proxy, the proxy has to refuse their host names.
                      properties:
                        ca:
                          description: |-
                            CA holds the certificates to trust, in PEM; its default key is ca.crt. Without it, the public
                            authorities are trusted.
                          properties:
                            keepCopy:
                              description: KeepCopy saves a copy while the cluster
                                lives, as it does for an input.
                              type: boolean
                            key:
                              description: Key is the value's.
                              maxLength: 253
                              type: string
                            secret:
                              description: Secret names a Secret in the cluster's
                                namespace, as an input does.
                              maxLength: 253
                              minLength: 1
                              type: string
                            shared:
                              description: Shared takes the Secret from the work namespace,
                                for all clusters. Its name has no variables.
                              type: boolean
                          required:
                          - secret
                          type: object
                          x-kubernetes-validations:
                          - message: a shared Secret outlives the cluster, and needs
                              no keepCopy
                            rule: '!(has(self.shared) && self.shared && has(self.keepCopy)
                              && self.keepCopy)'
                        followLocation:
                          description: |-
                            FollowLocation polls the Location of a 202 in place of status.url. It has to have the request's scheme, host and
                            port, and at most 1,024 bytes. It does not work with the request's urlFrom. Without statePath and
                            notFoundMeansDone, any 2xx but 202 means done. If no Location comes, status.url is polled. If there is none
                            either, a 202 blocks and any other 2xx ends the step.
                          type: boolean
                        intervals:
                          description: Intervals are the waits between requests.
                          properties:
                            pending:
                              description: Pending follows a pending state, a 202
                                without a state, a 409 or a 423. The default is 30s.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                            retryable:
                              description: Retryable follows a retryable state. The
                                default is 10m.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                            temporary:
                              description: |-
                                Temporary follows a network error, or a 408, 425, 429 or 5xx that has no Retry-After. The default is 1m. A
                                Retry-After is followed, from 1s to 1h.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                          type: object
                        notFoundMeansDone:
                          description: |-
                            NotFoundMeansDone takes a 404 or a 410 for done. Otherwise such a status blocks. The reason is NeverSeen unless,
                            in some attempt, the status has answered 2xx, 409 or 423, or the request a 2xx other than 202.
                          type: boolean
                        onTimeout:
                          description: |-
                            OnTimeout is sent when the step's timeout first passes, unless the request cannot have been accepted. The step is
                            blocked either way. Before it is sent, the status is read one last time. Later attempts do not send it again.
                          properties:
                            body:
                              description: |-
                                Body is JSON, unless a Content-Type header says otherwise. It may have variables in JSON strings
                                and in form values.
                              maxLength: 16384
                              type: string
                            every:
                              description: Every is the wait between tries. The default
                                is 5s.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                            for:
                              description: For is how long it is tried. The default
                                is 30s.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                            headers:
                              additionalProperties:
                                type: string
                              description: Headers may have variables in their values.
                                Credentials belong in token.
                              maxProperties: 32
                              type: object
                            method:
                              description: Method is POST by default.
                              enum:
                              - GET
                              - POST
                              - PUT
                              - PATCH
                              - DELETE
                              type: string
                            url:
                              description: URL may have variables in its path and
                                its query.
                              maxLength: 2048
                              type: string
                            urlFrom:
                              description: |-
                                URLFrom takes the whole URL from a shared Secret, in place of url. No message shows that URL. A network error can
                                name its host.
                              properties:
                                key:
                                  description: Key is the value's. The default is
                                    url.
                                  maxLength: 253
                                  type: string
                                secret:
                                  description: Secret names the Secret.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                shared:
                                  description: Shared may be written out. It cannot
                                    be false, because a cluster's own Secret never
                                    chooses a host.
                                  type: boolean
                                  x-kubernetes-validations:
                                  - message: only a shared Secret may hold a URL
                                    rule: self
                              required:
                              - secret
                              type: object
                          type: object
                        outputs:
                          additionalProperties:
                            type: string
                          description: |-
                            Outputs are JSONPaths into the answer that ends the step, by the names under which dependent steps read them. An
                            output is not set if its path ends at null or at a list without that item, or after a 204 or a 404 that means
                            done. A missing key, several values, a list, an object or an answer that is not JSON blocks as OutputInvalid.
                          maxProperties: 8
                          type: object
                        request:
                          description: |-
                            Request starts the work. Each attempt sends it until it is accepted, by a 2xx or a 303. Without a status, that
                            ends the step. After 404, 405, 409, 410, 412 or 423 the work may be running already. The status is then polled if
                            an earlier request may have been accepted, which includes a 5xx and a lost answer. If none was, the status is
                            read once: done ends the step, unless it is NeverSeen; a 409, or a 423 with a status that is still pending, sends
                            the request again; all else blocks. Without a status, 409 sends it again and the others block. Its
                            Idempotency-Key is a quoted string that changes with the method, URL or body. A retry or rerun changes it only if
                            the request was refused or its state was failed.
                          properties:
                            body:
                              description: |-
                                Body is JSON, unless a Content-Type header says otherwise. It may have variables in JSON strings
                                and in form values.
                              maxLength: 16384
                              type: string
                            headers:
                              additionalProperties:
                                type: string
                              description: Headers may have variables in their values.
                                Credentials belong in token.
                              maxProperties: 32
                              type: object
                            method:
                              description: Method is POST by default.
                              enum:
                              - GET
                              - POST
                              - PUT
                              - PATCH
                              - DELETE
                              type: string
                            url:
                              description: URL may have variables in its path and
                                its query.
                              maxLength: 2048
                              type: string
                            urlFrom:
                              description: |-
                                URLFrom takes the whole URL from a shared Secret, in place of url. No message shows that URL. A network error can
                                name its host.
                              properties:
                                key:
                                  description: Key is the value's. The default is
                                    url.
                                  maxLength: 253
                                  type: string
                                secret:
                                  description: Secret names the Secret.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                shared:
                                  description: Shared may be written out. It cannot
                                    be false, because a cluster's own Secret never
                                    chooses a host.
                                  type: boolean
                                  x-kubernetes-validations:
                                  - message: only a shared Secret may hold a URL
                                    rule: self
                              required:
                              - secret
                              type: object
                          type: object
                        status:
                          description: Status is polled.
                          properties:
                            detailsPath:
                              description: DetailsPath is a JSONPath to what explains
                                a state.
                              maxLength: 512
                              type: string
                            done:
                              description: Done states end the step.
                              items:
                                maxLength: 128
                                minLength: 1
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                            failed:
                              description: Failed states block at once.
                              items:
                                maxLength: 128
                                minLength: 1
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                            headers:
                              additionalProperties:
                                type: string
                              description: Headers may have variables in their values.
                                Credentials belong in token.
                              maxProperties: 32
                              type: object
                            pending:
                              description: Pending states are polled again soon.
                              items:
                                maxLength: 128
                                minLength: 1
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                            retryable:
                              description: Retryable states are failures that the
                                other system may get over. They are polled again late.
                              items:
                                maxLength: 128
                                minLength: 1
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                            statePath:
                              description: StatePath is a JSONPath, such as .status.state.
                                Without it, any 2xx answer is pending.
                              maxLength: 512
                              minLength: 1
                              type: string
                            url:
                              description: URL may have variables in its path and
                                its query.
                              maxLength: 2048
                              type: string
                            urlFrom:
                              description: |-
                                URLFrom takes the whole URL from a shared Secret, in place of url. No message shows that URL. A network error can
                                name its host.
                              properties:
                                key:
                                  description: Key is the value's. The default is
                                    url.
                                  maxLength: 253
                                  type: string
                                secret:
                                  description: Secret names the Secret.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                shared:
                                  description: Shared may be written out. It cannot
                                    be false, because a cluster's own Secret never
                                    chooses a host.
                                  type: boolean
                                  x-kubernetes-validations:
                                  - message: only a shared Secret may hold a URL
                                    rule: self
                              required:
                              - secret
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: statePath and done need each other
                            rule: has(self.statePath) == has(self.done)
                        token:
                          description: Token is sent with every request. Its default
                            key is token. The Secret is read again for each request.
                          properties:
                            header:
                              description: 'Header carries the token as it is. The
                                default is "Authorization: Bearer TOKEN".'
                              maxLength: 128
                              type: string
                            keepCopy:
                              description: KeepCopy saves a copy while the cluster
                                lives, as it does for an input.
                              type: boolean
                            key:
                              description: Key is the value's.
                              maxLength: 253
                              type: string
                            secret:
                              description: Secret names a Secret in the cluster's
                                namespace, as an input does.
                              maxLength: 253
                              minLength: 1
                              type: string
                            shared:
                              description: Shared takes the Secret from the work namespace,
                                for all clusters. Its name has no variables.
                              type: boolean
                          required:
                          - secret
                          type: object
                          x-kubernetes-validations:
                          - message: a shared Secret outlives the cluster, and needs
                              no keepCopy
                            rule: '!(has(self.shared) && self.shared && has(self.keepCopy)
                              && self.keepCopy)'
                      type: object
                      x-kubernetes-validations:
                      - message: status.statePath or notFoundMeansDone is required
                        rule: '!has(self.status) || has(self.status.statePath) ||
                          has(self.notFoundMeansDone) && self.notFoundMeansDone ||
                          has(self.followLocation) && self.followLocation'
                    job:
                      description: Job runs one Job for each attempt.
                      properties:
                        clusterAccess:
                          description: |-
                            ClusterAccess gives the pods a KUBECONFIG for the dying cluster, for as long as an attempt runs. A Shoot's token
                            is renewed by Gardener, and needs runIn: ControlPlane. Any other token lasts for the timeout plus 10m. Getting it
                            counts towards creationTimeout. The ServiceAccount and its binding are deleted after the attempt. If that fails
                            for 30s, the attempt's cleaning.problem names them.
                          properties:
                            clusterRole:
                              description: ClusterRole is one that the dying cluster
                                has, such as view.
                              maxLength: 253
                              pattern: ^[A-Za-z0-9][A-Za-z0-9:._-]*$
                              type: string
                          required:
                          - clusterRole
                          type: object
                        container:
                          description: |-
                            Container names the container whose exit decides the attempt. The default is the first. When it has exited, the
                            other containers are stopped.
                          maxLength: 63
                          type: string
                        inputs:
                          description: |-
                            Inputs are Secrets and ConfigMaps from the cluster's namespace, mounted at /teardown/inputs/NAME. An input from
                            another namespace than the pod's is copied for the attempt, and the copy is renewed each minute. While a step
                            waits for a retry, its inputs are read every 10s.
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
                                  KeepCopy saves a copy while the cluster lives. It is used only if the object itself is gone, and is removed when
                                  the teardown ends. The copy is in the work namespace, and status.savedInputs lists it. Once the object is gone,
                                  nothing renews a token in the copy.
                                type: boolean
                              name:
                                description: Name is the directory under /teardown/inputs.
                                maxLength: 40
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              secret:
                                description: |-
                                  Secret names a Secret. ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and ${cluster.technicalID} are
                                  expanded. For a cluster-scoped kind, it is in the work namespace.
                                maxLength: 253
                                minLength: 1
                                type: string
                              shared:
                                description: |-
                                  Shared takes the Secret or ConfigMap from the work namespace, for all clusters. Its name has no variables. A pod
                                  in a Shoot's control-plane namespace gets a copy; runIn: WorkNamespace avoids that.
                                type: boolean
                              shootResource:
                                description: |-
                                  ShootResource names an entry of the Shoot's spec.resources: a Secret, a ConfigMap or a WorkloadIdentity. The pod
                                  gets gardenlet's copy.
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
                            - message: a shared input outlives the cluster, and takes
                                neither keepCopy nor shootResource
                              rule: '!(has(self.shared) && self.shared && (has(self.shootResource)
                                || has(self.keepCopy) && self.keepCopy))'
                          maxItems: 16
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        preflight:
                          description: |-
                            Preflight is what a rehearsal runs in the main container, while the cluster lives. It must change nothing, and
                            should prove the credentials and the network. It gets no clusterAccess, init containers, sidecars, hooks or
                            probes. It has 2m to start and 5m in all, and TEARDOWN_ATTEMPT is "rehearsal".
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
                            Template is a Job template, as a CronJob has, or a whole Job, whose name and status are ignored. The rules of a
                            pod step's template apply to its pods. The controller does the retries and keeps the deadlines. So backoffLimit
                            and backoffLimitPerIndex may only be 0, and podReplacementPolicy only Failed. The Job may not set
                            activeDeadlineSeconds, ttlSecondsAfterFinished, suspend, successPolicy, managedBy or a selector. parallelism and
                            completions may be 100 each. With several pods, a sidecar has to be an init container with restartPolicy: Always.
                            The controller has to see each pod succeed, even if the Job is Complete. A Job that another program suspends
                            waits until the deadline. When an attempt is stopped, the controller suspends a Job that could still create pods.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        verify:
                          description: |-
                            Verify is the proof. Once the main container has exited, a second pod runs this in its place. The step has
                            succeeded if, and only if, that exits 0. It does not run if the first pod did not start, timed out or was
                            interrupted. Both pods share one timeout, and each has its own creationTimeout. In a job step it is a single pod.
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
                    loadBalancers:
                      description: |-
                        LoadBalancers deletes the dying cluster's Services, Ingresses and Gateways that have one, and waits for the
                        cloud. An Ingress or a Gateway has one if it has an address and a finalizer, or a finalizer of the AWS Load
                        Balancer Controller. The step tracks at most 10,000.
                      properties:
                        confirmWithin:
                          description: |-
                            ConfirmWithin counts from the cluster's deletion, across attempts. What is unconfirmed by then is left over, and
                            the step ends Incomplete. The default is 2h. A load balancer that is found late still gets up to 5m. The event is
                            awaited for only 15s once a Service with a cleanup finalizer is gone, and for 5s if only the inventory knows the
                            Service.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 90s,
                              5m or 24h
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                              && duration(self) >= duration('1s')
                        confirmation:
                          description: |-
                            Confirmation is Required, the default: the release of a cleanup finalizer or, for a Service without one, a
                            DeletedLoadBalancer event. None is for a provider that gives neither. With None, the receipt says Assumed. After
                            a DeletingLoadBalancer or SyncLoadBalancerFailed event, only DeletedLoadBalancer confirms. For an Ingress or a
                            Gateway of an unknown controller, its first finalizer is the cleanup finalizer.
                          enum:
                          - Required
                          - None
                          type: string
                        finalizers:
                          description: |-
                            Finalizers are a Service's cleanup finalizers besides service.kubernetes.io/load-balancer-cleanup and
                            service.k8s.aws/resources. Any finalizer is awaited, but only the release of these confirms.
                          items:
                            type: string
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                        quietPeriod:
                          description: |-
                            QuietPeriod is how long nothing may come back after the last object has gone. The default is 5s. What comes back
                            is deleted again. The third time, the attempt fails as Recreated.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 90s,
                              5m or 24h
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                              && duration(self) >= duration('1s')
                        skipFinalCheck:
                          description: |-
                            SkipFinalCheck leaves out the last look before release. Set it if a later step takes the
                            cluster's API server away.
                          type: boolean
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
                      description: |-
                        OnFailure is Block, the default, to retry for ever, or Continue, to give up after maxAttempts. Continue also
                        gives up after one permanent failure. An invalid policy or a refused parameter is no attempt, so the step waits
                        in both cases.
                      enum:
                      - Block
                      - Continue
                      type: string
                    pod:
                      description: Pod runs one pod for each attempt.
                      properties:
                        clusterAccess:
                          description: |-
                            ClusterAccess gives the pods a KUBECONFIG for the dying cluster, for as long as an attempt runs. A Shoot's token
                            is renewed by Gardener, and needs runIn: ControlPlane. Any other token lasts for the timeout plus 10m. Getting it
                            counts towards creationTimeout. The ServiceAccount and its binding are deleted after the attempt. If that fails
                            for 30s, the attempt's cleaning.problem names them.
                          properties:
                            clusterRole:
                              description: ClusterRole is one that the dying cluster
                                has, such as view.
                              maxLength: 253
                              pattern: ^[A-Za-z0-9][A-Za-z0-9:._-]*$
                              type: string
                          required:
                          - clusterRole
                          type: object
                        container:
                          description: |-
                            Container names the container whose exit decides the attempt. The default is the first. When it has exited, the
                            other containers are stopped.
                          maxLength: 63
                          type: string
                        inputs:
                          description: |-
                            Inputs are Secrets and ConfigMaps from the cluster's namespace, mounted at /teardown/inputs/NAME. An input from
                            another namespace than the pod's is copied for the attempt, and the copy is renewed each minute. While a step
                            waits for a retry, its inputs are read every 10s.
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
                                  KeepCopy saves a copy while the cluster lives. It is used only if the object itself is gone, and is removed when
                                  the teardown ends. The copy is in the work namespace, and status.savedInputs lists it. Once the object is gone,
                                  nothing renews a token in the copy.
                                type: boolean
                              name:
                                description: Name is the directory under /teardown/inputs.
                                maxLength: 40
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                type: string
                              secret:
                                description: |-
                                  Secret names a Secret. ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and ${cluster.technicalID} are
                                  expanded. For a cluster-scoped kind, it is in the work namespace.
                                maxLength: 253
                                minLength: 1
                                type: string
                              shared:
                                description: |-
                                  Shared takes the Secret or ConfigMap from the work namespace, for all clusters. Its name has no variables. A pod
                                  in a Shoot's control-plane namespace gets a copy; runIn: WorkNamespace avoids that.
                                type: boolean
                              shootResource:
                                description: |-
                                  ShootResource names an entry of the Shoot's spec.resources: a Secret, a ConfigMap or a WorkloadIdentity. The pod
                                  gets gardenlet's copy.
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
                            - message: a shared input outlives the cluster, and takes
                                neither keepCopy nor shootResource
                              rule: '!(has(self.shared) && self.shared && (has(self.shootResource)
                                || has(self.keepCopy) && self.keepCopy))'
                          maxItems: 16
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        preflight:
                          description: |-
                            Preflight is what a rehearsal runs in the main container, while the cluster lives. It must change nothing, and
                            should prove the credentials and the network. It gets no clusterAccess, init containers, sidecars, hooks or
                            probes. It has 2m to start and 5m in all, and TEARDOWN_ATTEMPT is "rehearsal".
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
                            Template is a pod template: metadata (labels and annotations) and spec. Nothing is substituted into it. Mistakes
                            in it show in the policy's Valid condition. It may be a whole Pod, whose name and status are ignored. It may not
                            set a namespace, activeDeadlineSeconds, nodeName, or a restartPolicy other than Never. The volumes teardown,
                            teardown-cluster-access and teardown-input-*, and the path /teardown, are reserved. It has to define each volume
                            that it mounts, except Gardener's kube-api-access-gardener. terminationMessagePolicy is always File, so that a
                            Shoot's owner cannot read logs.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        verify:
                          description: |-
                            Verify is the proof. Once the main container has exited, a second pod runs this in its place. The step has
                            succeeded if, and only if, that exits 0. It does not run if the first pod did not start, timed out or was
                            interrupted. Both pods share one timeout, and each has its own creationTimeout. In a job step it is a single pod.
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
                    stage:
                      description: |-
                        Stage is BeforeInfrastructure, the default, or AfterInfrastructure. A step of the later stage starts once every
                        other step has ended and the platform has deleted the cluster's machines and network.
                      enum:
                      - BeforeInfrastructure
                      - AfterInfrastructure
                      type: string
                    sweep:
                      description: |-
                        Sweep deletes objects by label, and waits until they are gone. It waits for a deleted object even if the label is
                        removed. Between attempts it remembers 5,000 objects, and finds the rest by their labels.
                      properties:
                        exclude:
                          description: Exclude chooses what is kept, along with its
                            namespace and its CRD.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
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
                        ignoreGroups:
                          description: |-
                            IgnoreGroups are API groups that are not looked at, such as one whose server has gone. While any other group does
                            not answer, no namespace is deleted. If the sweep covers a namespace, has a preset, or may name a resource of
                            that group, it then deletes only custom resources and webhook configurations.
                          items:
                            pattern: ^[a-z0-9][a-z0-9.-]*$
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                        namespace:
                          description: |-
                            Namespace limits the sweep to the objects in it, so that it needs no rights in any other. It has no variables. It
                            cannot be combined with preset.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        preset:
                          description: |-
                            Preset adds to the resources. Workload stands for ClusterRoleBindings, ClusterRoles, webhook
                            configurations, StorageClasses, all custom resources, CRDs and namespaces.
                          enum:
                          - Workload
                          type: string
                        quietPeriod:
                          description: |-
                            QuietPeriod is how long nothing may come back after the last object has gone. The default is 5s. What comes back
                            is deleted again. The third time, the attempt fails as Recreated.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 90s,
                              5m or 24h
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                              && duration(self) >= duration('1s')
                        resources:
                          description: |-
                            Resources are spelled as kubectl accepts them. An unknown resource blocks the step, unless it is written with a
                            custom API group. A version that is not served blocks too.
                          items:
                            maxLength: 317
                            type: string
                          maxItems: 64
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        selector:
                          description: |-
                            Selector chooses what is deleted, and has to require a label. Variables such as ${cluster.uid} are expanded in
                            its values. On the Host it has to identify one cluster. One value then has ${cluster.uid} or
                            ${cluster.technicalID}. Or the values have ${cluster.namespace} and ${cluster.name}, in two labels or joined by .
                            or _. Such a value may have fixed text but no other variable, and no selector on the Host may read an output.
                          properties:
                            matchExpressions:
                              description: matchExpressions is a list of label selector
                                requirements. The requirements are ANDed.
                              items:
                                description: |-
                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                  relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector
                                      applies to.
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
                        skipFinalCheck:
                          description: |-
                            SkipFinalCheck leaves out the last look before release. Set it if a later step takes the
                            cluster's API server away.
                          type: boolean
                        stripFinalizers:
                          description: |-
                            StripFinalizers removes finalizers that nobody else does. What they guard may be left behind. It also applies
                            inside a selected namespace, but not to the unselected custom resources of a selected CRD.
                          properties:
                            after:
                              description: After is how long an object has to have
                                been terminating.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration of at least 1s, such as
                                  90s, 5m or 24h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s')
                            names:
                              description: Names are whole names. There is no wildcard.
                              items:
                                type: string
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                          required:
                          - after
                          - names
                          type: object
                        target:
                          description: |-
                            Target is Cluster, the default, for the dying cluster, or Host for the one that the controller runs in. On the
                            Host, a sweep keeps the controller's namespace, the work namespace, the namespace garden, Teardowns,
                            TeardownPolicies, and the object that holds the deletion with its namespace. Inside a selected namespace it sees
                            only what the chart's hostSweep.rules cover.
                          enum:
                          - Cluster
                          - Host
                          type: string
                      required:
                      - selector
                      type: object
                      x-kubernetes-validations:
                      - message: resources or preset is required
                        rule: has(self.resources) || has(self.preset)
                    timeout:
                      description: |-
                        Timeout limits a whole attempt. The default is 20m. The pod then gets SIGTERM, and the attempt has timed out even
                        if the container exits 0. A restart of the controller moves no deadline. While the controller is down, the
                        kubelet enforces it, a few seconds late.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a duration of at least 1s, such as 90s, 5m
                          or 24h
                        rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                          && duration(self) >= duration('1s')
                    volumes:
                      description: |-
                        Volumes deletes the dying cluster's PersistentVolumeClaims and their pods, and waits for the volumes. The step
                        tracks at most 10,000. A PersistentVolume that is deleted while Bound counts as reclaimed only if a finalizer
                        keeps it until it is Released.
                      properties:
                        quietPeriod:
                          description: |-
                            QuietPeriod is how long nothing may come back after the last object has gone. The default is 5s. What comes back
                            is deleted again. The third time, the attempt fails as Recreated.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration of at least 1s, such as 90s,
                              5m or 24h
                            rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                              && duration(self) >= duration('1s')
                        skipFinalCheck:
                          description: |-
                            SkipFinalCheck leaves out the last look before release. Set it if a later step takes the
                            cluster's API server away.
                          type: boolean
                        snapshots:
                          description: |-
                            Snapshots says what happens to VolumeSnapshots with the deletion policy Delete. Report, the default, names
                            them as leftovers. Delete deletes them. Keep lists them as kept.
                          enum:
                          - Report
                          - Delete
                          - Keep
                          type: string
                      type: object
                    when:
                      description: |-
                        When is a CEL expression over cluster, params and steps. If it is false, the step ends as not applicable. It has
                        CEL's optional values and string functions, and may cost 100,000 units, which allows no loop inside a loop. It is
                        evaluated when the dependencies have ended, and again only after an edit. If it becomes false after an attempt,
                        the step ends GivenUp. If it reads an output of a step that was skipped or given up, the step ends NotRun, but an
                        approval is asked for. A comparison with a phase, purpose or parameter value that cannot occur makes the policy
                        invalid. cluster.kind compares as kinds does, with or without the group.
                      maxLength: 2048
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: exactly one of pod, job, fence, sweep, loadBalancers,
                      volumes, http, cloud and approval is required
                    rule: '[has(self.pod), has(self.job), has(self.fence), has(self.sweep),
                      has(self.loadBalancers), has(self.volumes), has(self.http),
                      has(self.cloud), has(self.approval)].exists_one(set, set)'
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
                description: |-
                  Suspend starts no new attempt. Running ones go on, and deletions stay held. Deleting the policy ends the
                  suspension, and its steps then run from the saved copy.
                type: boolean
            required:
            - selector
            type: object
            x-kubernetes-validations:
            - fieldPath: .steps
              message: steps are required, unless mode is Observe
              reason: FieldValueRequired
              rule: has(self.steps) || has(self.mode) && self.mode == 'Observe'
          status:
            description: Status says whether the policy is valid.
            properties:
              conditions:
                description: |-
                  Conditions holds Valid. Its message also has the warnings, which leave a policy valid. The message is cut at 8
                  KiB.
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

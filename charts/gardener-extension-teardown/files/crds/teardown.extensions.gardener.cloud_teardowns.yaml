---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: teardowns.teardown.extensions.gardener.cloud
spec:
  group: teardown.extensions.gardener.cloud
  names:
    kind: Teardown
    listKind: TeardownList
    plural: teardowns
    shortNames:
    - td
    singular: teardown
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster.kind
      name: Kind
      priority: 1
      type: string
    - jsonPath: .spec.cluster.namespace
      name: Namespace
      type: string
    - jsonPath: .spec.cluster.name
      name: Cluster
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Teardown is the cleanup of one cluster. The controller makes it while the cluster lives, and keeps
          it afterwards as the receipt.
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
            description: Spec is what is known about the cluster.
            properties:
              abandon:
                description: Abandon says why the cluster has gone without waiting
                  for its teardown.
                properties:
                  message:
                    description: Message is for people.
                    type: string
                  reason:
                    description: Reason is for programs.
                    type: string
                required:
                - message
                - reason
                type: object
              apiServer:
                description: 'APIServer is what the cluster''s object has said of
                  its API server: Started, NeverStarted, or nothing.'
                type: string
              atDeletion:
                description: AtDeletion has the choices as they were when the deletion
                  began. It is set if they have changed since.
                properties:
                  choices:
                    description: Choices are from the TeardownConfig of the cluster's
                      owner.
                    items:
                      description: PolicyChoice is what a cluster's owner says about
                        one policy.
                      properties:
                        name:
                          description: Name is the policy's.
                          type: string
                        parameters:
                          additionalProperties:
                            type: string
                          description: Parameters sets parameters that the policy
                            declares.
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              choices:
                description: Choices are from the TeardownConfig of the cluster's
                  owner.
                items:
                  description: PolicyChoice is what a cluster's owner says about one
                    policy.
                  properties:
                    name:
                      description: Name is the policy's.
                      type: string
                    parameters:
                      additionalProperties:
                        type: string
                      description: Parameters sets parameters that the policy declares.
                      type: object
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              cluster:
                description: Cluster identifies the cluster. It is fixed once the
                  teardown starts.
                properties:
                  creationTimestamp:
                    description: CreationTimestamp is that of the cluster's object.
                    format: date-time
                    type: string
                  deletionTimestamp:
                    description: DeletionTimestamp is when the cluster's deletion
                      was asked for.
                    format: date-time
                    type: string
                  kind:
                    description: Kind has the form Kind.group, such as Shoot.core.gardener.cloud.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are the cluster's. Its owner controls them
                      until its deletion begins.
                    type: object
                  name:
                    description: Name is the cluster's.
                    type: string
                  namespace:
                    description: Namespace is the cluster's. For a Shoot it is the
                      project's.
                    type: string
                  shoot:
                    description: Shoot is set for Gardener's Shoots.
                    properties:
                      deletionConfirmedBy:
                        description: DeletionConfirmedBy is the user who has confirmed
                          the Shoot's deletion in the garden.
                        type: string
                      hibernated:
                        description: Hibernated means that the Shoot is asleep, or
                          is going to sleep or waking up.
                        type: boolean
                      project:
                        description: Project is the name of the Shoot's project.
                        type: string
                      provider:
                        description: Provider is the infrastructure type, such as
                          aws.
                        type: string
                      purpose:
                        description: Purpose is the Shoot's, such as production.
                        type: string
                      region:
                        description: Region is the infrastructure's region.
                        type: string
                      resources:
                        description: Resources are the Shoot's referenced Secrets,
                          ConfigMaps and workload identities.
                        items:
                          description: ShootResource is an entry of a Shoot's spec.resources,
                            as gardenlet has copied it to the seed.
                          properties:
                            copy:
                              description: Copy names the object in the control-plane
                                namespace.
                              type: string
                            kind:
                              description: 'Kind is that of the copy: Secret or ConfigMap.'
                              type: string
                            name:
                              description: Name is the entry's.
                              type: string
                          required:
                          - copy
                          - kind
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      technicalID:
                        description: TechnicalID is the name under which Gardener
                          makes the Shoot's infrastructure.
                        type: string
                      workerless:
                        description: Workerless means that the Shoot has no nodes,
                          and so no infrastructure.
                        type: boolean
                    type: object
                  uid:
                    description: UID is the cluster's.
                    type: string
                required:
                - kind
                - name
                - uid
                type: object
              configError:
                description: ConfigError says why the owner's TeardownConfig cannot
                  be read.
                type: string
              deletionConfirmedAt:
                description: |-
                  DeletionConfirmedAt is when the cluster was found to be really being deleted. It starts the
                  teardown.
                format: date-time
                type: string
              doubt:
                description: |-
                  Doubt says why nothing starts, although the cluster seems to be going. Once the teardown has
                  started, only the reason ClusterReplaced stops it.
                properties:
                  message:
                    description: Message is for people.
                    type: string
                  reason:
                    description: Reason is for programs.
                    type: string
                required:
                - message
                - reason
                type: object
              holder:
                description: 'Holder is the object whose finalizer holds the deletion:
                  a Shoot''s Extension, or the cluster.'
                properties:
                  declared:
                    description: |-
                      Declared records that the Shoot was seen to name the extension. If it no longer does, it has
                      opted out.
                    type: boolean
                  kind:
                    description: Kind has the form Kind.group.
                    type: string
                  name:
                    description: Name is the object's.
                    type: string
                  namespace:
                    description: Namespace is the object's.
                    type: string
                  released:
                    description: Released records that the teardown has ended and
                      the finalizer has been removed.
                    type: boolean
                required:
                - kind
                - name
                type: object
              overrides:
                default: []
                description: Overrides are operators' decisions. Add to the end of
                  the list; nothing in it can be changed.
                items:
                  description: Override is an operator's decision.
                  properties:
                    action:
                      description: Action is Retry, Skip, Release, Start, Approve,
                        Rerun or Resolve.
                      enum:
                      - Retry
                      - Skip
                      - Release
                      - Start
                      - Approve
                      - Rerun
                      - Resolve
                      type: string
                    by:
                      description: By is the user who adds the override, as "kubectl
                        auth whoami" shows it. The API server checks it.
                      maxLength: 317
                      minLength: 1
                      type: string
                    keepRunning:
                      description: KeepRunning keeps a Retry that names a step from
                        stopping that step's attempt.
                      type: boolean
                    leftover:
                      description: Leftover is the one that a Resolve is about. Without
                        it, all are resolved.
                      properties:
                        id:
                          description: ID identifies the thing among those of its
                            kind.
                          type: string
                        kind:
                          description: Kind is chosen by the step, such as LoadBalancer.
                          type: string
                        note:
                          description: Note says more about it, such as what holds
                            it.
                          type: string
                        where:
                          description: Where is set by a step that has looked in one
                            place of several, such as a cloud's account and region.
                          type: string
                      required:
                      - id
                      - kind
                      type: object
                    reason:
                      description: Reason says why, for whoever reads the receipt.
                      maxLength: 256
                      type: string
                    rerun:
                      description: Rerun has the settings of a Rerun.
                      properties:
                        inputs:
                          additionalProperties:
                            type: string
                          description: Inputs name Secrets or ConfigMaps in the work
                            namespace, by the names of the inputs that they stand
                            in for.
                          maxProperties: 32
                          type: object
                      type: object
                    step:
                      description: Step has the form POLICY/STEP.
                      maxLength: 127
                      pattern: ^[a-z0-9.-]+/[a-z0-9-]+$
                      type: string
                  required:
                  - action
                  - by
                  type: object
                  x-kubernetes-validations:
                  - message: a reason is required
                    rule: self.action == 'Retry' || has(self.rerun) || has(self.reason)
                      && self.reason.trim().size() > 0
                  - message: Skip needs a step; Release and Start take none, and nor
                      does Resolve
                    rule: self.action in ['Retry', 'Approve'] || has(self.rerun) ||
                      has(self.step) == (self.action == 'Skip')
                  - message: Rerun needs the field rerun, which may be {}; no other
                      action takes it
                    rule: has(self.rerun) == (self.action == 'Rerun')
                  - message: only Resolve takes a leftover
                    rule: '!has(self.leftover) || self.action == ''Resolve'''
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
              secondHold:
                description: SecondHold is what steps of the stage AfterInfrastructure
                  wait for.
                properties:
                  declared:
                    description: Declared records that the Shoot was seen to name
                      the second extension. If it no longer does, it has opted out.
                    type: boolean
                  infrastructureGoneAt:
                    description: InfrastructureGoneAt is when an uncached read showed
                      that the infrastructure is gone. It starts the stage.
                    format: date-time
                    type: string
                  missing:
                    description: Missing says why there is no such hold. Steps of
                      the stage AfterInfrastructure then end NotRun.
                    type: string
                  waitingFor:
                    description: WaitingFor names what the platform is still deleting.
                    type: string
                type: object
              unheld:
                description: |-
                  Unheld says why the cluster's deletion does not wait for the teardown. The steps then run once the
                  cluster is gone or while it goes, and those that work inside it do not run.
                type: string
            required:
            - cluster
            - holder
            type: object
            x-kubernetes-validations:
            - message: cluster.uid cannot change
              rule: self.cluster.uid == oldSelf.cluster.uid
            - message: a deletion cannot be taken back
              rule: '!has(oldSelf.deletionConfirmedAt) || has(self.deletionConfirmedAt)'
          status:
            description: Status is where the cleanup stands.
            properties:
              admissions:
                description: Admissions has an entry for each policy with maxClustersPerHour
                  that the teardown has reached.
                items:
                  description: Admission says whether a policy's maxClustersPerHour
                    has let the teardown go on.
                  properties:
                    admittedAt:
                      description: AdmittedAt is not set while the teardown waits
                        for approval.
                      format: date-time
                      type: string
                    approved:
                      description: Approved means that an operator has let the teardown
                        go on. That counts for the limits of all its policies.
                      type: boolean
                    policy:
                      description: Policy is the policy's name.
                      type: string
                  required:
                  - policy
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              appliedPolicies:
                description: |-
                  AppliedPolicies are, until the teardown starts, those that apply or did so within the last minute. From then on
                  they are those that stopped applying just before the deletion and were not run.
                items:
                  description: AppliedPolicy is a policy that applies to a living
                    cluster, or did.
                  properties:
                    beforeDeletion:
                      description: BeforeDeletion means that the cluster stopped matching
                        while it was known to live.
                      type: boolean
                    name:
                      description: Name is the policy's.
                      type: string
                    revision:
                      description: Revision names the ControllerRevision from which
                        the policy runs if it is deleted along with the cluster.
                      type: string
                    withdrawnAt:
                      description: WithdrawnAt is when the policy was found deleted,
                        or no longer to match the cluster.
                      format: date-time
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              blocker:
                description: Blocker says what the teardown is blocked by. It is set
                  while the condition Blocked is true.
                properties:
                  objects:
                    description: Objects are the first three things that the step
                      has left over, or else of its pods and Jobs that may exist.
                    items:
                      description: Thing is something that a step names.
                      properties:
                        id:
                          description: ID identifies the thing among those of its
                            kind.
                          type: string
                        kind:
                          description: Kind is chosen by the step, such as LoadBalancer.
                          type: string
                        note:
                          description: Note says more about it, such as what holds
                            it.
                          type: string
                        where:
                          description: Where is set by a step that has looked in one
                            place of several, such as a cloud's account and region.
                          type: string
                      required:
                      - id
                      - kind
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  policy:
                    description: Policy is that of the step. It is empty if no step
                      is the cause.
                    type: string
                  reason:
                    description: Reason is that of the condition. For a step that
                      keeps failing, it is that of the latest failure.
                    type: string
                  step:
                    description: Step names the step.
                    type: string
                required:
                - reason
                type: object
              cloudAccounts:
                description: CloudAccounts has an entry for each cloud step whose
                  credentials have been used.
                items:
                  description: |-
                    CloudAccount is where a cloud step's credentials lead. The step blocks if they lead elsewhere later, unless the cluster
                    is found only there.
                  properties:
                    account:
                      description: Account is the ID of an account or a project.
                      type: string
                    checked:
                      description: Checked is no longer set.
                      type: string
                    clusterID:
                      description: ClusterID is the cluster's in that account.
                      type: string
                    markedZones:
                      description: |-
                        MarkedZones are the IDs of the DNS zones in which TXT records of external-dns have been seen, with spaces
                        between them.
                      type: string
                    match:
                      description: |-
                        Match is Seen once something there has had the cluster's ID, and Confirmed once one of the cluster's own volumes or load
                        balancers was there. A Confirmed place replaces a Seen one. It is Contradicted if all of its volumes were missing; the
                        step then blocks with DifferentAccount. Without a match, a listing that finds nothing proves nothing: the step ends
                        with CloudNotChecked, and resolves no leftover.
                      type: string
                    recordedAt:
                      description: RecordedAt is when the cloud first named the account.
                      format: date-time
                      type: string
                    region:
                      description: Region is the cloud's.
                      type: string
                    step:
                      description: Step has the form POLICY/STEP.
                      type: string
                  required:
                  - account
                  - clusterID
                  - recordedAt
                  - step
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: Conditions holds Blocked and, until the teardown starts,
                  Ready.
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
              earlierVerdicts:
                description: EarlierVerdicts are how the teardown ended before each
                  rerun, oldest first.
                items:
                  description: Verdict is how a teardown ended.
                  properties:
                    finishedAt:
                      description: FinishedAt is when.
                      format: date-time
                      type: string
                    message:
                      description: Message says why.
                      type: string
                    phase:
                      description: Phase is Succeeded, Incomplete or Abandoned.
                      type: string
                  required:
                  - finishedAt
                  - message
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              finalCleaning:
                description: FinalCleaning is the last check that no pod of the teardown
                  is left.
                properties:
                  finishedAt:
                    description: FinishedAt is when an uncached read showed no pod.
                    format: date-time
                    type: string
                  logs:
                    description: Logs are those of the pods that were in the way.
                    properties:
                      bytes:
                        description: Bytes is the archive's stored size.
                        format: int64
                        type: integer
                      namespace:
                        description: Namespace is that of the archive's Secret.
                        type: string
                      problem:
                        description: Problem says what could not be fetched, masked
                          or stored.
                        type: string
                      secret:
                        description: Secret holds the archive. It is empty if the
                          archive could not be written.
                        type: string
                    type: object
                  problem:
                    description: 'Problem says what could not be removed besides the
                      pods: their access to the dying cluster, or a copy of an input.'
                    type: string
                  progress:
                    description: Progress says what is being waited for.
                    type: string
                  startedAt:
                    description: StartedAt is what the cleaning deadline counts from.
                    format: date-time
                    type: string
                  timedOut:
                    description: TimedOut means that pods were left at the deadline.
                      The wait goes on.
                    type: boolean
                required:
                - startedAt
                type: object
              finishedAt:
                description: FinishedAt is when the teardown ended. Retention counts
                  from it.
                format: date-time
                type: string
              firstReachedAt:
                description: FirstReachedAt is when a readiness check first reached
                  the living cluster's API server.
                format: date-time
                type: string
              firstStageFinishedAt:
                description: FirstStageFinishedAt is when the platform was let go
                  on, if there are steps of the stage AfterInfrastructure.
                format: date-time
                type: string
              inventory:
                description: Inventory is kept if a policy asks for one.
                properties:
                  assets:
                    description: Assets are the load balancers, volumes and snapshots.
                    items:
                      description: Asset is something in the cloud that an object
                        in the cluster stands for.
                      properties:
                        complaint:
                          description: Complaint quotes the latest event in which
                            the cloud has refused the removal.
                          type: string
                        driver:
                          description: Driver is that of a volume or a snapshot. It
                            tells which storage system the handle belongs to.
                          type: string
                        eventsUpTo:
                          description: EventsUpTo is the time up to which events are
                            about an earlier load balancer of the same Service.
                          format: date-time
                          type: string
                        finalizer:
                          description: Finalizer is the cleanup finalizer whose release
                            confirms that it is gone. Without one, an event does.
                          type: string
                        finalizerLost:
                          description: FinalizerLost means that the finalizer of the
                            load balancer's controller went before a step asked for
                            the removal.
                          type: boolean
                        heldBy:
                          description: HeldBy are a load balancer's finalizers besides
                            service.kubernetes.io/load-balancer-cleanup, as last seen.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        ids:
                          description: IDs are a load balancer's addresses, or the
                            handle of a volume or a snapshot.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        keepsAddress:
                          description: KeepsAddress means that a Service has asked
                            that its floating IP outlive it.
                          type: boolean
                        kind:
                          description: Kind is LoadBalancer, Volume or Snapshot.
                          type: string
                        needsProof:
                          description: NeedsProof means that the release of that finalizer
                            confirms nothing, because it may have been stripped.
                          type: boolean
                        object:
                          description: Object names the object in the cluster.
                          type: string
                        objectKind:
                          description: |-
                            ObjectKind is Service, Ingress, Gateway, PersistentVolume or VolumeSnapshotContent. It is PersistentVolumeClaim
                            for a volume whose PersistentVolume was never seen. If it is empty, it is Service or PersistentVolume.
                          type: string
                        reclaiming:
                          description: |-
                            Reclaiming means that a volume was seen released to its provisioner, which then deletes it, or that a
                            snapshot's driver was seen to clear its handle.
                          type: boolean
                        since:
                          description: Since is when it came into that state.
                          format: date-time
                          type: string
                        stalled:
                          description: |-
                            Stalled means that the provisioner has failed to delete a released volume, or has not done so for 15 minutes.
                            The removal of its PersistentVolume then confirms nothing, because a person may have forced it.
                          type: boolean
                        state:
                          description: State is Awaited, Gone, Assumed, Unconfirmed
                            or Kept.
                          type: string
                        uid:
                          description: UID is that object's.
                          type: string
                        unwatched:
                          description: |-
                            Unwatched means that its owner may have asked to keep it without being seen: its object went while nothing
                            watched, or its VolumeSnapshot may not be read.
                          type: boolean
                        vanished:
                          description: Vanished means that somebody else has removed
                            its object.
                          type: boolean
                      required:
                      - kind
                      - object
                      - since
                      - state
                      - uid
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  dnsNames:
                    description: DNSNames are those of a Shoot's DNSEntry objects.
                      Their records have no mark in the zone.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  failingSince:
                    description: FailingSince is when that problem began.
                    format: date-time
                    type: string
                  gap:
                    description: Gap says why it may have missed something. That counts
                      as a leftover.
                    type: string
                  kubeSystemUID:
                    description: KubeSystemUID identifies the cluster that was listed.
                    type: string
                  omitsDNSNames:
                    description: OmitsDNSNames means that it has had no room for all
                      of those.
                    type: boolean
                  omitsKept:
                    description: OmitsKept means that it has had no room for something
                      that is meant to stay.
                    type: boolean
                  problem:
                    description: Problem says why the inventory is not current.
                    type: string
                  revision:
                    description: Revision grows with each change.
                    format: int64
                    type: integer
                  takenAt:
                    description: TakenAt is when the cluster was first listed, or
                      last seen to change. During the deletion, each list sets it.
                    format: date-time
                    type: string
                  watchedSince:
                    description: WatchedSince is when the cluster was first listed
                      during its deletion.
                    format: date-time
                    type: string
                  watchedUntil:
                    description: WatchedUntil is when a watch of the cluster last
                      broke off.
                    format: date-time
                    type: string
                required:
                - revision
                type: object
              kubeSystemUID:
                description: |-
                  KubeSystemUID identifies the dying cluster. It is noted when a step first reaches the cluster,
                  and no step touches one that has another.
                type: string
              message:
                description: Message says where things stand and why. The cluster's
                  owner may get to read it.
                type: string
              observingSince:
                description: ObservingSince is when the deletion began to wait only
                  for policies that observe. Their five minutes count from it.
                format: date-time
                type: string
              overrides:
                description: Overrides answers spec.overrides, in the same order.
                items:
                  description: OverrideStatus is the controller's answer to an override.
                  properties:
                    refusal:
                      description: Refusal says why the override has no effect.
                      type: string
                    seenAt:
                      description: SeenAt is when the override took effect or was
                        refused.
                      format: date-time
                      type: string
                  required:
                  - seenAt
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              phase:
                description: Phase is Armed, Running, Blocked, Succeeded, Incomplete
                  or Abandoned.
                type: string
              plan:
                description: Plan is what would run, until the teardown starts.
                items:
                  description: PlannedStep is a step that would run if the cluster
                    were deleted now.
                  properties:
                    after:
                      description: After names policies, all of whose steps end first.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    dependsOn:
                      description: DependsOn names steps of the same policy.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    holdsAll:
                      description: HoldsAll means that the step is an approval without
                        dependencies. Every other step of its stage waits for it.
                      type: boolean
                    kind:
                      description: Kind is spelled as the step's field is, such as
                        pod.
                      type: string
                    name:
                      description: Name is the step's.
                      type: string
                    policy:
                      description: Policy is the name of the step's policy.
                      type: string
                    stage:
                      description: Stage is empty for the first one.
                      enum:
                      - BeforeInfrastructure
                      - AfterInfrastructure
                      type: string
                    when:
                      description: When is the step's condition.
                      type: string
                  required:
                  - kind
                  - name
                  - policy
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              policies:
                description: Policies are those that applied at the start, each in
                  the latest version that the teardown has taken.
                items:
                  description: PolicySnapshot refers to the version of a policy that
                    a teardown runs.
                  properties:
                    name:
                      description: Name is the policy's.
                      type: string
                    provisional:
                      description: |-
                        Provisional means that the policy could not be used at the start. Its steps wait, and are
                        fixed once it can.
                      type: boolean
                    revision:
                      description: Revision names the ControllerRevision in the work
                        namespace that holds the policy's spec.
                      type: string
                  required:
                  - name
                  - revision
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              rehearsal:
                description: Rehearsal is the latest, until the teardown starts.
                properties:
                  finishedAt:
                    description: FinishedAt is when every step had been rehearsed.
                    format: date-time
                    type: string
                  request:
                    description: Request is the annotation's value.
                    type: string
                  steps:
                    description: Steps are those of the plan.
                    items:
                      description: RehearsedStep is how one step's rehearsal stands.
                      properties:
                        after:
                          description: After names policies, all of whose steps end
                            first.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        dependsOn:
                          description: DependsOn names steps of the same policy.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        holdsAll:
                          description: HoldsAll means that the step is an approval
                            without dependencies. Every other step of its stage waits
                            for it.
                          type: boolean
                        kind:
                          description: Kind is spelled as the step's field is, such
                            as pod.
                          type: string
                        logs:
                          description: Logs hold each object that a built-in step
                            would delete, or the preflight's log.
                          properties:
                            bytes:
                              description: Bytes is the archive's stored size.
                              format: int64
                              type: integer
                            namespace:
                              description: Namespace is that of the archive's Secret.
                              type: string
                            problem:
                              description: Problem says what could not be fetched,
                                masked or stored.
                              type: string
                            secret:
                              description: Secret holds the archive. It is empty if
                                the archive could not be written.
                              type: string
                          type: object
                        message:
                          description: Message says what the step would do, or how
                            its preflight went.
                          type: string
                        name:
                          description: Name is the step's.
                          type: string
                        outcome:
                          description: Outcome is an attempt's. It is empty while
                            the step is rehearsed, and if there is nothing to try.
                          type: string
                        policy:
                          description: Policy is the name of the step's policy.
                          type: string
                        stage:
                          description: Stage is empty for the first one.
                          enum:
                          - BeforeInfrastructure
                          - AfterInfrastructure
                          type: string
                        when:
                          description: When is the step's condition.
                          type: string
                      required:
                      - kind
                      - name
                      - policy
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - request
                type: object
              savedInputs:
                description: SavedInputs are the inputs of which the work namespace
                  has a copy.
                items:
                  description: InputSource is a Secret or ConfigMap in the cluster's
                    namespace.
                  properties:
                    kind:
                      description: Kind is Secret or ConfigMap.
                      type: string
                    name:
                      description: Name is the object's.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              startedAt:
                description: StartedAt is when the steps were fixed.
                format: date-time
                type: string
              steps:
                description: Steps are those of the policies.
                items:
                  description: StepStatus is where a step stands.
                  properties:
                    after:
                      description: After names policies whose steps of the same stage
                        come first.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    approval:
                      description: Approval means that the step is one. Skipping it
                        also needs the verb approve.
                      type: boolean
                    attempts:
                      description: Attempts holds the first attempt and the latest
                        ones.
                      items:
                        description: Attempt is one try of a step.
                        properties:
                          check:
                            description: Check is the last look at the attempt's work,
                              once every step has ended.
                            properties:
                              finishedAt:
                                description: FinishedAt is when its answer was saved.
                                format: date-time
                                type: string
                              objection:
                                description: Objection says what has come back, or
                                  why the look failed. It reopens the step.
                                properties:
                                  message:
                                    description: Message is for people.
                                    type: string
                                  reason:
                                    description: Reason is for programs.
                                    type: string
                                required:
                                - message
                                - reason
                                type: object
                              startedAt:
                                description: StartedAt is when the look was called
                                  for.
                                format: date-time
                                type: string
                            required:
                            - startedAt
                            type: object
                          cleaning:
                            description: Cleaning is the removal of the attempt's
                              pods.
                            properties:
                              finishedAt:
                                description: FinishedAt is when an uncached read showed
                                  no pod.
                                format: date-time
                                type: string
                              logs:
                                description: Logs are those of the pods that were
                                  in the way.
                                properties:
                                  bytes:
                                    description: Bytes is the archive's stored size.
                                    format: int64
                                    type: integer
                                  namespace:
                                    description: Namespace is that of the archive's
                                      Secret.
                                    type: string
                                  problem:
                                    description: Problem says what could not be fetched,
                                      masked or stored.
                                    type: string
                                  secret:
                                    description: Secret holds the archive. It is empty
                                      if the archive could not be written.
                                    type: string
                                type: object
                              problem:
                                description: 'Problem says what could not be removed
                                  besides the pods: their access to the dying cluster,
                                  or a copy of an input.'
                                type: string
                              progress:
                                description: Progress says what is being waited for.
                                type: string
                              startedAt:
                                description: StartedAt is what the cleaning deadline
                                  counts from.
                                format: date-time
                                type: string
                              timedOut:
                                description: TimedOut means that pods were left at
                                  the deadline. The wait goes on.
                                type: boolean
                            required:
                            - startedAt
                            type: object
                          deadline:
                            description: Deadline is when the step's timeout passes.
                            format: date-time
                            type: string
                          number:
                            description: Number counts from 1.
                            format: int32
                            type: integer
                          objects:
                            description: Objects are what the attempt has launched.
                            items:
                              description: Object is something that an attempt has
                                launched.
                              properties:
                                kind:
                                  description: Kind is the object's.
                                  type: string
                                launchedAt:
                                  description: LaunchedAt is when it was created.
                                    A verify pod's creation deadline counts from it.
                                  format: date-time
                                  type: string
                                name:
                                  description: Name is the object's.
                                  type: string
                                namespace:
                                  description: Namespace is the object's.
                                  type: string
                                uid:
                                  description: UID is saved before the object may
                                    run. Another object of the same name is never
                                    adopted.
                                  type: string
                              required:
                              - kind
                              - name
                              - namespace
                              - uid
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          overdue:
                            description: Overdue means that the attempt has no result,
                              although it should have by now. The teardown is then
                              blocked.
                            type: boolean
                          parameters:
                            additionalProperties:
                              type: string
                            description: Parameters are the values that the attempt
                              uses. Only the latest attempt keeps them.
                            type: object
                          progress:
                            description: Progress says what the attempt is waiting
                              for.
                            type: string
                          result:
                            description: Result is set once the attempt has ended
                              and its logs are kept.
                            properties:
                              container:
                                description: Container is the one that decided the
                                  outcome.
                                type: string
                              details:
                                description: Details are kept for the latest attempts
                                  only.
                                properties:
                                  events:
                                    description: Events are the latest warnings about
                                      the pod.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  lastLines:
                                    description: LastLines end the log of the container
                                      that failed.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  leftovers:
                                    description: Leftovers are what the attempt reported
                                      as still there.
                                    items:
                                      description: Thing is something that a step
                                        names.
                                      properties:
                                        id:
                                          description: ID identifies the thing among
                                            those of its kind.
                                          type: string
                                        kind:
                                          description: Kind is chosen by the step,
                                            such as LoadBalancer.
                                          type: string
                                        note:
                                          description: Note says more about it, such
                                            as what holds it.
                                          type: string
                                        where:
                                          description: Where is set by a step that
                                            has looked in one place of several, such
                                            as a cloud's account and region.
                                          type: string
                                      required:
                                      - id
                                      - kind
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  resolved:
                                    description: Resolved are what the attempt reported
                                      as gone.
                                    items:
                                      description: Thing is something that a step
                                        names.
                                      properties:
                                        id:
                                          description: ID identifies the thing among
                                            those of its kind.
                                          type: string
                                        kind:
                                          description: Kind is chosen by the step,
                                            such as LoadBalancer.
                                          type: string
                                        note:
                                          description: Note says more about it, such
                                            as what holds it.
                                          type: string
                                        where:
                                          description: Where is set by a step that
                                            has looked in one place of several, such
                                            as a cloud's account and region.
                                          type: string
                                      required:
                                      - id
                                      - kind
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  terminationMessage:
                                    description: |-
                                      TerminationMessage is what the deciding container wrote to /dev/termination-log, or the
                                      message in it if that is a report in JSON.
                                    type: string
                                type: object
                              exitCode:
                                description: ExitCode is that container's, if it ended.
                                format: int32
                                type: integer
                              finishedAt:
                                description: FinishedAt is when the result was saved.
                                format: date-time
                                type: string
                              images:
                                description: Images are those that the attempt's containers
                                  ran.
                                items:
                                  description: Image is what a container ran.
                                  properties:
                                    id:
                                      description: ID holds the digest.
                                      type: string
                                    name:
                                      description: Name is as the node reports it.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              inputs:
                                description: Inputs is a digest of the versions of
                                  the inputs that the attempt found.
                                type: string
                              logs:
                                description: Logs says where the attempt's logs are.
                                properties:
                                  bytes:
                                    description: Bytes is the archive's stored size.
                                    format: int64
                                    type: integer
                                  namespace:
                                    description: Namespace is that of the archive's
                                      Secret.
                                    type: string
                                  problem:
                                    description: Problem says what could not be fetched,
                                      masked or stored.
                                    type: string
                                  secret:
                                    description: Secret holds the archive. It is empty
                                      if the archive could not be written.
                                    type: string
                                type: object
                              message:
                                description: Message is the cause, for people. It
                                  never holds logs.
                                type: string
                              outcome:
                                description: Outcome is Succeeded, Incomplete, Failed,
                                  CreationTimedOut, TimedOut, Interrupted or Lost.
                                type: string
                              outputs:
                                additionalProperties:
                                  type: string
                                description: Outputs are what dependent steps can
                                  read.
                                type: object
                              permanent:
                                description: Permanent means that trying the same
                                  again cannot help.
                                type: boolean
                              reason:
                                description: Reason is the cause, for programs.
                                type: string
                              recheck:
                                description: Recheck means that the work is looked
                                  at once more before the cluster is released.
                                type: boolean
                              retryAfter:
                                description: RetryAfter is the delay that the step
                                  has asked for.
                                type: string
                            required:
                            - finishedAt
                            - outcome
                            type: object
                          revision:
                            description: Revision names the ControllerRevision that
                              holds the definition that the attempt uses.
                            type: string
                          startedAt:
                            description: StartedAt is what the attempt's deadlines
                              count from.
                            format: date-time
                            type: string
                          stopRequestedAt:
                            description: StopRequestedAt is when the attempt was first
                              told to end early.
                            format: date-time
                            type: string
                          superseded:
                            description: Superseded means that a rerun has asked for
                              another attempt.
                            type: boolean
                        required:
                        - number
                        - revision
                        - startedAt
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    awaitsApproval:
                      description: AwaitsApproval means that only an operator's approval
                        is missing.
                      type: boolean
                    dependsOn:
                      description: DependsOn names steps of the same policy.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    holdsAll:
                      description: HoldsAll means that the step is an approval without
                        dependencies. Every other step of its stage waits for it.
                      type: boolean
                    inCluster:
                      description: InCluster means that the step works inside the
                        cluster.
                      type: boolean
                    kind:
                      description: Kind is spelled as the step's field is, such as
                        pod.
                      type: string
                    leftovers:
                      description: Leftovers are what the step last reported as still
                        there, less what a step has resolved since.
                      items:
                        description: Thing is something that a step names.
                        properties:
                          id:
                            description: ID identifies the thing among those of its
                              kind.
                            type: string
                          kind:
                            description: Kind is chosen by the step, such as LoadBalancer.
                            type: string
                          note:
                            description: Note says more about it, such as what holds
                              it.
                            type: string
                          where:
                            description: Where is set by a step that has looked in
                              one place of several, such as a cloud's account and
                              region.
                            type: string
                        required:
                        - id
                        - kind
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    message:
                      description: Message says where the step stands and why.
                      type: string
                    moreLeftovers:
                      description: |-
                        MoreLeftovers are those for which the last entry of leftovers stands, if they are known. It holds 1,000, without
                        their notes. A step with more stays Incomplete, even if another step resolves them.
                      items:
                        description: Thing is something that a step names.
                        properties:
                          id:
                            description: ID identifies the thing among those of its
                              kind.
                            type: string
                          kind:
                            description: Kind is chosen by the step, such as LoadBalancer.
                            type: string
                          note:
                            description: Note says more about it, such as what holds
                              it.
                            type: string
                          where:
                            description: Where is set by a step that has looked in
                              one place of several, such as a cloud's account and
                              region.
                            type: string
                        required:
                        - id
                        - kind
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: Name is the step's.
                      type: string
                    nextAttemptAt:
                      description: NextAttemptAt is when the step is tried again.
                      format: date-time
                      type: string
                    observes:
                      description: Observes means that the step's policy has the mode
                        Observe.
                      type: boolean
                    optional:
                      description: Optional means that the steps after it start even
                        if it is given up, or if the cluster that it works in is gone.
                      type: boolean
                    phase:
                      description: |-
                        Phase is Pending, Queued, Running, Cleaning, BackingOff, Succeeded, Incomplete, NotRun, Skipped,
                        GivenUp or Abandoned.
                      type: string
                    policy:
                      description: Policy is the name of the step's policy.
                      type: string
                    queuedAt:
                      description: QueuedAt is the step's place in the queue.
                      format: date-time
                      type: string
                    reason:
                      description: Reason says why the step is blocked, or why it
                        has ended without doing its work.
                      type: string
                    record:
                      description: Record is what a built-in step has found and done,
                        across its attempts.
                      properties:
                        assets:
                          description: |-
                            Assets are the load balancers, volumes or snapshots that the step has found. It holds 500, and 200 KiB. Those
                            that are gone or kept are left out first.
                          items:
                            description: Asset is something in the cloud that an object
                              in the cluster stands for.
                            properties:
                              complaint:
                                description: Complaint quotes the latest event in
                                  which the cloud has refused the removal.
                                type: string
                              driver:
                                description: Driver is that of a volume or a snapshot.
                                  It tells which storage system the handle belongs
                                  to.
                                type: string
                              eventsUpTo:
                                description: EventsUpTo is the time up to which events
                                  are about an earlier load balancer of the same Service.
                                format: date-time
                                type: string
                              finalizer:
                                description: Finalizer is the cleanup finalizer whose
                                  release confirms that it is gone. Without one, an
                                  event does.
                                type: string
                              finalizerLost:
                                description: FinalizerLost means that the finalizer
                                  of the load balancer's controller went before a
                                  step asked for the removal.
                                type: boolean
                              heldBy:
                                description: HeldBy are a load balancer's finalizers
                                  besides service.kubernetes.io/load-balancer-cleanup,
                                  as last seen.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              ids:
                                description: IDs are a load balancer's addresses,
                                  or the handle of a volume or a snapshot.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              keepsAddress:
                                description: KeepsAddress means that a Service has
                                  asked that its floating IP outlive it.
                                type: boolean
                              kind:
                                description: Kind is LoadBalancer, Volume or Snapshot.
                                type: string
                              needsProof:
                                description: NeedsProof means that the release of
                                  that finalizer confirms nothing, because it may
                                  have been stripped.
                                type: boolean
                              object:
                                description: Object names the object in the cluster.
                                type: string
                              objectKind:
                                description: |-
                                  ObjectKind is Service, Ingress, Gateway, PersistentVolume or VolumeSnapshotContent. It is PersistentVolumeClaim
                                  for a volume whose PersistentVolume was never seen. If it is empty, it is Service or PersistentVolume.
                                type: string
                              reclaiming:
                                description: |-
                                  Reclaiming means that a volume was seen released to its provisioner, which then deletes it, or that a
                                  snapshot's driver was seen to clear its handle.
                                type: boolean
                              since:
                                description: Since is when it came into that state.
                                format: date-time
                                type: string
                              stalled:
                                description: |-
                                  Stalled means that the provisioner has failed to delete a released volume, or has not done so for 15 minutes.
                                  The removal of its PersistentVolume then confirms nothing, because a person may have forced it.
                                type: boolean
                              state:
                                description: State is Awaited, Gone, Assumed, Unconfirmed
                                  or Kept.
                                type: string
                              uid:
                                description: UID is that object's.
                                type: string
                              unwatched:
                                description: |-
                                  Unwatched means that its owner may have asked to keep it without being seen: its object went while nothing
                                  watched, or its VolumeSnapshot may not be read.
                                type: boolean
                              vanished:
                                description: Vanished means that somebody else has
                                  removed its object.
                                type: boolean
                            required:
                            - kind
                            - object
                            - since
                            - state
                            - uid
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        awaited:
                          description: |-
                            Awaited has the start of the UID of each object that a sweep deletes and that may be slow to go. Such an
                            object is awaited even if its labels change.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        awaitsNamesake:
                          description: AwaitsNamesake means that a cloud step would
                            have begun to delete, but for another cluster with the
                            same ID.
                          type: boolean
                        cloud:
                          description: Cloud is set once a cloud has answered a cloud
                            step.
                          properties:
                            account:
                              description: Account is the ID of an account or a project.
                              type: string
                            kinds:
                              description: Kinds are those that the latest attempt
                                has listed whole.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            omitted:
                              description: |-
                                Omitted counts the resources that do not fit in 400 KiB, which holds more than 1,000. The attempts' logs name all of
                                them, under the container report.
                              format: int32
                              type: integer
                            region:
                              description: Region is the cloud's.
                              type: string
                            resources:
                              description: Resources are those of the latest attempt,
                                and those that earlier attempts have deleted.
                              items:
                                description: CloudResource is one of the cluster's
                                  resources in a cloud.
                                properties:
                                  deleting:
                                    description: Deleting means that it is Left, but
                                      that the cloud has accepted its deletion.
                                    type: boolean
                                  id:
                                    description: ID identifies the thing among those
                                      of its kind.
                                    type: string
                                  kind:
                                    description: Kind is chosen by the step, such
                                      as LoadBalancer.
                                    type: string
                                  note:
                                    description: Note says more about it, such as
                                      what holds it.
                                    type: string
                                  state:
                                    description: State is Left, Deleted or Kept.
                                    type: string
                                  where:
                                    description: Where is set by a step that has looked
                                      in one place of several, such as a cloud's account
                                      and region.
                                    type: string
                                required:
                                - id
                                - kind
                                - state
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - account
                          type: object
                        fence:
                          description: Fence is set once a fence has been seen to
                            refuse a request.
                          properties:
                            policy:
                              description: Policy names the ValidatingAdmissionPolicy
                                in the dying cluster.
                              type: string
                            quietSince:
                              description: QuietSince is the end of the grace period,
                                once it has passed. Nothing has been admitted since.
                              format: date-time
                              type: string
                            shutAt:
                              description: ShutAt is when a dry run was first refused.
                                The grace period counts from it.
                              format: date-time
                              type: string
                          required:
                          - policy
                          - shutAt
                          type: object
                        gap:
                          description: Gap says why Assets lacks some that may still
                            exist. For an attempt that goes on from it, that is a
                            leftover.
                          type: string
                        http:
                          description: HTTP is what the answers to an HTTP step have
                            shown, in any attempt.
                          properties:
                            keys:
                              description: Keys counts the request's Idempotency-Keys.
                              format: int32
                              type: integer
                            location:
                              description: Location is the path and the query that
                                followLocation polls.
                              type: string
                            maybeAccepted:
                              description: MaybeAccepted means that the request was
                                sent, and was not answered with a 4xx.
                              type: boolean
                            refusedAt:
                              description: |-
                                RefusedAt is when the request with the present key was refused, or its work failed. An operator's retry after that
                                time gets a new key.
                              format: date-time
                              type: string
                            seen:
                              description: Seen means that an answer has shown that
                                the thing existed.
                              type: boolean
                          type: object
                        kept:
                          description: Kept are the first 50 of the things that were
                            spared, each with the reason.
                          items:
                            description: Thing is something that a step names.
                            properties:
                              id:
                                description: ID identifies the thing among those of
                                  its kind.
                                type: string
                              kind:
                                description: Kind is chosen by the step, such as LoadBalancer.
                                type: string
                              note:
                                description: Note says more about it, such as what
                                  holds it.
                                type: string
                              where:
                                description: Where is set by a step that has looked
                                  in one place of several, such as a cloud's account
                                  and region.
                                type: string
                            required:
                            - id
                            - kind
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        omitsKept:
                          description: OmitsKept means that Assets lacks some that
                            are meant to stay.
                          type: boolean
                        onTimeout:
                          description: OnTimeout is set once an HTTP step's onTimeout
                            request is due.
                          properties:
                            outcome:
                              description: Outcome is empty while it is being tried.
                              type: string
                            startedAt:
                              description: StartedAt is what its period counts from.
                              format: date-time
                              type: string
                          required:
                          - startedAt
                          type: object
                        remaining:
                          description: Remaining counts those that it is still waiting
                            for.
                          format: int32
                          type: integer
                        removed:
                          description: Removed counts the objects that the step has
                            seen go.
                          format: int32
                          type: integer
                        requestedIn:
                          description: RequestedIn is the latest attempt whose HTTP
                            request was accepted.
                          format: int32
                          type: integer
                        resources:
                          description: Resources are what the policy's names stood
                            for when they were first looked up.
                          items:
                            description: ResolvedName keeps a short name from coming
                              to mean another resource once the first one's CRD has
                              gone.
                            properties:
                              name:
                                description: Name is as the policy spells it.
                                type: string
                              resources:
                                description: Resources have the form resource.group.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - name
                            - resources
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        revision:
                          description: Revision grows with each change.
                          format: int64
                          type: integer
                        stripped:
                          description: Stripped are the first 50 of the objects whose
                            finalizers were removed by force.
                          items:
                            description: Thing is something that a step names.
                            properties:
                              id:
                                description: ID identifies the thing among those of
                                  its kind.
                                type: string
                              kind:
                                description: Kind is chosen by the step, such as LoadBalancer.
                                type: string
                              note:
                                description: Note says more about it, such as what
                                  holds it.
                                type: string
                              where:
                                description: Where is set by a step that has looked
                                  in one place of several, such as a cloud's account
                                  and region.
                                type: string
                            required:
                            - id
                            - kind
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - revision
                      type: object
                    resolved:
                      description: Resolved are what the step's attempts have reported
                        as gone. They count once the step has succeeded.
                      items:
                        description: Thing is something that a step names.
                        properties:
                          id:
                            description: ID identifies the thing among those of its
                              kind.
                            type: string
                          kind:
                            description: Kind is chosen by the step, such as LoadBalancer.
                            type: string
                          note:
                            description: Note says more about it, such as what holds
                              it.
                            type: string
                          where:
                            description: Where is set by a step that has looked in
                              one place of several, such as a cloud's account and
                              region.
                            type: string
                        required:
                        - id
                        - kind
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    stage:
                      description: Stage is the step's at the start. It is empty for
                        the first one.
                      enum:
                      - BeforeInfrastructure
                      - AfterInfrastructure
                      type: string
                    when:
                      description: When is the step's condition, once that has been
                        found true.
                      type: string
                  required:
                  - name
                  - phase
                  - policy
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

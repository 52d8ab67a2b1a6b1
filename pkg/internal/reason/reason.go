// Package reason declares every reason of a condition or a result. "make generate" writes
// docs/reference/reasons.md from these comments. The API and podrunner also export some of these values.
package reason

// Why nothing starts, or nothing moves.
const (
	// StepKeepsFailing means that a step has used up its quick retries: by default, after 6 failures and 3 minutes.
	// Slower retries continue. Read "kubectl teardown logs", and fix the cause or the policy.
	StepKeepsFailing = "StepKeepsFailing"
	// Overdue means that an attempt or a final check is past its deadline, and cannot end. Fix the cause in the
	// message, or skip the step, or release the cluster.
	Overdue = "Overdue"
	// AwaitingApproval means that an approval step waits for "kubectl teardown approve".
	AwaitingApproval = "AwaitingApproval"
	// TooManyClusters means that more clusters have reached a policy within an hour than its maxClustersPerHour. Make
	// sure that their deletion is meant, and then run "kubectl teardown approve".
	TooManyClusters = "TooManyClusters"
	// WhenFailed means that a step's when cannot be evaluated for this cluster. Correct the policy, or skip the step.
	WhenFailed = "WhenFailed"
	// DependencyNotDone means that a step was not run, because a step before it has ended without doing its work. All
	// steps behind that step end NotRun. An approval among them is still asked for, because it also holds the deletion.
	// Rerun the earlier step, or do its work by hand and resolve its Step line.
	DependencyNotDone = "DependencyNotDone"
	// ObservingTimedOut means that a step of a policy in the mode Observe had no answer after four minutes. It is not
	// checked. Use rerun to ask again.
	ObservingTimedOut = "ObservingTimedOut"
	// OutputMissing means that a step needs an output which an earlier step has not set. If the earlier step has not
	// ended, fix it. If it has ended, skip the step that needs the output, or give that step a when.
	OutputMissing = "OutputMissing"
	// HolderUnreadable means that, after a restart, the controller cannot read the cluster's object. It cannot rule
	// out a new cluster of that name. Restore its right to get the object, or release the cluster.
	HolderUnreadable = "HolderUnreadable"
	// InvalidPolicy means that a policy that applies cannot be used. Correct the field that the message names.
	InvalidPolicy = "InvalidPolicy"
	// InvalidConfig means that the cluster's TeardownConfig is malformed or refused. Correct it, or let the policy
	// accept it. For a Shoot this is the providerConfig. A malformed one fails the Extension's reconciliation with
	// ERR_CONFIGURATION_PROBLEM, and cannot be changed once the Shoot is being deleted. The policies that have neither
	// parameters nor optIn then still run. YAML aliases may add at most 32 KiB to a TeardownConfig.
	InvalidConfig = "InvalidConfig"
	// CleaningTimedOut means that a pod will not go. The message says what keeps it. Make sure that the pod has
	// stopped before you delete it by force.
	CleaningTimedOut = "CleaningTimedOut"
	// SnapshotUnavailable means that the work namespace is missing or refuses writes, or that a policy's
	// ControllerRevision in it was deleted. Restore it, or apply the policy as it was.
	SnapshotUnavailable = "SnapshotUnavailable"
	// AwaitingTurn means that Cluster API has not yet called the hook, or has not yet done what the message names.
	// Wait. The condition Blocked stays false. If nothing holds the Cluster, a leaked load balancer can keep Cluster
	// API from ever finishing. Then run "kubectl teardown start".
	AwaitingTurn = "AwaitingTurn"
	// PausedOrMoving means that the deleted object is paused, or has another marker of its kind. The cluster may be
	// moving, so no step starts. Resume the cluster or remove the marker to start the teardown. If the cluster lives
	// elsewhere, release it.
	PausedOrMoving = "PausedOrMoving"
	// KindBeingDeleted means that the CRD of the cluster's kind is being deleted. That also deletes the objects of
	// living clusters, so no step starts. Release the cluster if it lives, or else start the teardown.
	KindBeingDeleted = "KindBeingDeleted"
	// DeletionNotBegun means that the Shoot is marked for deletion, but its last operation is not Delete. Wait for
	// gardenlet, or start the teardown, or release the cluster.
	DeletionNotBegun = "DeletionNotBegun"
	// ClusterUnknown means that the seed's Cluster resource for the Shoot is missing, or contains no Shoot. Restore it,
	// or start the teardown, or release the cluster.
	ClusterUnknown = "ClusterUnknown"
	// ClusterUnidentified is ClusterUnknown for a Shoot that the controller has never seen. Restore the Cluster
	// resource, or release the cluster. This teardown cannot be started.
	ClusterUnidentified = "ClusterUnidentified"
	// ClusterVanished means that someone removed the finalizer, or that "clusterctl move" moved the Cluster while the
	// controller was down. No teardown starts, but one that is running continues. Start the teardown if the cluster is
	// really gone, or else release it.
	ClusterVanished = "ClusterVanished"
	// ClusterReplaced means that the cluster vanished, and a new cluster has its name. The steps might delete the new
	// cluster's resources. So running steps are stopped, and the teardown cannot be started. The controller also checks
	// this after a restart, before it resumes a step. Release the teardown, and clean up by hand.
	ClusterReplaced = "ClusterReplaced"
)

// Why a cluster went without its teardown.
const (
	// ForceDeleted means that the Shoot was force-deleted. The controller removed its finalizer at once, stopped the
	// running pods, and saved their logs. Run "kubectl teardown rerun" when the Shoot has left the seed.
	ForceDeleted = "ForceDeleted"
	// Migrated means that the Shoot moved to another seed after the teardown had started. The new seed has its own
	// Teardown. Remove nothing. The receipt has no open leftovers, and cannot be rerun.
	Migrated = "Migrated"
	// ShootAlive means that an operator started a teardown that was in doubt, and the Shoot turned out to be alive.
	// Check what the steps have already removed. When the Shoot gets its Extension back, the controller waits up to 2
	// minutes for the old steps to stop, and creates a new Teardown. It keeps the old receipt and its logs under the
	// name CLUSTER-earlier-HASH, with the annotation teardown.extensions.gardener.cloud/copy-of.
	ShootAlive = "ShootAlive"
)

// How an attempt of a pod or Job ended. The scheduler's and the kubelet's own reasons appear too: Unschedulable,
// ImagePullBackOff and FailedMount with CreationTimedOut; StartError with Failed; and InvalidImageName, which fails
// and blocks at once.
const (
	// Completed (Succeeded) means that the main container exited 0.
	Completed = "Completed"
	// Verified (Succeeded) means that the verify command exited 0 too.
	Verified = "Verified"
	// AlreadyClean (Succeeded) means that the cleanup failed, but the verify command passed.
	AlreadyClean = "AlreadyClean"
	// ContainerFailed (Failed) means that the container in the message exited with another code than 0. Read "kubectl
	// teardown logs".
	ContainerFailed = "ContainerFailed"
	// InitContainerFailed (Failed) is the same for an init container.
	InitContainerFailed = "InitContainerFailed"
	// OOMKilled (Failed) means that the container ran out of memory. Raise its memory limit in the policy.
	OOMKilled = "OOMKilled"
	// VerifyFailed (Failed) means that the cleanup exited 0, and the verify command did not. Its logs should say what
	// is left.
	VerifyFailed = "VerifyFailed"
	// PodRejected (Failed) means that the API server refuses the pod. It blocks at once. A full quota or a missing
	// ServiceAccount is tried until the deadline, and ends as CreationTimedOut.
	PodRejected = "PodRejected"
	// JobRejected is the same for a Job.
	JobRejected = "JobRejected"
	// ClusterRoleMissing (Failed) means that the dying cluster lacks the ClusterRole of clusterAccess. It blocks at
	// once.
	ClusterRoleMissing = "ClusterRoleMissing"
	// TokenNotIssued (CreationTimedOut) means that no token came for clusterAccess.
	TokenNotIssued = "TokenNotIssued"
	// APIError (CreationTimedOut) means that the pod could not be created.
	APIError = "APIError"
	// PodPending (CreationTimedOut) means that the pod did not start, for no known cause.
	PodPending = "PodPending"
	// PodDeleted (Interrupted) means that something else deleted the pod.
	PodDeleted = "PodDeleted"
	// Evicted (Interrupted) means that the pod was evicted.
	Evicted = "Evicted"
	// PodLost (Lost) means that the pod vanished, and how it ended is unknown.
	PodLost = "PodLost"
	// JobLost (Lost) is the same for a Job.
	JobLost = "JobLost"
)

// How an attempt of any kind ended.
const (
	// DeadlineExceeded (TimedOut) means that the step's timeout passed. It blocks an http step at once.
	DeadlineExceeded = "DeadlineExceeded"
	// Stopped (Interrupted) means that an override or a force deletion ended the attempt.
	Stopped = "Stopped"
	// InputMissing (Failed) means that an input's Secret or ConfigMap does not exist. Create or restore it. The step
	// then starts by itself.
	InputMissing = "InputMissing"
	// InputEmpty (Failed) means that an input holds nothing.
	InputEmpty = "InputEmpty"
	// InputInvalid (Failed) means that an input's name cannot be made from the variables, or that an http step's token
	// or CA, or a cloud step's credentials, are malformed.
	InputInvalid = "InputInvalid"
	// InputUnavailable (Failed) means that an input cannot be read or copied.
	InputUnavailable = "InputUnavailable"
	// OutputInvalid (Failed) means that an output is malformed or too long, or holds the value of a Secret. It blocks at
	// once.
	OutputInvalid = "OutputInvalid"
	// Approved (Succeeded) is the result of an approval step.
	Approved = "Approved"
	// NotApplicable (Succeeded) means that the step's when is false, or that the step works inside a cluster that never
	// had an API server.
	NotApplicable = "NotApplicable"
	// APIServerGone (Failed) means that the cluster had an API server, and has none now. After two such attempts the
	// step is NotRun.
	APIServerGone = "APIServerGone"
	// ClusterUnreachable (Failed) means that the dying cluster does not answer. Repair the connection. If the cluster
	// is gone for good, skip the step.
	ClusterUnreachable = "ClusterUnreachable"
	// Forbidden (Failed) means that an API server refused a request. Grant the permission that the message names.
	Forbidden = "Forbidden"
	// RequestFailed (Failed) means that a request failed in another way.
	RequestFailed = "RequestFailed"
	// AccessRefused (Failed) means that the kubeconfig or the address is of a kind that is never used. It blocks at
	// once.
	AccessRefused = "AccessRefused"
	// DifferentCluster (Failed) means that the cluster that answers is not the one that was first reached. It blocks
	// at once.
	DifferentCluster = "DifferentCluster"
	// NoSecondHold appears only in readiness and plans. A step of the stage AfterInfrastructure would end NotRun. For a
	// Shoot, register the extension type teardown-final and switch it on.
	NoSecondHold = "NoSecondHold"
	// InvalidStep (Failed) means that the step cannot be used for this cluster. It blocks at once.
	InvalidStep = "InvalidStep"
)

// How a built-in step ended.
const (
	// Fenced (Succeeded) is the result of a fence.
	Fenced = "Fenced"
	// Clean (Succeeded) is the result of a step that deletes.
	Clean = "Clean"
	// Done (Succeeded) is the result of an http step.
	Done = "Done"
	// NeverSeen (Succeeded) means that an http step took a 404 or 410 for done, but never saw the thing exist. Check
	// the URL.
	NeverSeen = "NeverSeen"
	// LoadBalancersUnconfirmed (Incomplete) means that no confirmation came in time. The leftovers name the load
	// balancers.
	LoadBalancersUnconfirmed = "LoadBalancersUnconfirmed"
	// VolumesUnconfirmed (Incomplete) is the same for volumes and snapshots.
	VolumesUnconfirmed = "VolumesUnconfirmed"
	// SnapshotsLeft (Incomplete) means that there are VolumeSnapshots, and the step's field snapshots is Report. Set
	// it to Delete or Keep.
	SnapshotsLeft = "SnapshotsLeft"
	// DiscoveryIncomplete (Failed) means that an API group cannot be listed, so the sweep cannot be sure.
	// Find it with "kubectl get apiservices" in the dying cluster. Repair it, or add it to the step's ignoreGroups.
	DiscoveryIncomplete = "DiscoveryIncomplete"
	// DeleteRefused (Failed) means that a webhook or an admission policy refuses a delete.
	DeleteRefused = "DeleteRefused"
	// Recreated (Failed) means that something keeps making the objects again.
	Recreated = "Recreated"
	// UnknownResource (Failed) means that the step names a resource that the cluster lacks. It blocks at once.
	UnknownResource = "UnknownResource"
	// TooManyLoadBalancers (Failed) means that there are more than 10,000. It blocks at once.
	TooManyLoadBalancers = "TooManyLoadBalancers"
	// RequestRejected (Failed) means that an http step got a 4xx. It blocks at once. Correct the policy or the token.
	// If the cause was in the remote system, fix it there and run "kubectl teardown retry".
	RequestRejected = "RequestRejected"
	// RemoteFailed (Failed) means that an http step read a failed state. It blocks at once.
	RemoteFailed = "RemoteFailed"
	// UnknownState (Failed) means that an http step read a state that is in no list. It blocks at once.
	UnknownState = "UnknownState"
	// CameBack means that the final check found an object again, and has reopened the step. It is in check.objection.
	CameBack = "CameBack"
	// LoadBalancersUnconfirmable appears only in readiness and plans. A Service has no cleanup finalizer, so the step
	// may wait 2 hours. Set the step's confirmation.
	LoadBalancersUnconfirmable = "LoadBalancersUnconfirmable"
)

// How a cloud step ended.
const (
	// CloudClean (Succeeded) means that the cloud was asked twice, and has nothing of the cluster that is meant to go.
	CloudClean = "CloudClean"
	// CloudResourcesLeft (Incomplete) means that the step only reports, or has spared something out of doubt. Each
	// leftover has its reason.
	CloudResourcesLeft = "CloudResourcesLeft"
	// CloudNotChecked (Incomplete) means that the step could not look at a kind of resource, or has looked in a place
	// where the cluster was never seen, or does not know the Shoot's provider. The message says which, and names a
	// missing permission.
	CloudNotChecked = "CloudNotChecked"
	// CloudResourcesInUse (Failed) means that something is still attached, in use or being deleted, or that the cloud
	// refuses its deletion. It is never forced. Find what uses the resource in the message, and remove that.
	CloudResourcesInUse = "CloudResourcesInUse"
	// CloudRequestFailed (Failed) means that a call to the cloud failed. The message names the call.
	CloudRequestFailed = "CloudRequestFailed"
	// ReportUnreadable (Failed) means that the pod ended, but its report did not arrive whole.
	ReportUnreadable = "ReportUnreadable"
	// TooManyDeletions (Failed) means that there is more to delete than maxDeletions allows. It blocks at once. Check
	// the list, and raise the limit.
	TooManyDeletions = "TooManyDeletions"
	// DifferentAccount (Failed) means that the credentials lead to another account or region than the recorded one,
	// or to one that has none of the living cluster's volumes. It blocks at once. Restore the credentials.
	DifferentAccount = "DifferentAccount"
	// DifferentClusterID (Failed) means that the living cluster's volumes have another cluster ID than the step's. The
	// message names it. Correct the step's clusterID.
	DifferentClusterID = "DifferentClusterID"
	// ClusterAlive (Failed) means that teardown-cloud has seen a sign of life, and has deleted nothing.
	ClusterAlive = "ClusterAlive"
	// ClusterIDInUse (Failed) means that a living cluster has the same cluster ID. It blocks at once.
	ClusterIDInUse = "ClusterIDInUse"
)

// The owner of a living Shoot sees this one.
const (
	// TeardownNotReady means that the teardown would fail if the Shoot were deleted now. The message has the cause, and
	// never has logs. On the Shoot, the reason reads ExtensionTeardownNotReady, in the condition
	// ObservabilityComponentsHealthy with the status Progressing. The Shoot's label shoot.gardener.cloud/status is then
	// progressing, not unhealthy. A hibernated Shoot shows nothing. gardenlet lets an extension add no condition of its
	// own, and this has two costs while a Shoot is not ready. The condition does not report faults of the Shoot's
	// monitoring and logging. And it becomes Unknown if the controller is down for more than 5 minutes.
	TeardownNotReady = "TeardownNotReady"
)

// A condition that has nothing to report has one of these, or the phase.
const (
	// Ready means that nothing is known that would block the teardown.
	Ready = "Ready"
	// ReadyWithWarnings means that nothing is known that would block the teardown, but that it would not check
	// something, or that the platform would destroy a disk that is meant to stay. The message says which.
	ReadyWithWarnings = "ReadyWithWarnings"
	// NothingChecked means that a teardown has ended although no step has looked at anything: no policy applied, or
	// no step did.
	NothingChecked = "NothingChecked"
	// Valid means that the policy can be used.
	Valid = "Valid"
)

package podrunner

// Outcome is how a run ended.
type Outcome string

const (
	// Succeeded means that the main container exited 0, and nothing had asked it to stop.
	Succeeded Outcome = "Succeeded"
	// Failed means that a container failed, or that the pod can never start.
	Failed Outcome = "Failed"
	// CreationTimedOut means that the main container was not running at the creation deadline.
	CreationTimedOut Outcome = "CreationTimedOut"
	// TimedOut means that the main container had not ended at the overall deadline.
	TimedOut Outcome = "TimedOut"
	// Interrupted means that the pod was deleted, evicted or stopped, whatever its exit code.
	Interrupted Outcome = "Interrupted"
	// Lost means that the pod is gone and how it ended is unknown.
	Lost Outcome = "Lost"
)

// Reason is the cause of an outcome. Besides the values below it can be any reason of the scheduler
// or the kubelet, such as Unschedulable, ImagePullBackOff, InvalidImageName or FailedMount.
type Reason string

// The reasons that this package gives.
const (
	ReasonCompleted           Reason = "Completed"
	ReasonContainerFailed     Reason = "ContainerFailed"
	ReasonInitContainerFailed Reason = "InitContainerFailed"
	ReasonOOMKilled           Reason = "OOMKilled"
	ReasonDeadlineExceeded    Reason = "DeadlineExceeded"
	ReasonPodRejected         Reason = "PodRejected"
	ReasonPodPending          Reason = "PodPending"
	ReasonAPIError            Reason = "APIError"
	ReasonEvicted             Reason = "Evicted"
	ReasonPodDeleted          Reason = "PodDeleted"
	ReasonPodLost             Reason = "PodLost"
	ReasonStopped             Reason = "Stopped"
)

// Result is how a run ended, and why.
type Result struct {
	Outcome Outcome
	Reason  Reason
	// Message gives the cause in words. It quotes neither logs nor the termination message.
	Message string
	// Permanent means that the same pod would fail in the same way.
	Permanent bool

	// Container is the one that failed, or else the main container.
	Container string
	// ExitCode is that container's, if it ended.
	ExitCode *int32
	// TerminationMessage is that container's.
	TerminationMessage string

	// Images are those of the containers that ran.
	Images []Image
	// Events are the latest warnings about a pod that did not succeed, oldest first.
	Events []Event
	// LogErrors names the logs that may be incomplete.
	LogErrors []LogError
}

// Image is what a container ran.
type Image struct {
	// Name is as the node reports it.
	Name string
	// ID holds the digest.
	ID string
}

// Event is a warning about a pod.
type Event struct {
	Reason  string
	Message string
}

// String gives the reason and the message.
func (e Event) String() string { return e.Reason + ": " + e.Message }

// LogError says that a container's log could not be read to its end.
type LogError struct {
	Pod       string
	Container string
	Err       error
}

package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// ExtensionTypeFinal is the type of the Extension that holds a Shoot until its infrastructure is gone.
	ExtensionTypeFinal = "teardown-final"
	// FinalizerFinal does the same for any other kind of cluster.
	FinalizerFinal = GroupName + "/teardown-final"
)

// Stage is the part of a cluster's deletion in which a step runs.
//
// +kubebuilder:validation:Enum=BeforeInfrastructure;AfterInfrastructure
type Stage string

const (
	// StageBeforeInfrastructure is the default. The platform waits for the step.
	StageBeforeInfrastructure Stage = "BeforeInfrastructure"
	// StageAfterInfrastructure begins when all other steps have ended, and the platform has deleted the cluster's
	// machines and network.
	StageAfterInfrastructure Stage = "AfterInfrastructure"
)

// SecondHold keeps a cluster's object while the platform deletes its infrastructure.
type SecondHold struct {
	// Missing says why there is no such hold. Steps of the stage AfterInfrastructure then end NotRun.
	Missing string `json:"missing,omitempty"`
	// Declared records that the Shoot was seen to name the second extension. If it no longer does, it has opted out.
	Declared bool `json:"declared,omitempty"`
	// WaitingFor names what the platform is still deleting.
	WaitingFor string `json:"waitingFor,omitempty"`
	// InfrastructureGoneAt is when an uncached read showed that the infrastructure is gone. It starts the stage.
	InfrastructureGoneAt *metav1.Time `json:"infrastructureGoneAt,omitempty"`
}

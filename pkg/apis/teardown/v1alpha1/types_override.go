package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Action is what an override does. All but Retry need the verb of their name, in lower case, on
// teardowns.
//
// +kubebuilder:validation:Enum=Retry;Skip;Release;Start
type Action string

const (
	// ActionRetry ends the backoff of every step or of one. If it names a running step, that attempt is
	// stopped first.
	ActionRetry Action = "Retry"
	// ActionSkip stops a step and lets its dependents start. The teardown ends Incomplete.
	ActionSkip Action = "Skip"
	// ActionRelease stops every step and lets the cluster go. The teardown ends Abandoned.
	ActionRelease Action = "Release"
	// ActionStart starts a teardown that has a doubt.
	ActionStart Action = "Start"
)

// Override is an operator's decision.
//
// +kubebuilder:validation:XValidation:rule="self.action == 'Retry' || has(self.reason) && self.reason.trim().size() > 0",message="a reason is required"
// +kubebuilder:validation:XValidation:rule="self.action == 'Retry' || has(self.step) == (self.action == 'Skip')",message="Skip needs a step; Release and Start take none"
type Override struct {
	// Action is Retry, Skip, Release or Start.
	Action Action `json:"action"`
	// Step has the form POLICY/STEP.
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+/[a-z0-9-]+$`
	// +kubebuilder:validation:MaxLength=127
	Step string `json:"step,omitempty"`
	// Reason says why, for whoever reads the receipt.
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
	// By is the user who adds the override, as "kubectl auth whoami" shows it. The API server checks it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	By string `json:"by"`
}

// OverrideStatus is the controller's answer to an override.
type OverrideStatus struct {
	// SeenAt is when the override took effect or was refused.
	SeenAt metav1.MicroTime `json:"seenAt"`
	// Refusal says why the override has no effect.
	Refusal string `json:"refusal,omitempty"`
}

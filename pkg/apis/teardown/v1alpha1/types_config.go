package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TeardownConfig holds the choices of a cluster's owner. It is a Shoot's providerConfig, or on other
// kinds the value of [AnnotationConfig]. apiVersion and kind may be left out.
type TeardownConfig struct {
	metav1.TypeMeta `json:",inline"`

	// Policies names policies and sets their parameters.
	Policies []PolicyChoice `json:"policies,omitempty"`
}

// PolicyChoice is what a cluster's owner says about one policy.
type PolicyChoice struct {
	// Name is the policy's.
	Name string `json:"name"`
	// Parameters sets parameters that the policy declares.
	Parameters map[string]string `json:"parameters,omitempty"`
}

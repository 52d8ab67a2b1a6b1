package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// LabelSeed names the seed that has published a TeardownReceipt or a TeardownKey in the garden.
	LabelSeed = GroupName + "/seed"
	// LabelPublished is on a TeardownReceipt of a seed once the garden has it.
	LabelPublished = GroupName + "/published"
)

// TeardownReceipt is a signed statement of how a teardown has ended. The controller makes one after the release, and
// another after each rerun and each resolve. On Gardener it publishes them to the garden.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=tdr
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.spec.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type TeardownReceipt struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec cannot change.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a receipt cannot change"
	Spec TeardownReceiptSpec `json:"spec"`
}

// TeardownReceiptList is a list of receipts.
//
// +kubebuilder:object:root=true
type TeardownReceiptList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TeardownReceipt `json:"items"`
}

// TeardownReceiptSpec holds the statement. Only the envelopes are signed.
type TeardownReceiptSpec struct {
	// Cluster has the form NAMESPACE/NAME. It is for kubectl get, and is not signed.
	Cluster string `json:"cluster"`
	// Phase is the verdict. It is for kubectl get, and is not signed.
	Phase Phase `json:"phase"`
	// Envelope holds the statement.
	Envelope Envelope `json:"envelope"`
	// OwnerEnvelope holds the part of the statement that a Shoot's owner may see. Only the seed has this field.
	OwnerEnvelope *Envelope `json:"ownerEnvelope,omitempty"`
}

// Envelope is a DSSE envelope.
type Envelope struct {
	// PayloadType is application/vnd.in-toto+json.
	PayloadType string `json:"payloadType"`
	// Payload is an in-toto statement, in base64.
	Payload string `json:"payload"`
	// Signatures has the controller's.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1
	Signatures []Signature `json:"signatures"`
}

// Signature is that of a DSSE envelope.
type Signature struct {
	// KeyID identifies the key.
	KeyID string `json:"keyid"`
	// Sig is in base64.
	Sig string `json:"sig"`
}

// TeardownKey is the public half of a key with which a controller signs receipts, or has signed them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name=Seed,type=string,JSONPath=`.spec.seed`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type TeardownKey struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec cannot change.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a key cannot change"
	Spec TeardownKeySpec `json:"spec"`
}

// TeardownKeyList is a list of keys.
//
// +kubebuilder:object:root=true
type TeardownKeyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TeardownKey `json:"items"`
}

// TeardownKeySpec says whose key it is.
type TeardownKeySpec struct {
	// PublicKey is in PEM.
	// +kubebuilder:validation:MaxLength=8192
	PublicKey string `json:"publicKey"`
	// Seed is the only seed whose receipts the key can sign.
	// +kubebuilder:validation:MaxLength=63
	Seed string `json:"seed,omitempty"`
}

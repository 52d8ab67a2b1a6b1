package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupName is the API group.
const GroupName = "teardown.extensions.gardener.cloud"

const (
	// ExtensionType is the type of Gardener's Extension resource that is served.
	ExtensionType = "teardown"
	// Finalizer holds a cluster that is not a Shoot, and a Teardown that has started.
	Finalizer = GroupName + "/teardown"
	// AnnotationConfig holds the TeardownConfig of a cluster that is not a Shoot.
	AnnotationConfig = GroupName + "/config"

	// AnnotationCopyOf is on the receipt of a cluster that turned out to live, and names the Teardown that it was.
	AnnotationCopyOf = GroupName + "/copy-of"

	// LabelClusterUID is on a Teardown and on everything that is made for it.
	LabelClusterUID = GroupName + "/cluster-uid"
	// LabelPolicy names the policy of an attempt's pods and logs.
	LabelPolicy = GroupName + "/policy"
	// LabelStep names the step of an attempt's pods and logs.
	LabelStep = GroupName + "/step"
	// LabelAttempt holds the number of the attempt on its pods and logs.
	LabelAttempt = GroupName + "/attempt"
	// LabelInput is on copies of inputs: "saved" for keepCopy, "staged" for those that one attempt mounts.
	LabelInput = GroupName + "/input"
)

// SchemeGroupVersion is this package's group and version.
var SchemeGroupVersion = schema.GroupVersion{Group: GroupName, Version: "v1alpha1"}

// AddToScheme registers the kinds that the API server stores.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(SchemeGroupVersion, &TeardownPolicy{}, &TeardownPolicyList{}, &Teardown{}, &TeardownList{},
		&TeardownReceipt{}, &TeardownReceiptList{}, &TeardownKey{}, &TeardownKeyList{})
	metav1.AddToGroupVersion(scheme, SchemeGroupVersion)
	return nil
}

// LabelNoCleanup spares an object in a dying cluster, if its value is true. Gardener honours the same label.
const LabelNoCleanup = "shoot.gardener.cloud/no-cleanup"

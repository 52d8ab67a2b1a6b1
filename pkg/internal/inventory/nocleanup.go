package inventory

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// ReasonNoCleanup is why an object with that label is kept.
const ReasonNoCleanup = "it has the label " + NoCleanup

// NoCleanup selects the objects that are spared on purpose.
const NoCleanup = v1alpha1.LabelNoCleanup + "=true"

// IsNoCleanup reports whether an object is spared on purpose.
func IsNoCleanup(object metav1.Object) bool {
	return object.GetLabels()[v1alpha1.LabelNoCleanup] == "true"
}

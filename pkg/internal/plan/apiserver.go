package plan

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// HadAPIServer reports whether anything shows that the cluster has had one.
func HadAPIServer(teardown *v1alpha1.Teardown) bool {
	status := teardown.Status
	return teardown.Spec.APIServer == v1alpha1.APIServerStarted || status.FirstReachedAt != nil ||
		status.KubeSystemUID != "" || status.Inventory != nil && status.Inventory.KubeSystemUID != ""
}

// NeverHadAPIServer reports whether the cluster's object says so, and nothing contradicts it.
func NeverHadAPIServer(teardown *v1alpha1.Teardown) bool {
	return teardown.Spec.APIServer == v1alpha1.APIServerNeverStarted && !HadAPIServer(teardown)
}

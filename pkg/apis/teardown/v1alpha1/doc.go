// Package v1alpha1 is the teardown API. An operator writes a [TeardownPolicy], a cluster's owner may
// write a [TeardownConfig], and the controller keeps one [Teardown] for each cluster.
//
// +kubebuilder:object:generate=true
// +groupName=teardown.extensions.gardener.cloud
package v1alpha1

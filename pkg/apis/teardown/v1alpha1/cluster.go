package v1alpha1

import (
	"errors"
	"fmt"

	"k8s.io/utils/ptr"
)

// These methods are all that the packages beside Gardener's trigger know of a Shoot.

// TechnicalID is the name under which the cluster's platform knows it in the cloud. Only a Shoot has one.
func (c Cluster) TechnicalID() string { return ptr.Deref(c.Shoot, Shoot{}).TechnicalID }

// Infrastructure names the cloud that the cluster runs in. Only a Shoot says.
func (c Cluster) Infrastructure() (provider, region string) {
	shoot := ptr.Deref(c.Shoot, Shoot{})
	return shoot.Provider, shoot.Region
}

// PlatformDeletesLoadBalancers reports whether the platform goes on to delete every load balancer and security group
// that has the cluster's ID, once the teardown's first stage has ended. Gardener does, except on GCP.
func (c Cluster) PlatformDeletesLoadBalancers() bool {
	return c.Shoot != nil && c.Shoot.Provider != "gcp"
}

// Workerless reports whether the cluster is only a control plane, with nothing of its own in a cloud.
func (c Cluster) Workerless() bool { return c.Shoot != nil && c.Shoot.Workerless }

// Purpose is what the cluster's owner says that it is for. Only a Shoot has one.
func (c Cluster) Purpose() string { return ptr.Deref(c.Shoot, Shoot{}).Purpose }

// WithPurposeOf gives the cluster with the purpose that it had earlier.
func (c Cluster) WithPurposeOf(earlier Cluster) Cluster {
	if c.Shoot != nil && earlier.Shoot != nil {
		c.Shoot = c.Shoot.DeepCopy()
		c.Shoot.Purpose = earlier.Shoot.Purpose
	}
	return c
}

// HasProject reports whether the cluster's namespace is in another API server, where its owner reads the receipt.
func (c Cluster) HasProject() bool { return c.Shoot != nil }

// DeletionConfirmedBy is the user who has confirmed the deletion, if the platform asks for that.
func (c Cluster) DeletionConfirmedBy() string { return ptr.Deref(c.Shoot, Shoot{}).DeletionConfirmedBy }

// WithoutReferences gives a copy that names none of the owner's Secrets and ConfigMaps.
func (c Cluster) WithoutReferences() Cluster {
	c = *c.DeepCopy()
	if c.Shoot != nil {
		c.Shoot.Resources = nil
	}
	return c
}

// Hibernated reports whether the cluster's API server is switched off on purpose.
func (c Cluster) Hibernated() bool { return c.Shoot != nil && c.Shoot.Hibernated }

// ReferencedResource names the copy of an entry of a Shoot's spec.resources.
func (c Cluster) ReferencedResource(name string) (InputSource, error) {
	if c.Shoot == nil {
		return InputSource{}, errors.New("only a Shoot has referenced resources")
	}
	for _, resource := range c.Shoot.Resources {
		if resource.Name == name {
			return InputSource{Kind: resource.Kind, Name: resource.Copy}, nil
		}
	}
	return InputSource{}, fmt.Errorf("the Shoot's spec.resources has no Secret, ConfigMap or WorkloadIdentity named %q",
		name)
}

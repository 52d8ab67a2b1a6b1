package policystore

import (
	"context"
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// save stores a policy's spec as a ControllerRevision, which is immutable and named by its content.
func (c *Store) save(ctx context.Context, policy plan.Policy) error {
	key := client.ObjectKey{Namespace: c.Namespace, Name: policy.Revision}
	err := c.Client.Get(ctx, key, &appsv1.ControllerRevision{}, client.UnsafeDisableDeepCopy)
	if !apierrors.IsNotFound(err) {
		return err
	}
	return client.IgnoreAlreadyExists(c.Client.Create(ctx, &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{v1alpha1.LabelPolicy: policy.Name},
		},
		Data: runtime.RawExtension{Raw: policy.Snapshot},
	}))
}

// Snapshot reads a policy as it was.
func (c *Store) Snapshot(ctx context.Context, name, revision string) (plan.Policy, error) {
	if policy, current := c.current(revision); current {
		return policy, nil
	}
	key, stored := client.ObjectKey{Namespace: c.Namespace, Name: revision}, &appsv1.ControllerRevision{}
	err := c.Client.Get(ctx, key, stored)
	if apierrors.IsNotFound(err) {
		err = c.APIReader.Get(ctx, key, stored)
	}
	if err != nil {
		return plan.Policy{}, err
	}
	policy := plan.Policy{Name: name, Revision: revision}
	if err := json.Unmarshal(stored.Data.Raw, &policy.Spec); err != nil {
		return plan.Policy{}, fmt.Errorf("ControllerRevision %s: %w", key, err)
	}
	// The API server may have put the keys in another order.
	policy.Snapshot, err = json.Marshal(policy.Spec)
	return policy, err
}

func (c *Store) current(revision string) (plan.Policy, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, policy := range c.compiled {
		if policy.Revision == revision {
			return policy, true
		}
	}
	return plan.Policy{}, false
}

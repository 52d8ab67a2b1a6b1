package fleet

import (
	"context"
	"encoding/json"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Trigger is how a member is held.
type Trigger string

// The triggers that a fleet can have.
const (
	Resource Trigger = "resource"
	Gardener Trigger = "Gardener"
)

// Triggers has both.
var Triggers = []Trigger{Resource, Gardener}

const policyLabel = "policy"

// Member is one cluster of a fleet.
type Member struct {
	Name string
	// UID is known once it has been created.
	UID types.UID
	// Holder is the DemoCluster or the Extension.
	Holder client.Object
	// Staged means that it has an infrastructure, and the second hold.
	Staged bool
	// Shoot is nil for the resource trigger.
	Shoot *gardenlet.Shoot

	client client.Client
}

// Member gives a cluster for the policy of that name. It has yet to be created.
func (h *Host) Member(trigger Trigger, name, policy string) *Member {
	m, labels := &Member{
		Name: name, client: h.Client, Holder: localcluster.DemoCluster(metav1.NamespaceDefault, name),
	}, map[string]string{
		policyLabel: policy,
	}
	if m.Holder.SetLabels(labels); trigger == Gardener {
		m.Shoot = gardenlet.NewShoot(h.Client, name, labels)
		m.UID, m.Holder = m.Shoot.UID, &extensionsv1alpha1.Extension{
			ObjectMeta: metav1.ObjectMeta{Namespace: m.Shoot.Status.TechnicalID, Name: v1alpha1.ExtensionType},
		}
	}
	return m
}

// Create waits, for a Shoot, until its Extension is ready.
func (m *Member) Create(ctx context.Context) error {
	if m.Shoot != nil {
		if err := m.Shoot.Reconcile(ctx); err != nil || !m.Staged {
			return err
		}
		return m.client.Create(ctx, m.Shoot.Infrastructure())
	}
	err := m.client.Create(ctx, m.Holder)
	m.UID = m.Holder.GetUID()
	return err
}

// Mark begins a Shoot's deletion, as gardenlet does long before it deletes the Extension.
func (m *Member) Mark(ctx context.Context) error {
	m.Shoot.DeletionTimestamp = new(metav1.Now())
	return m.Shoot.Sync(ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateProcessing)
}

// Delete does not wait.
func (m *Member) Delete(ctx context.Context) error {
	if m.Shoot != nil {
		return m.Shoot.Delete(ctx)
	}
	return client.IgnoreNotFound(m.client.Delete(ctx, m.Holder))
}

// Selector picks the member's Teardown and pods.
func (m *Member) Selector() client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.LabelClusterUID: string(m.UID)}
}

// Teardown is empty if there is none.
func (m *Member) Teardown(ctx context.Context) (v1alpha1.Teardown, error) {
	var list v1alpha1.TeardownList
	err := m.client.List(ctx, &list, m.Selector())
	return append(list.Items, v1alpha1.Teardown{})[0], err
}

// Shell gives a pod that runs a script.
func Shell(script string) corev1.PodSpec {
	return corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "main", Image: localcluster.Busybox, Command: []string{"sh", "-c", script}}},
	}
}

// Policy runs the pod once for each step, one after the other.
func Policy(name string, pod corev1.PodSpec, steps ...string) *v1alpha1.TeardownPolicy {
	policy := &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}}
	policy.Spec.Selector.MatchLabels = map[string]string{policyLabel: name}
	for i, name := range steps {
		step := v1alpha1.Step{Name: name, DependsOn: steps[max(0, i-1):i], Pod: &v1alpha1.PodStep{}}
		step.Pod.Template.Raw, _ = json.Marshal(corev1.PodTemplateSpec{Spec: pod}) // plain data always encodes
		policy.Spec.Steps = append(policy.Spec.Steps, step)
	}
	return policy
}

package extensibility

import (
	"context"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// toy is a trigger that takes each PodTemplate for a cluster, whose API server is the host's. It has none of the
// doubts of a real trigger.
type toy struct {
	clusteraccess.InWorkNamespace
	clusteraccess.TokenIssuer
}

const toyKind = "PodTemplate"

func init() { trigger.Register(toy{}) }

func (toy) ClusterKind() string { return toyKind }

func (toy) Holder() (schema.GroupVersionKind, []string) {
	return corev1.SchemeGroupVersion.WithKind(toyKind), []string{v1alpha1.Finalizer}
}

func (toy) IsDeleting(_ context.Context, _ client.Reader, holder *metav1.PartialObjectMetadata) (bool, error) {
	return holder.DeletionTimestamp != nil, nil
}

func (toy) Route(trigger.Environment) clusteraccess.Route { return toy{} }

func (toy) Config(context.Context, *v1alpha1.Teardown) (*rest.Config, error) {
	return rest.CopyConfig(host.Admin), nil
}

func (toy) AddToManager(_ context.Context, mgr manager.Manager, environment trigger.Environment) error {
	return builder.ControllerManagedBy(mgr).For(&corev1.PodTemplate{}).WatchesRawSource(trigger.Teardowns(mgr, toyKind)).
		Complete(trigger.RetryConflicts(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return reconcile.Result{}, client.IgnoreNotFound(holdToy(ctx, environment, request.NamespacedName))
		}))
}

func holdToy(ctx context.Context, environment trigger.Environment, key client.ObjectKey) error {
	object := &corev1.PodTemplate{}
	if err := environment.APIReader.Get(ctx, key, object); err != nil {
		return err
	}
	teardown, err := environment.TeardownStore.Record(ctx, v1alpha1.TeardownSpec{
		Cluster: v1alpha1.Cluster{
			Kind: toyKind, Namespace: key.Namespace, Name: key.Name, UID: object.UID,
			Labels: object.Labels, DeletionTimestamp: object.DeletionTimestamp,
		},
		Holder:              v1alpha1.Holder{Kind: toyKind, Namespace: key.Namespace, Name: key.Name},
		DeletionConfirmedAt: object.DeletionTimestamp,
	})
	switch {
	case err != nil:
		return err
	case teardown.Status.Phase.Ended():
		controllerutil.RemoveFinalizer(object, v1alpha1.Finalizer)
		return errors.Join(environment.Client.Update(ctx, object),
			environment.TeardownStore.Unheld(ctx, teardown, trigger.Vanished))
	case controllerutil.AddFinalizer(object, v1alpha1.Finalizer):
		return environment.Client.Update(ctx, object)
	}
	return nil
}

// allowToyTrigger does what the chart does for a real trigger.
func allowToyTrigger(ctx context.Context) error {
	kubectl := func(line string) error { return tools.Run(host.Command(ctx, "kubectl", strings.Fields(line)...)) }
	return errors.Join(
		kubectl("create clusterrole toy --verb=get,list,watch,update --resource=podtemplates"),
		kubectl("create clusterrolebinding toy --clusterrole=toy --user="+ControllerUser))
}

func TestOneFileAddsATrigger(t *testing.T) {
	s := host.TakeTurn(t)
	leftover := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: "leftover", Labels: s.Labels()}}
	s.Create(leftover)
	policy := s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{Kinds: []string{toyKind}, Steps: []v1alpha1.Step{
		s.BuiltIn("sweep: {resources: [configmaps], selector: {matchLabels: {test: NAME}}, quietPeriod: 1s}"),
	}})
	s.AwaitValid(policy, metav1.ConditionTrue, "1 step")
	s.Expect(policy.Status.Conditions[0].Message).NotTo(ContainSubstring("no trigger watches"))
	object := &corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: s.Name, Labels: s.Labels()}}
	object.Template.Spec.Containers = []corev1.Container{Shell("main", "true")}
	s.Create(object)

	v := s.Track(object.UID, object)

	v.AwaitReadiness("Ready")
	v.ExpectHeld()
	for _, command := range []string{"plan", "rehearse"} {
		s.Expect(s.Run("teardown " + command + " NAME")).To(ContainSubstring("delete ConfigMap " + s.Name + "/leftover"))
	}
	s.Expect(s.Get(leftover)()).To(Succeed())

	s.Delete(object)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.AwaitDeleted(leftover)
}

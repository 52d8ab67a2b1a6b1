package signing

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

// Publisher copies each TeardownReceipt to the garden. Only then does it make the Teardown the receipt's owner, so
// retention removes none that the garden lacks.
type Publisher struct {
	Client    client.Client
	APIReader client.Reader
	// Namespace is the work namespace.
	Namespace string
	// Garden is nil if nothing is published.
	Garden *Garden
}

// AddToManager adds the controller.
func (p *Publisher) AddToManager(mgr manager.Manager) error {
	if p.Garden != nil {
		if err := mgr.Add(p.Garden); err != nil {
			return err
		}
	}
	return builder.ControllerManagedBy(mgr).
		Named("publishing").
		WithOptions(patientOptions()).
		For(&v1alpha1.TeardownReceipt{}, builder.OnlyMetadata, builder.WithPredicates(predicate.NewPredicateFuncs(p.isDue))).
		Complete(p)
}

func (p *Publisher) isDue(receipt client.Object) bool {
	return receipt.GetNamespace() == p.Namespace &&
		(len(receipt.GetOwnerReferences()) == 0 || p.Garden != nil && receipt.GetLabels()[v1alpha1.LabelPublished] == "")
}

// Reconcile can be called again after a crash.
func (p *Publisher) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	receipt := &v1alpha1.TeardownReceipt{}
	if err := p.APIReader.Get(ctx, request.NamespacedName, receipt); err != nil || !p.isDue(receipt) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	var keys v1alpha1.TeardownKeyList
	if err := p.APIReader.List(ctx, &keys); err != nil {
		return reconcile.Result{}, err
	}
	statement, key, err := signed.Verify(ctx, receipt.Spec.Envelope, signed.KeysOf(keys))
	if err != nil {
		return reconcile.Result{}, reconcile.TerminalError(fmt.Errorf("the receipt is not published: %w", err))
	}
	before := receipt.DeepCopy()
	if p.Garden != nil {
		if err := p.Garden.publish(ctx, receipt, statement.Predicate.Cluster, key); err != nil {
			return reconcile.Result{}, fmt.Errorf("the garden does not have the receipt yet: %w", err)
		}
		metav1.SetMetaDataLabel(&receipt.ObjectMeta, v1alpha1.LabelPublished, "true")
	}
	owner := v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: statement.Predicate.Teardown, UID: statement.Predicate.TeardownUID},
	}
	receipt.OwnerReferences = []metav1.OwnerReference{owner.Reference()}
	return reconcile.Result{}, client.IgnoreNotFound(p.Client.Patch(ctx, receipt, client.MergeFrom(before)))
}

// Package signing is the controller that signs each receipt, and publishes it to the garden. It never writes a Teardown,
// and begins after the release, so it can neither hold nor slow a deletion.
package signing

import (
	"context"
	"errors"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/conversion"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

// perSecond leaves the API server to the deletions in a wave. Their receipts follow.
const perSecond = 5

// Signer makes a TeardownReceipt for each revision of a receipt.
type Signer struct {
	Client      client.Client
	PolicyStore *policystore.Store
	Keys        *KeyStore
	// Namespace is the work namespace.
	Namespace string
	// Publishes means that a TeardownReceipt has to outlive its Teardown until the garden has it.
	Publishes bool

	limiter *rate.Limiter
}

// AddToManager adds the controller, and its KeyStore.
func (s *Signer) AddToManager(mgr manager.Manager) error {
	s.limiter = rate.NewLimiter(perSecond, perSecond)
	ended := predicate.NewPredicateFuncs(func(object client.Object) bool { return isDue(object.(*v1alpha1.Teardown)) })
	return errors.Join(mgr.Add(s.Keys), builder.ControllerManagedBy(mgr).
		Named("signing").
		WithOptions(patientOptions()).
		For(&v1alpha1.Teardown{}, builder.WithPredicates(ended)).
		Complete(reconcile.AsReconciler(s.Client, s)))
}

// patientOptions try again for ever, and catch up within a minute of an outage's end.
func patientOptions() controller.Options {
	return controller.Options{
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](
			time.Second,
			time.Minute,
		),
		ReconciliationTimeout: time.Minute,
	}
}

// isDue leaves out the copy of a receipt, which says nothing new.
func isDue(teardown *v1alpha1.Teardown) bool {
	return teardown.Status.Phase.Ended() && teardown.Spec.Holder.Released &&
		teardown.Annotations[v1alpha1.AnnotationCopyOf] == ""
}

func receiptMetadata() *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TeardownReceipt"))
	return object
}

// Reconcile signs a revision once.
func (s *Signer) Reconcile(ctx context.Context, teardown *v1alpha1.Teardown) (reconcile.Result, error) {
	key := client.ObjectKey{Namespace: s.Namespace, Name: signed.NameOf(teardown)}
	if err := s.Client.Get(ctx, key, receiptMetadata()); !apierrors.IsNotFound(err) || !isDue(teardown) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := s.limiter.Wait(ctx); err != nil {
		return reconcile.Result{}, err
	}
	conversion.Teardown(teardown)
	spec, err := s.sign(ctx, teardown)
	if err != nil {
		return reconcile.Result{}, err
	}
	receipt := &v1alpha1.TeardownReceipt{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace, Name: key.Name,
		Labels: map[string]string{v1alpha1.LabelClusterUID: string(teardown.Spec.Cluster.UID)},
	}}
	if !s.Publishes {
		receipt.OwnerReferences = []metav1.OwnerReference{teardown.Reference()}
	}
	return reconcile.Result{}, client.IgnoreAlreadyExists(s.Client.Create(ctx, receipt))
}

func (s *Signer) sign(ctx context.Context, teardown *v1alpha1.Teardown) (spec v1alpha1.TeardownReceiptSpec, _ error) {
	facts := signed.Facts{Teardown: teardown, Policies: map[string]plan.Policy{}, Seed: s.Keys.Seed, Now: time.Now()}
	for _, fixed := range teardown.Status.Policies {
		// An invalid policy has no snapshot.
		if snapshot, err := s.PolicyStore.Snapshot(ctx, fixed.Name, fixed.Revision); client.IgnoreNotFound(err) != nil {
			return spec, err
		} else if err == nil && !fixed.Provisional {
			facts.Policies[fixed.Name] = snapshot
		}
	}
	key, err := s.Keys.current(ctx)
	if err != nil {
		return spec, err
	}
	statement := facts.Statement()
	spec.Cluster, spec.Phase = statement.Subject[0].Name, teardown.Status.Phase
	if spec.Envelope, err = key.Sign(ctx, statement); err != nil || !teardown.Spec.Cluster.HasProject() {
		return spec, err
	}
	forOwner, err := key.Sign(ctx, facts.OwnerStatement())
	spec.OwnerEnvelope = &forOwner
	return spec, err
}

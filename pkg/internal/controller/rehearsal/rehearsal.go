// Package rehearsal is the controller that tries an armed Teardown's steps when an operator asks, as far
// as that changes nothing. Its workers do wait, because no teardown waits for them.
package rehearsal

import (
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const workers = 4

// Reconciler answers the annotation with status.rehearsal. After a crash it begins again.
type Reconciler struct {
	Client      client.Client
	APIReader   client.Reader
	PolicyStore *policystore.Store
	Archive     step.Archive
	Runners     step.Runners
}

// AddToManager adds the controller.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	requested := predicate.NewPredicateFuncs(func(object client.Object) bool { return requestOf(object) != "" })
	return builder.ControllerManagedBy(mgr).
		Named("rehearsal").
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		For(&v1alpha1.Teardown{}, builder.WithPredicates(predicate.AnnotationChangedPredicate{}, requested)).
		Complete(r)
}

func requestOf(teardown client.Object) string {
	return teardown.GetAnnotations()[v1alpha1.AnnotationRehearse]
}

func isWanted(teardown *v1alpha1.Teardown, request string) bool {
	return requestOf(teardown) == request && teardown.Alive()
}

// Reconcile returns when the rehearsal has ended, or is no longer wanted.
func (r *Reconciler) Reconcile(ctx context.Context, key reconcile.Request) (reconcile.Result, error) {
	teardown := &v1alpha1.Teardown{}
	if err := r.APIReader.Get(ctx, key.NamespacedName, teardown); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	request, last := requestOf(teardown), teardown.Status.Rehearsal
	preflight := strings.HasPrefix(request, v1alpha1.RehearsePreflight)
	if !preflight && !strings.HasPrefix(request, v1alpha1.RehearsePlan) || !isWanted(teardown, request) ||
		last != nil && last.Request == request && last.FinishedAt != nil {
		return reconcile.Result{}, nil
	}
	work, err := r.PolicyStore.Plan(ctx, teardown)
	if err != nil {
		return reconcile.Result{}, err
	}
	earlier := labels.SelectorFromSet(step.AllRehearsals(teardown).Labels())
	if err := logarchive.Delete(ctx, r.Client, r.Archive.Namespace, earlier); err != nil {
		return reconcile.Result{}, err
	}
	wanted, cancel := context.WithCancel(ctx)
	defer cancel()
	heard := false
	go wait.UntilWithContext(wanted, func(ctx context.Context) {
		cached := &v1alpha1.Teardown{}
		err := r.Client.Get(ctx, key.NamespacedName, cached)
		// Until the cache has had this request, another one in it is an older one.
		heard = heard || requestOf(cached) == request
		if err != nil || !cached.Alive() || heard && requestOf(cached) != request {
			cancel()
		}
	}, 250*time.Millisecond)
	p := &run{Reconciler: r, teardown: teardown, purpose: step.ForPlan, status: v1alpha1.Rehearsal{Request: request}}
	if preflight {
		p.purpose = step.ForPreflight
	}
	return reconcile.Result{}, p.tryAllSteps(ctx, wanted, work)
}

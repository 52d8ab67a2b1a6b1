// Package teardown is the controller that drives Teardowns. It gathers facts, lets the engine decide,
// saves the decision, and only then has the supervisor act on it.
package teardown

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/catalog"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/supervisor"
)

// conflictDelay lets the cache catch up with whoever wrote first.
const conflictDelay = 20 * time.Millisecond

// Reconciler drives Teardowns. It alone writes their status.
type Reconciler struct {
	Client    client.Client
	APIReader client.Reader
	Recorder  events.EventRecorder
	Catalog   *catalog.Catalog
	Backoff   engine.Backoff
	Archive   step.Archive
	Run       step.Func
	Clean     step.CleanFunc

	supervisor *supervisor.Supervisor
}

// Reconcile never waits for a step.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	teardown, err := r.read(ctx, request.NamespacedName)
	if apierrors.IsNotFound(err) || err == nil && isOver(teardown) {
		r.supervisor.Sync(ctx, request.Name, nil)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}

	plan, err := r.Catalog.Plan(ctx, teardown)
	if err != nil {
		return reconcile.Result{}, err
	}
	decision := engine.Decide(engine.Facts{
		Teardown: teardown,
		Plan:     plan,
		Reports:  r.supervisor.Reports(teardown.Name),
		Backoff:  r.Backoff,
		Now:      time.Now(),
	})

	// The write is locked optimistically, so a deposed leader gets no further than this.
	if err := r.save(ctx, teardown, decision.Status); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: conflictDelay}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	r.supervisor.Sync(ctx, teardown.Name, r.orders(teardown, decision))

	if decision.WakeAt.IsZero() {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: max(time.Until(decision.WakeAt), time.Millisecond)}, nil
}

// read goes past the cache while there is work: a status that is a moment old would restart a task
// that has ended.
func (r *Reconciler) read(ctx context.Context, key client.ObjectKey) (*v1alpha1.Teardown, error) {
	cached := &v1alpha1.Teardown{}
	if err := r.Client.Get(ctx, key, cached); err != nil || !cached.Started() || isOver(cached) {
		return cached, err
	}
	fresh := &v1alpha1.Teardown{}
	return fresh, r.APIReader.Get(ctx, key, fresh)
}

// isOver is false for an abandoned teardown that still has pods to stop.
func isOver(teardown *v1alpha1.Teardown) bool {
	return teardown.Status.Phase.Ended() && len(engine.Tasks(teardown.Status)) == 0
}

func (r *Reconciler) save(ctx context.Context, teardown *v1alpha1.Teardown, status v1alpha1.TeardownStatus) error {
	before := teardown.Status
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	teardown.Status = status
	if err := r.Client.Status().Update(ctx, teardown); err != nil {
		return err
	}
	r.announce(ctx, teardown, before)
	return nil
}

// Package teardown is the controller that drives Teardowns. It gathers facts, lets the engine decide,
// saves the decision, and only then has the supervisor act on it.
package teardown

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/conversion"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"

	"github.com/gardener/gardener/pkg/controllerutils"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/queue"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/supervisor"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// conflictDelay lets the cache catch up with whoever wrote first.
const conflictDelay = 20 * time.Millisecond

// Settings apply to the whole fleet.
type Settings struct {
	Backoff engine.Backoff
	// MaxConcurrent limits the running steps of all teardowns together.
	MaxConcurrent int
	// Suspend starts no attempt.
	Suspend bool
	// CopyInterval is how often the copies of a living cluster's inputs are renewed.
	CopyInterval time.Duration
}

// Reconciler drives Teardowns.
type Reconciler struct {
	Settings

	Client      client.Client
	APIReader   client.Reader
	Recorder    events.EventRecorder
	PolicyStore *policystore.Store
	Inputs      inputs.Store
	Inventory   *inventory.Recorder
	Metrics     *metrics.Metrics
	Archive     step.Archive
	Runners     step.Runners
	// Recheck lets the trigger change the spec of a teardown that is about to be resumed.
	Recheck func(ctx context.Context, teardown *v1alpha1.Teardown) error

	// NameIsInUse asks the trigger whether a cluster has a holder's name now.
	NameIsInUse func(ctx context.Context, holder v1alpha1.Holder) (bool, error)

	rates      rateCounter
	supervisor *supervisor.Supervisor
	queue      *queue.Queue
	restoring  sync.Mutex
	// resumedAt is when the queue was restored, which a new leader does first.
	resumedAt time.Time
	// lastSaved holds, by name, each working Teardown as its last reconcile left it. A reconcile that fails leaves
	// nothing, so the next one asks the API server.
	lastSaved sync.Map
	// unverifiedSince holds a time for the name of each Teardown whose holder cannot be read.
	unverifiedSince sync.Map
}

// Reconcile never waits for a step.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if err := r.restoreQueue(ctx); err != nil {
		return reconcile.Result{}, err
	}
	teardown, err := r.read(ctx, request.NamespacedName)
	unverified := r.causeOf(request.Name, err)
	switch {
	case unverified != nil:
		logf.FromContext(ctx).Error(err, "Cannot resume the teardown")
	case apierrors.IsNotFound(err) && teardown.UID == "", err == nil && isOver(teardown):
		r.supervisor.Sync(ctx, request.Name, nil)
		r.queue.Admit(request.Name, v1alpha1.TeardownStatus{}, nil)
		return reconcile.Result{}, errors.Join(r.removeOrphanedPods(ctx, teardown), r.finishRerun(ctx, teardown))
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: conflictDelay}, nil
	case err != nil:
		return reconcile.Result{}, err
	}

	conversion.Teardown(teardown)
	work, err := r.PolicyStore.Plan(ctx, teardown)
	if err != nil {
		return reconcile.Result{}, err
	}
	decision := r.decide(engine.Facts{
		Teardown:   teardown,
		Plan:       work,
		Reports:    r.supervisor.Reports(teardown.Name),
		Inputs:     r.pollInputs(ctx, teardown, work),
		Namesake:   r.findNamesake(ctx, teardown),
		Suspended:  r.Suspend,
		Backoff:    r.Backoff,
		Unverified: unverified,
		ResumedAt:  r.resumedAt,
		Now:        time.Now(),
	})
	var nextLook time.Duration
	if unverified == nil {
		nextLook = r.keepCopies(ctx, teardown, work, &decision.Status)
	}

	// The write is locked optimistically, so a deposed leader gets no further than this.
	if err := r.save(ctx, teardown, decision.Status); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: conflictDelay}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if unverified != nil {
		r.supervisor.Sync(ctx, teardown.Name, startOnlyCleanings(r.orders(teardown, decision)))
		return reconcile.Result{RequeueAfter: unverifiedPatience}, nil
	}
	if teardown.Started() && !isOver(teardown) {
		r.lastSaved.Store(teardown.Name, teardown)
	}
	r.supervisor.Sync(ctx, teardown.Name, r.orders(teardown, decision))

	return reconcile.Result{RequeueAfter: soonest(teardown, decision.WakeAt, nextLook)}, nil
}

// soonest gives the delay until the next reconcile, or 0 if only a change calls for one.
func soonest(teardown *v1alpha1.Teardown, wakeAt time.Time, nextLook time.Duration) time.Duration {
	if plan.IsRerun(teardown.Status) {
		nextLook = min(cmp.Or(nextLook, namesakePoll), namesakePoll)
	}
	if wake := max(time.Until(wakeAt), time.Millisecond); !wakeAt.IsZero() {
		return min(cmp.Or(nextLook, wake), wake)
	}
	return nextLook
}

// isOver is false for an abandoned teardown that still has pods to stop. The copy of a receipt is over even
// before it has its status.
func isOver(teardown *v1alpha1.Teardown) bool {
	status := teardown.Status
	isCopy := teardown.Spec.Holder.Released && teardown.Annotations[v1alpha1.AnnotationCopyOf] != ""
	return isCopy ||
		status.Phase.Ended() && len(engine.Tasks(status)) == 0 && len(status.SavedInputs) == 0 &&
			len(status.Overrides) == len(teardown.Spec.Overrides)
}

func (r *Reconciler) save(ctx context.Context, teardown *v1alpha1.Teardown, status v1alpha1.TeardownStatus) error {
	before := teardown.Status
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	// A trigger adds the finalizer as it starts a teardown. An override cannot.
	starts := before.StartedAt == nil && status.StartedAt != nil || before.FinishedAt != nil && status.FinishedAt == nil
	if starts && !controllerutil.ContainsFinalizer(teardown, v1alpha1.Finalizer) {
		if err := controllerutils.AddFinalizers(ctx, r.Client, teardown, v1alpha1.Finalizer); err != nil {
			return err
		}
	}
	teardown.Status = status
	if err := r.Client.Status().Update(ctx, teardown); err != nil {
		return err
	}
	r.rates.note(teardown)
	r.announce(ctx, teardown, before)
	return nil
}

package teardown

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const unverifiedPatience = 4 * time.Second

// read does not trust the cache alone while there is work: a status that is a moment old would restart
// a task that has ended.
func (r *Reconciler) read(ctx context.Context, key client.ObjectKey) (*v1alpha1.Teardown, error) {
	last, _ := r.lastSaved.LoadAndDelete(key.Name)
	cached := &v1alpha1.Teardown{}
	if err := r.Client.Get(ctx, key, cached); err != nil || isOver(cached) {
		return cached, err
	}
	if saved, known := last.(*v1alpha1.Teardown); known && saved.UID == cached.UID {
		switch order, err := resourceversion.CompareResourceVersion(cached.ResourceVersion, saved.ResourceVersion); {
		case err != nil:
		case order >= 0:
			return cached, nil
		default:
			return saved.DeepCopy(), nil
		}
	}
	if !plan.MayRun(cached) {
		return cached, nil
	}
	fresh := &v1alpha1.Teardown{}
	if err := r.APIReader.Get(ctx, key, fresh); err != nil {
		return fresh, err
	}
	err := r.Recheck(ctx, fresh)
	if err != nil && !apierrors.IsConflict(err) {
		err = unverifiedError{err}
	}
	return fresh, err
}

// unverifiedError comes with a Teardown that was read, but whose steps may not go on.
type unverifiedError struct{ error }

func (e unverifiedError) Unwrap() error { return e.error }

// causeOf is nil until read has failed for a while, so that a passing error raises no alarm.
func (r *Reconciler) causeOf(name string, err error) *v1alpha1.Cause {
	if !errors.As(err, new(unverifiedError)) {
		r.unverifiedSince.Delete(name)
		return nil
	}
	if since, _ := r.unverifiedSince.LoadOrStore(name, time.Now()); time.Since(since.(time.Time)) < unverifiedPatience {
		return nil
	}
	return &v1alpha1.Cause{Reason: reason.HolderUnreadable, Message: printable.SteadyLine(err.Error(), 600)}
}

package teardown

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	unverifiedPatience = 4 * time.Second
)

// read does not trust the cache alone while there is work: a status that is a moment old would restart
// a task that has ended.
func (r *Reconciler) read(ctx context.Context, key client.ObjectKey) (*v1alpha1.Teardown, error) {
	saved, cached := r.lastSaved.take(key.Name), &v1alpha1.Teardown{}
	if err := r.Client.Get(ctx, key, cached); err != nil || isOver(cached) {
		return cached, err
	}
	if saved != nil && saved.UID == cached.UID {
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
	if err := r.Recheck(ctx, fresh); err != nil && !apierrors.IsConflict(err) {
		return fresh, unverifiedError{err}
	} else if err != nil {
		return fresh, err
	}
	return fresh, nil
}

// unverifiedError comes with a Teardown that was read, but whose steps may not go on.
type unverifiedError struct{ error }

func (e unverifiedError) Unwrap() error { return e.error }

// causeOf is nil until read has failed for a while, so that a passing error raises no alarm.
func (r *Reconciler) causeOf(name string, err error) *v1alpha1.Cause {
	if _, unverified := errors.AsType[unverifiedError](err); !unverified {
		r.unverifiedSince.Delete(name)
		return nil
	}
	if since, _ := r.unverifiedSince.LoadOrStore(name, time.Now()); time.Since(since.(time.Time)) < unverifiedPatience {
		return nil
	}
	return &v1alpha1.Cause{Reason: reason.HolderUnreadable, Message: text.Steady(err.Error(), 600)}
}

// lastSaved holds each working Teardown as its last reconcile left it. A reconcile that fails leaves
// nothing, so the next one asks the API server.
type lastSaved struct {
	mu    sync.Mutex
	saved map[string]*v1alpha1.Teardown
}

func (m *lastSaved) keep(teardown *v1alpha1.Teardown) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.saved == nil {
		m.saved = map[string]*v1alpha1.Teardown{}
	}
	if teardown.Started() && !isOver(teardown) {
		m.saved[teardown.Name] = teardown
	}
}

func (m *lastSaved) take(name string) *v1alpha1.Teardown {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer delete(m.saved, name)
	return m.saved[name]
}

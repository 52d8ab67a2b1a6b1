package resource

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// eventRenewal is half of the time for which an API server keeps an event by default.
const eventRenewal = 30 * time.Minute

// lastEvent is what a cluster's owner was last told.
type lastEvent struct {
	cluster types.UID
	message string
	at      time.Time
}

// tellOwner says in an event on the cluster's object what its deletion waits for. An owner cannot read Teardowns. It
// gives the delay until it has to be called again.
func (r *Reconciler) tellOwner(object client.Object, teardown *v1alpha1.Teardown) time.Duration {
	status, key := teardown.Status, client.ObjectKeyFromObject(object)
	kind, why := corev1.EventTypeNormal, "TeardownWaiting"
	switch delay := trigger.UntilOwnerIsTold(teardown, time.Now()); {
	case status.Blocked():
		kind, why = corev1.EventTypeWarning, "TeardownBlocked"
	case status.Message == "" || status.StartedAt == nil && teardown.Spec.Doubt == nil:
		return 0 // its message is still that of a living cluster
	case delay > 0:
		return delay
	}
	stored, _ := r.told.Load(key)
	last, _ := stored.(lastEvent)
	if last.cluster != object.GetUID() || last.message != status.Message || time.Since(last.at) >= eventRenewal {
		last = lastEvent{cluster: object.GetUID(), message: status.Message, at: time.Now()}
		r.told.Store(key, last)
		r.Recorder.Eventf(object, teardown, kind, why, "Hold", "%s", status.Message)
	}
	return time.Until(last.at.Add(eventRenewal))
}

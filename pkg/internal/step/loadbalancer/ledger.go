package loadbalancer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// minWait is what a load balancer gets that is found late: Gardener can take hours to reach the step.
	minWait = 5 * time.Minute
	// vanishedWait is for an event that is on its way. Only a later step can help one that has vanished.
	vanishedWait = 5 * time.Second
)

// ledger decides what is known of each load balancer. It holds no client.
type ledger struct {
	record     *v1alpha1.Record
	log        func(format string, args ...any)
	finalizers []string
	// assume takes a Service that has gone for a load balancer that has.
	assume    bool
	deletedAt time.Time
	within    time.Duration
}

func (l ledger) finalizerOf(finalizers []string) string {
	if i := slices.IndexFunc(finalizers, func(name string) bool { return slices.Contains(l.finalizers, name) }); i >= 0 {
		return finalizers[i]
	}
	return ""
}

func (l ledger) find(uid types.UID) *v1alpha1.Asset {
	return inventory.Find(l.record.Assets, uid)
}

// enter records a Service that has or may have a load balancer. It is nil if there is no room yet.
// lastEvent is the time of the latest DeletedLoadBalancer event about it.
func (l ledger) enter(service *corev1.Service, lastEvent, now time.Time) *v1alpha1.Asset {
	asset := l.find(service.UID)
	if asset == nil && !l.makeRoom() {
		return nil
	}
	if fresh := inventory.NewLoadBalancer(service, lastEvent, now); asset == nil {
		l.record.Assets = append(l.record.Assets, fresh)
		asset = l.find(service.UID)
	} else if service.DeletionTimestamp == nil && asset.State != v1alpha1.AssetAwaited {
		*asset = fresh // whatever happened to an earlier load balancer of its own, it has one now
	}
	if asset.State != v1alpha1.AssetAwaited {
		return asset
	}
	asset.Finalizer = cmp.Or(l.finalizerOf(service.Finalizers), asset.Finalizer)
	for _, address := range inventory.AddAddresses(asset, service) {
		l.log("Service %s (%s) has the address %s", asset.Object, asset.UID, address)
	}
	return asset
}

// inherit records a load balancer whose Service was gone before the step looked.
func (l ledger) inherit(asset v1alpha1.Asset, now time.Time) {
	if asset.State == v1alpha1.AssetUnconfirmed || asset.State == v1alpha1.AssetAwaited {
		asset.State, asset.Since = v1alpha1.AssetAwaited, inventory.Seconds(now)
	}
	l.log("the inventory has %s of Service %s, which has vanished", inventory.ThingOf(asset), asset.Object)
	l.record.Assets = append(l.record.Assets, asset)
}

// keep is for a Service that is spared, which it may not have been at first.
func (l ledger) keep(uid types.UID, now time.Time) {
	if asset := l.find(uid); asset != nil && asset.State != v1alpha1.AssetKept {
		l.conclude(asset, v1alpha1.AssetKept, reap.ReasonNoCleanup, now)
	}
}

func (l ledger) makeRoom() bool {
	if len(l.record.Assets) < inventory.MaxAssets {
		return true
	}
	i := slices.IndexFunc(l.record.Assets, func(asset v1alpha1.Asset) bool {
		return asset.State == v1alpha1.AssetGone || asset.State == v1alpha1.AssetAssumed
	})
	if i >= 0 {
		l.record.Assets = slices.Delete(l.record.Assets, i, i+1)
	}
	return i >= 0
}

// review reports whether the wait for a Service's load balancer is over. If not, it gives the Service a cause.
func (l ledger) review(service *reap.Object, lastEvent, now time.Time) bool {
	asset := l.find(service.UID)
	held, deleted := l.finalizerOf(service.Finalizers), service.Gone || service.Terminating()
	if held != "" || !deleted {
		asset.Finalizer = held
	}
	limit := l.limit(*asset)
	switch {
	case !deleted:
		return false
	// The last state that a watch shows of a Service still has its last finalizer.
	case asset.Finalizer != "" && (held == "" || service.Gone):
		return l.conclude(asset, v1alpha1.AssetGone, "finalizer "+asset.Finalizer+" was released", now)
	case asset.Finalizer == "" && inventory.Confirms(lastEvent, *asset):
		return l.conclude(asset, v1alpha1.AssetGone, "a "+inventory.DeletedEvent+" event says so", now)
	case l.assume && service.Gone:
		return l.conclude(asset, v1alpha1.AssetAssumed, "its Service is gone", now)
	case !now.Before(limit):
		return l.conclude(asset, v1alpha1.AssetUnconfirmed, "no confirmation came in time", now)
	}
	if service.Cause = "address " + cmp.Or(strings.Join(asset.IDs, ", "), "unknown"); asset.Finalizer == "" && !l.assume {
		service.Cause += "; no " + inventory.DeletedEvent + " event yet, which is awaited until " + text.Clock(limit)
	}
	return false
}

func (l ledger) limit(asset v1alpha1.Asset) time.Time {
	if asset.Vanished {
		return asset.Since.Add(vanishedWait)
	}
	return slices.MaxFunc([]time.Time{l.deletedAt.Add(l.within), asset.Since.Add(min(l.within, minWait))}, time.Time.Compare)
}

func (l ledger) conclude(asset *v1alpha1.Asset, state v1alpha1.AssetState, why string, now time.Time) bool {
	asset.State, asset.Since = state, inventory.Seconds(now)
	l.log("the load balancer of Service %s is %s: %s", asset.Object, strings.ToLower(string(state)), why)
	return true
}

// describeHeld names the Services that still had their cleanup finalizer when the wait ended.
func (l ledger) describeHeld() string {
	var held []string
	for _, asset := range l.record.Assets {
		if asset.State == v1alpha1.AssetUnconfirmed && asset.Finalizer != "" {
			held = append(held, "Service "+asset.Object+" (finalizer "+asset.Finalizer+")")
		}
	}
	if len(held) == 0 {
		return ""
	}
	return "still held at the limit: " + text.List(held)
}

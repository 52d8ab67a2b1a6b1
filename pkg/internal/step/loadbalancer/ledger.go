package loadbalancer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// maxAssets and maxAddresses keep the record within a status.
	maxAssets, maxAddresses = 500, 4
	// minWait is what a load balancer gets that is found late: Gardener can take hours to reach the step.
	minWait = 5 * time.Minute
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
	if i := slices.IndexFunc(l.record.Assets, func(asset v1alpha1.Asset) bool { return asset.UID == uid }); i >= 0 {
		return &l.record.Assets[i]
	}
	return nil
}

// enter records a Service that has or may have a load balancer. It is nil if there is no room yet.
// lastEvent is the time of the latest DeletedLoadBalancer event about it.
func (l ledger) enter(service *corev1.Service, lastEvent, now time.Time) *v1alpha1.Asset {
	asset := l.find(service.UID)
	if asset == nil && !l.makeRoom() {
		return nil
	}
	if asset == nil {
		l.record.Assets = append(l.record.Assets, v1alpha1.Asset{Kind: v1alpha1.AssetLoadBalancer, Object: text.Line(service.Namespace+"/"+service.Name, 128), UID: service.UID})
		asset = l.find(service.UID)
	}
	// A Service that lives has a load balancer now, whatever happened to an earlier one of its own.
	if living := service.DeletionTimestamp == nil; asset.State == "" || living && asset.State != v1alpha1.AssetAwaited {
		asset.State, asset.Since, asset.EventsUpTo = v1alpha1.AssetAwaited, seconds(now), nil
		if !living {
			asset.EventsUpTo = new(seconds(service.DeletionTimestamp.Add(-time.Second)))
		} else if !lastEvent.IsZero() {
			asset.EventsUpTo = new(seconds(lastEvent))
		}
	}
	if asset.State != v1alpha1.AssetAwaited {
		return asset
	}
	asset.Finalizer = cmp.Or(l.finalizerOf(service.Finalizers), asset.Finalizer)
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		if address := text.Line(cmp.Or(ingress.Hostname, ingress.IP), 253); address != "" && !slices.Contains(asset.IDs, address) && len(asset.IDs) < maxAddresses {
			asset.IDs = append(asset.IDs, address)
			l.log("Service %s (%s) has the address %s", asset.Object, asset.UID, address)
		}
	}
	return asset
}

// keep is for a Service that is spared, which it may not have been at first.
func (l ledger) keep(uid types.UID, now time.Time) {
	if asset := l.find(uid); asset != nil && asset.State != v1alpha1.AssetKept {
		l.conclude(asset, v1alpha1.AssetKept, reap.ReasonNoCleanup, now)
	}
}

func (l ledger) makeRoom() bool {
	if len(l.record.Assets) < maxAssets {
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
	limit := l.deletedAt.Add(l.within)
	if least := asset.Since.Add(min(l.within, minWait)); limit.Before(least) {
		limit = least
	}
	switch {
	case !deleted:
		return false
	// The last state that a watch shows of a Service still has its last finalizer.
	case asset.Finalizer != "" && (held == "" || service.Gone):
		return l.conclude(asset, v1alpha1.AssetGone, "finalizer "+asset.Finalizer+" was released", now)
	case asset.Finalizer == "" && !lastEvent.IsZero() && (asset.EventsUpTo == nil || seconds(lastEvent).After(asset.EventsUpTo.Time)):
		return l.conclude(asset, v1alpha1.AssetGone, "a "+deletedEvent+" event says so", now)
	case l.assume && service.Gone:
		return l.conclude(asset, v1alpha1.AssetAssumed, "its Service is gone", now)
	case !now.Before(limit):
		return l.conclude(asset, v1alpha1.AssetUnconfirmed, "no confirmation came in time", now)
	}
	if service.Cause = "address " + cmp.Or(strings.Join(asset.IDs, ", "), "unknown"); asset.Finalizer == "" && !l.assume {
		service.Cause += "; no " + deletedEvent + " event yet, which is awaited until " + limit.UTC().Format("15:04:05Z")
	}
	return false
}

func (l ledger) conclude(asset *v1alpha1.Asset, state v1alpha1.AssetState, why string, now time.Time) bool {
	asset.State, asset.Since = state, seconds(now)
	l.log("the load balancer of Service %s is %s: %s", asset.Object, strings.ToLower(string(state)), why)
	return true
}

// thingOf goes by the address, which is what a cloud's own tools can find.
func thingOf(asset v1alpha1.Asset) v1alpha1.Thing {
	if len(asset.IDs) == 0 {
		return reap.Thing(string(asset.Kind), asset.Object, "its Service had no address")
	}
	return reap.Thing(string(asset.Kind), asset.IDs[0], "Service "+asset.Object)
}

// seconds is a time as the status keeps it.
func seconds(at time.Time) metav1.Time { return metav1.NewTime(at.Truncate(time.Second)) }

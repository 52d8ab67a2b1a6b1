package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
)

const (
	interval = 2 * time.Second
	// maxDelay is the longest wait for a receiver that is down, and refusedDelay that for one refused notification.
	maxDelay, refusedDelay = time.Minute, 10 * time.Minute
	// maxGroupWaits keeps a steady stream of clusters from delaying their message for ever.
	maxGroupWaits = 10
	// maxPerRound bounds what a crash repeats.
	maxPerRound = 200
)

// Notifier serves one receiver. It is a manager.Runnable, so only the leader runs it.
type Notifier struct {
	Receiver

	// Client caches Teardowns, and neither Secrets nor ConfigMaps.
	Client    client.Client
	Namespace string
	// Seed, if it is set, is named in each notification.
	Seed    string
	Metrics metrics.Receiver
	// StartedAt is before this process could end any teardown.
	StartedAt time.Time

	delivered *deliveries
	// pending holds the state of each notice that has not been delivered, by its ID.
	pending map[string]*pending
	// After a failure, nothing is sent before notBefore.
	delay     time.Duration
	notBefore time.Time
	// goneURL is the one that has answered 410.
	goneURL string
}

type pending struct {
	notice

	seenAt, notBefore time.Time
}

// Start notifies until the context ends.
func (n *Notifier) Start(ctx context.Context) error {
	log := logf.Log.WithName("notify").WithValues("receiver", n.Name)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := n.round(ctx, time.Now()); err != nil && ctx.Err() == nil {
			n.Metrics.Failures.Inc()
			log.Error(err, "Cannot notify, and will try again")
		}
	}, interval)
	return nil
}

// round saves a delivery after it has been made. A crash in between repeats it, and loses nothing.
func (n *Notifier) round(ctx context.Context, now time.Time) (err error) {
	if n.delivered == nil {
		if n.delivered, err = n.loadDeliveries(ctx); err != nil {
			return err
		}
	}
	if err := n.collect(ctx, now); err != nil {
		return err
	}
	if due := n.dueGroups(now); len(due) > 0 && !now.Before(n.notBefore) {
		err = n.deliver(ctx, due, now)
	}
	n.Metrics.Pending.Set(float64(len(n.pending)))
	return errors.Join(err, n.saveDeliveries(ctx))
}

// collect finds the notices that are pending, and forgets those whose state has passed.
func (n *Notifier) collect(ctx context.Context, now time.Time) error {
	var teardowns v1alpha1.TeardownList
	if err := n.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	delivered, undelivered := sets.New[string](), map[string]*pending{}
	for i := range teardowns.Items {
		for _, found := range noticesOf(&teardowns.Items[i]) {
			switch since, wanted := n.delivered.since[found.event]; {
			case !wanted || found.isEnd() && found.since.Before(since):
			case n.delivered.ids.Has(found.id):
				delivered.Insert(found.id)
			default:
				undelivered[found.id] = cmp.Or(n.pending[found.id], &pending{seenAt: now})
				found.seed = n.Seed
				undelivered[found.id].notice = found
			}
		}
	}
	n.delivered.ids, n.pending = delivered, undelivered
	return nil
}

// dueGroups gives the notices of each request that may be sent now, oldest first. A chat message waits until no
// cluster has joined it for a while.
func (n *Notifier) dueGroups(now time.Time) (due [][]*pending) {
	type groupKey struct {
		id    string
		event Event
		cause engine.Blocker
	}
	oldestFirst := func(a, b *pending) int {
		return cmp.Or(a.seenAt.Compare(b.seenAt), a.since.Compare(b.since), cmp.Compare(a.teardown.Name, b.teardown.Name))
	}
	groups := map[groupKey][]*pending{}
	for _, p := range slices.SortedFunc(maps.Values(n.pending), oldestFirst) {
		key := groupKey{id: p.id}
		if n.Format == Slack {
			key = groupKey{event: p.event, cause: p.cause}
		}
		if !now.Before(p.notBefore) {
			groups[key] = append(groups[key], p)
		}
	}
	for _, group := range groups {
		if n.Format != Slack || now.Sub(group[len(group)-1].seenAt) >= n.GroupWait.Duration ||
			now.Sub(group[0].seenAt) >= maxGroupWaits*n.GroupWait.Duration {
			due = append(due, group)
		}
	}
	slices.SortFunc(due, func(a, b []*pending) int { return oldestFirst(a[0], b[0]) })
	return due[:min(len(due), maxPerRound)]
}

// deliver stops at a receiver that is down. A notification that is refused holds up no other.
func (n *Notifier) deliver(ctx context.Context, due [][]*pending, now time.Time) (refusal error) {
	receiver, err := n.readEndpoint(ctx)
	if err != nil {
		return n.backOff(now, err)
	}
	defer receiver.client.CloseIdleConnections()
	if receiver.address == n.goneURL {
		return n.backOff(now, errGone)
	}
	for _, group := range due {
		var notices []notice
		for _, p := range group {
			notices = append(notices, p.notice)
		}
		switch err := receiver.send(ctx, notices); {
		case errors.Is(err, errRefused):
			refusal = err
			for _, p := range group {
				p.notBefore = now.Add(refusedDelay)
			}
		case errors.Is(err, errGone):
			n.goneURL = receiver.address
			return n.backOff(now, err)
		case err != nil:
			return n.backOff(now, err)
		default:
			n.Metrics.Sent.Inc()
			n.delay = 0
			for _, p := range group {
				n.delivered.ids.Insert(p.id)
				delete(n.pending, p.id)
			}
		}
	}
	return refusal
}

func (n *Notifier) backOff(now time.Time, err error) error {
	n.delay = min(max(2*n.delay, interval), maxDelay)
	busy, _ := errors.AsType[busyError](err)
	n.notBefore = now.Add(max(n.delay, busy.delay))
	return err
}

package notify

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const (
	keyDelivered = "delivered"
	sincePrefix  = "since."
)

// deliveries are what a receiver has been told. A ConfigMap in the work namespace keeps them across restarts.
type deliveries struct {
	// ids are those of notices that still follow from a Teardown.
	ids sets.Set[string]
	// since is when the receiver first asked for each event. It is not told of teardowns that ended before that.
	since map[Event]time.Time
	// saved is the ConfigMap's data, as it was last read or written.
	saved map[string]string
}

func (n *Notifier) configMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: n.Namespace, Name: "teardown-notifications-" + n.Name},
	}
}

func (n *Notifier) loadDeliveries(ctx context.Context) (*deliveries, error) {
	stored := n.configMap()
	if err := n.Client.Get(ctx, client.ObjectKeyFromObject(stored), stored); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading what was delivered: %w", err)
	}
	loaded := &deliveries{
		ids: sets.New(strings.Fields(stored.Data[keyDelivered])...), since: map[Event]time.Time{}, saved: stored.Data,
	}
	for _, event := range n.Events {
		since, err := time.Parse(time.RFC3339, stored.Data[sincePrefix+string(event)])
		if err != nil {
			since = n.StartedAt.Truncate(time.Second)
		}
		loaded.since[event] = since
	}
	return loaded, nil
}

// saveDeliveries writes only a change.
func (n *Notifier) saveDeliveries(ctx context.Context) error {
	data := map[string]string{keyDelivered: strings.Join(sets.List(n.delivered.ids), "\n")}
	for event, since := range n.delivered.since {
		data[sincePrefix+string(event)] = since.UTC().Format(time.RFC3339)
	}
	if maps.Equal(data, n.delivered.saved) {
		return nil
	}
	stored := n.configMap()
	if _, err := controllerutil.CreateOrUpdate(ctx, n.Client, stored, func() error {
		stored.Data = data
		return nil
	}); err != nil {
		return fmt.Errorf("saving what was delivered: %w", err)
	}
	n.delivered.saved = data
	return nil
}

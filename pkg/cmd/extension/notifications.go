package extension

import (
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/notify"
)

func parseReceivers(flags []string) (receivers []notify.Receiver, _ error) {
	for _, flag := range flags {
		receiver, err := notify.ParseReceiver(flag)
		if err != nil {
			return nil, fmt.Errorf("--notify=%s: %w", flag, err)
		}
		if slices.ContainsFunc(receivers, func(other notify.Receiver) bool { return other.Name == receiver.Name }) {
			return nil, fmt.Errorf("--notify: two receivers have the name %s", receiver.Name)
		}
		receivers = append(receivers, receiver)
	}
	return receivers, nil
}

func addNotifiers(mgr manager.Manager, o *options, counters *metrics.Metrics) error {
	for _, receiver := range o.receivers {
		if err := mgr.Add(&notify.Notifier{
			Receiver: receiver, Client: mgr.GetClient(), Namespace: o.workNamespace, Seed: o.receipts.garden.Seed,
			Metrics: counters.Receiver(receiver.Name), StartedAt: time.Now(),
		}); err != nil {
			return err
		}
	}
	return nil
}

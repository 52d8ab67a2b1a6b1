package extension

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/notify"

	controllercmd "github.com/gardener/gardener/extensions/pkg/controller/cmd"
	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	heartbeatcmd "github.com/gardener/gardener/extensions/pkg/controller/heartbeat/cmd"
	"github.com/spf13/pflag"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/readiness"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/clusterapi"
)

type options struct {
	general    controllercmd.GeneralOptions
	rest       controllercmd.RESTOptions
	manager    controllercmd.ManagerOptions
	controller controllercmd.ControllerOptions
	reconciler controllercmd.ReconcilerOptions
	heartbeat  heartbeatcmd.Options
	// switches turn the Gardener trigger's controllers on and off. One of them calls addExtension.
	switches     *controllercmd.SwitchOptions
	addExtension func() error

	workNamespace     string
	policiesFile      string
	podPriorityClass  string
	podPullSecrets    []string
	cloudImage        string
	clusterAPI        clusterapi.Options
	gardenerTrigger   bool
	reportReadiness   bool
	kindFlags         []string
	triggers          []trigger.Trigger
	receiverFlags     []string
	receivers         []notify.Receiver
	teardowns         teardown.Settings
	readiness         readiness.Settings
	inventoryInterval time.Duration
	retention         retention.Limits
	receipts          receiptOptions
	retentionBytes    apiresource.QuantityValue
}

func newOptions() *options {
	// Gardener's charts pass the pod's namespace under this name.
	namespace := os.Getenv("LEADER_ELECTION_NAMESPACE")
	o := &options{
		manager: controllercmd.ManagerOptions{
			LeaderElection:          true,
			LeaderElectionID:        controllercmd.LeaderElectionNameID(name),
			LeaderElectionNamespace: namespace,
		},
		controller:     controllercmd.ControllerOptions{MaxConcurrentReconciles: 20},
		heartbeat:      heartbeatcmd.Options{ExtensionName: name, Namespace: namespace},
		retentionBytes: apiresource.QuantityValue{Quantity: apiresource.MustParse("256Mi")},
	}
	addExtension := func(context.Context, manager.Manager) error { return o.addExtension() }
	o.switches = controllercmd.NewSwitchOptions(controllercmd.Switch("extension", addExtension),
		controllercmd.Switch(heartbeat.ControllerName, o.addHeartbeat))
	return o
}

// standard are the options that every Gardener extension has.
func (o *options) standard() *controllercmd.OptionAggregator {
	return new(
		controllercmd.NewOptionAggregator(&o.general, &o.rest, &o.manager, &o.controller, &o.reconciler, o.switches,
			controllercmd.PrefixOption("heartbeat-", &o.heartbeat)))
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	o.standard().AddFlags(flags)
	o.receipts.addFlags(flags)
	flags.StringVar(&o.workNamespace, "work-namespace", "teardown-work",
		"The namespace for pods, logs, snapshots and saved inputs.")
	flags.StringVar(
		&o.policiesFile,
		"policies-file",
		"",
		"A JSON object with the specs of policies by their names. They are made, changed and removed to match it at the start.",
	)
	flags.StringVar(&o.podPriorityClass, "pod-priority-class", "",
		"The PriorityClass of teardown pods whose template names none.")
	flags.StringArrayVar(&o.podPullSecrets, "pod-image-pull-secret", nil,
		"A Secret in the work namespace with which teardown pods pull their images. Repeatable.")
	flags.StringVar(&o.cloudImage, "cloud-image", "localhost/teardown-cloud:dev", "The image that cloud steps run.")
	flags.StringVar(&o.clusterAPI.Version, "cluster-api-trigger", "",
		"Hold Cluster API's Clusters, in this API version, such as v1beta2.")
	flags.StringVar(&o.clusterAPI.CertDir, "cluster-api-cert-dir", "",
		"The directory with the tls.crt and tls.key of Cluster API's hook.")
	flags.IntVar(&o.clusterAPI.Port, "cluster-api-port", 9443, "The port of Cluster API's hook.")
	flags.BoolVar(&o.clusterAPI.Hook, "cluster-api-hook", true,
		"Serve Cluster API's hook. Without it, no Cluster with a topology is held.")
	flags.BoolVar(&o.clusterAPI.HoldWithoutTopology, "cluster-api-hold-without-topology", false,
		"The chart's admission policy holds Clusters without a topology, so run their steps before Cluster API deletes them.")
	flags.BoolVar(&o.gardenerTrigger, "gardener-trigger", true, "Serve Gardener's Extensions of type teardown.")
	flags.BoolVar(&o.reportReadiness, "gardener-report-readiness", false,
		"Give an Extension a condition, which gardenlet copies to the Shoot, while its teardown would fail.")
	flags.StringArrayVar(
		&o.kindFlags,
		"resource-trigger",
		nil,
		`A kind of cluster to hold with a finalizer, as JSON: `+
			`{"group":"example.com","version":"v1","kind":"Cluster","resource":"clusters"}. Repeatable.`,
	)
	flags.StringArrayVar(&o.receiverFlags, "notify", nil,
		`A receiver of notifications, as JSON: {"name":"chat","format":"Slack","secret":"chat"}. Repeatable.`)
	backoff, defaults := &o.teardowns.Backoff, engine.DefaultBackoff
	flags.DurationVar(&backoff.Delay, "backoff-delay", defaults.Delay, "The delay after a step's first failures.")
	flags.Int32Var(&backoff.QuickRetries, "backoff-quick-retries", defaults.QuickRetries,
		"After how many failures the delay starts to grow, and a step can count as blocked.")
	flags.DurationVar(&backoff.MaxDelay, "backoff-max-delay", defaults.MaxDelay, "The longest delay between attempts.")
	flags.DurationVar(&backoff.BlockedAfter, "backoff-blocked-after", defaults.BlockedAfter,
		"How long a step has to have been failing to count as blocked.")
	flags.IntVar(&o.teardowns.MaxConcurrent, "max-concurrent-steps", 200,
		"How many steps may run at once, across all clusters.")
	flags.BoolVar(&o.teardowns.Suspend, "suspend", false, "Start no attempt. Running ones go on, and deletions stay held.")
	flags.DurationVar(&o.teardowns.CopyInterval, "input-copy-interval", 5*time.Minute,
		"How often the copies of a living cluster's inputs are renewed.")
	flags.DurationVar(&o.readiness.Interval, "readiness-interval", time.Hour,
		"How often an armed Teardown is checked when nothing changes.")
	flags.IntVar(&o.readiness.ChecksPerSecond, "readiness-checks-per-second", 10,
		"How many Teardowns may be checked in a second.")
	flags.DurationVar(&o.inventoryInterval, "inventory-interval", 10*time.Minute,
		"How often a living cluster's inventory is taken.")
	flags.DurationVar(&o.retention.MaxAge, "retention-max-age", 30*24*time.Hour, "How long receipts are kept.")
	flags.IntVar(&o.retention.MaxCount, "retention-max-count", 5000, "How many receipts are kept.")
	flags.Var(&o.retentionBytes, "retention-max-bytes", "How large all receipts and their logs may be together.")
}

func (o *options) complete() error {
	o.retention.MaxBytes = o.retentionBytes.Value()
	var triggersErr, receiversErr error
	o.triggers, triggersErr = o.chooseTriggers()
	o.receivers, receiversErr = parseReceivers(o.receiverFlags)
	errs := []error{
		triggersErr,
		receiversErr,
		o.heartbeat.Validate(),
		o.receipts.validate(),
		positive("backoff-delay", o.teardowns.Backoff.Delay),
		positive("backoff-quick-retries", o.teardowns.Backoff.QuickRetries),
		positive("backoff-blocked-after", o.teardowns.Backoff.BlockedAfter),
		positive("max-concurrent-steps", o.teardowns.MaxConcurrent),
		positive("input-copy-interval", o.teardowns.CopyInterval),
		positive("readiness-interval", o.readiness.Interval),
		positive("readiness-checks-per-second", o.readiness.ChecksPerSecond),
		positive("inventory-interval", o.inventoryInterval),
		positive("retention-max-age", o.retention.MaxAge),
		positive("retention-max-count", o.retention.MaxCount),
		positive("retention-max-bytes", o.retention.MaxBytes),
	}
	if o.teardowns.Backoff.MaxDelay < o.teardowns.Backoff.Delay {
		errs = append(errs, errors.New("--backoff-max-delay must not be less than --backoff-delay"))
	}
	if problems := validation.IsDNS1123Label(o.workNamespace); len(problems) > 0 {
		errs = append(errs, errors.New("--work-namespace: "+problems[0]))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return o.standard().Complete()
}

func positive[T ~int | ~int32 | ~int64](flag string, value T) error {
	if value <= 0 {
		return fmt.Errorf("--%s must be more than 0", flag)
	}
	return nil
}

package extension

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	controllercmd "github.com/gardener/gardener/extensions/pkg/controller/cmd"
	heartbeatcmd "github.com/gardener/gardener/extensions/pkg/controller/heartbeat/cmd"
	"github.com/spf13/pflag"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource"
)

type options struct {
	general    controllercmd.GeneralOptions
	rest       controllercmd.RESTOptions
	manager    controllercmd.ManagerOptions
	controller controllercmd.ControllerOptions
	reconciler controllercmd.ReconcilerOptions
	heartbeat  heartbeatcmd.Options

	workNamespace   string
	gardenerTrigger bool
	kindFlags       []string
	kinds           []resource.Kind
	backoff         engine.Backoff
	retention       retention.Limits
	retentionBytes  apiresource.QuantityValue
}

func newOptions() *options {
	// Gardener's charts pass the pod's namespace under this name.
	namespace := os.Getenv("LEADER_ELECTION_NAMESPACE")
	return &options{
		manager:        controllercmd.ManagerOptions{LeaderElection: true, LeaderElectionID: controllercmd.LeaderElectionNameID(name), LeaderElectionNamespace: namespace},
		controller:     controllercmd.ControllerOptions{MaxConcurrentReconciles: 20},
		heartbeat:      heartbeatcmd.Options{ExtensionName: name, Namespace: namespace},
		backoff:        engine.DefaultBackoff,
		retentionBytes: apiresource.QuantityValue{Quantity: apiresource.MustParse("256Mi")},
	}
}

// standard are the options that every Gardener extension has.
func (o *options) standard() *controllercmd.OptionAggregator {
	return new(controllercmd.NewOptionAggregator(&o.general, &o.rest, &o.manager, &o.controller, &o.reconciler, controllercmd.PrefixOption("heartbeat-", &o.heartbeat)))
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	o.standard().AddFlags(flags)
	flags.StringVar(&o.workNamespace, "work-namespace", "teardown-work", "The namespace for pods, logs and snapshots.")
	flags.BoolVar(&o.gardenerTrigger, "gardener-trigger", true, "Serve Gardener's Extensions of type teardown.")
	flags.StringArrayVar(&o.kindFlags, "resource-trigger", nil,
		`A kind of cluster to hold with a finalizer, as JSON: {"group":"example.com","version":"v1","kind":"Cluster","resource":"clusters"}. Repeatable.`)
	flags.DurationVar(&o.retention.MaxAge, "retention-max-age", 30*24*time.Hour, "How long receipts are kept.")
	flags.IntVar(&o.retention.MaxCount, "retention-max-count", 5000, "How many receipts are kept.")
	flags.Var(&o.retentionBytes, "retention-max-bytes", "How large all receipts and their logs may be together.")
}

func (o *options) complete() error {
	o.retention.MaxBytes = o.retentionBytes.Value()
	errs := []error{
		o.heartbeat.Validate(),
		o.parseKinds(),
		positive("retention-max-age", o.retention.MaxAge),
		positive("retention-max-count", o.retention.MaxCount),
		positive("retention-max-bytes", o.retention.MaxBytes),
	}
	if problems := validation.IsDNS1123Label(o.workNamespace); len(problems) > 0 {
		errs = append(errs, errors.New("--work-namespace: "+problems[0]))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return o.standard().Complete()
}

func (o *options) parseKinds() error {
	for _, flag := range o.kindFlags {
		kind, err := resource.ParseKind(flag)
		if err != nil {
			return fmt.Errorf("--resource-trigger=%s: %w", flag, err)
		}
		if slices.ContainsFunc(o.kinds, func(other resource.Kind) bool { return other.String() == kind.String() }) {
			return fmt.Errorf("--resource-trigger: %s is given twice", kind)
		}
		o.kinds = append(o.kinds, kind)
	}
	return nil
}

func positive[T ~int | ~int32 | ~int64](flag string, value T) error {
	if value <= 0 {
		return fmt.Errorf("--%s must be more than 0", flag)
	}
	return nil
}

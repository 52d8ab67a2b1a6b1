package extension

import (
	"context"
	"fmt"
	"slices"

	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/clusterapi"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource"
)

func (o *options) addHeartbeat(_ context.Context, mgr manager.Manager) error {
	return heartbeat.Add(mgr, heartbeat.AddArgs{
		ExtensionName:        o.heartbeat.ExtensionName,
		Namespace:            o.heartbeat.Namespace,
		RenewIntervalSeconds: o.heartbeat.RenewIntervalSeconds,
		Clock:                clock.RealClock{},
	})
}

// chooseTriggers gives those that the flags switch on.
func (o *options) chooseTriggers() ([]trigger.Trigger, error) {
	triggers := trigger.Registered()
	if o.gardenerTrigger {
		triggers = append(triggers, gardener.Trigger{
			ReportReadiness:           o.reportReadiness,
			IgnoreOperationAnnotation: o.reconciler.IgnoreOperationAnnotation,
			ExtensionClasses:          func() []extensionsv1alpha1.ExtensionClass { return o.general.Completed().ExtensionClasses },
			Switches: func(ctx context.Context, mgr manager.Manager, addExtension func() error) error {
				o.addExtension = addExtension
				return o.switches.Completed().AddToManager(ctx, mgr)
			},
		})
	}
	if o.clusterAPI.Version != "" {
		triggers = append(triggers, clusterapi.New(o.clusterAPI))
	}
	for _, flag := range o.kindFlags {
		kind, err := resource.ParseKind(flag)
		if err != nil {
			return nil, fmt.Errorf("--resource-trigger=%s: %w", flag, err)
		}
		if slices.ContainsFunc(triggers, func(other trigger.Trigger) bool { return holderKindOf(other) == kind.String() }) {
			return nil, fmt.Errorf("--resource-trigger: %s is held twice", kind)
		}
		triggers = append(triggers, resource.Trigger{Kind: kind})
	}
	return triggers, nil
}

func holderKindOf(t trigger.Trigger) string {
	kind, _ := t.Holder()
	return kind.GroupKind().String()
}

func newRoutes(triggers []trigger.Trigger, environment trigger.Environment) clusteraccess.Routes {
	routes := gardener.RoutesWhileOff()
	for _, t := range triggers {
		routes[holderKindOf(t)] = t.Route(environment)
	}
	return routes
}

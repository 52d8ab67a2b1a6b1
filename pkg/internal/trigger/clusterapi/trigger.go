package clusterapi

import (
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource"
)

// Options say which API version is held, and by what.
type Options struct {
	Version, CertDir string
	Port             int
	// Hook means that the chart has registered the hook, and HoldWithoutTopology that it has its admission policy.
	Hook, HoldWithoutTopology bool
}

// New gives the trigger, which is the resource trigger with a hook and Cluster API's rules.
func New(options Options) resource.Trigger {
	return resource.Trigger{
		Kind: resource.Kind{
			Group: Group, Version: options.Version, Kind: Kind, Resource: Resource,
			Kubeconfig: resource.Kubeconfig{InitializedField: initializedField(options.Version)},
			Markers:    resource.Markers{Annotations: []string{PausedAnnotation, MoveAnnotation}, Fields: []string{PausedField}},
		},
		Extend: func(mgr manager.Manager, held *resource.Reconciler) error {
			held.Rules = &Rules{Environment: held.Environment, Options: options}
			if !options.Hook {
				return nil
			}
			// The server reloads its certificate when the files change.
			server := webhook.NewServer(webhook.Options{Port: options.Port, CertDir: options.CertDir})
			Register(server, held.Ask)
			return errors.Join(mgr.Add(server), mgr.AddReadyzCheck("cluster-api-hook", server.StartedChecker()))
		},
	}
}

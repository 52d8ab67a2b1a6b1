// Package extension is the controller's command line and wiring.
package extension

import (
	"context"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

const name = "gardener-extension-teardown"

// redirectKlog runs early and once, because klog's logger must not change while anything logs.
var redirectKlog = sync.OnceFunc(func() { klog.SetLogger(logf.Log) })

// NewCommand returns the controller's command.
func NewCommand() *cobra.Command {
	redirectKlog()
	o := newOptions()
	completed := func(do func(context.Context, *options) error) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, _ []string) error {
			if err := o.complete(); err != nil {
				return err
			}
			return do(command.Context(), o)
		}
	}
	command := &cobra.Command{
		Use:               name,
		Short:             "Hold the deletion of clusters until their cleanup is proven",
		Version:           version.String(),
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE:              completed(run),
	}
	command.AddCommand(&cobra.Command{
		Use:   "prepare-uninstall",
		Short: "Stop the controller and let every living cluster go, unless a deletion is under way",
		Args:  cobra.NoArgs,
		RunE:  completed(prepareUninstall),
	})
	o.addFlags(command.PersistentFlags())
	return command
}

// Package extension is the controller's command line and wiring.
package extension

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

const name = "gardener-extension-teardown"

// NewCommand returns the controller's command.
func NewCommand() *cobra.Command {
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

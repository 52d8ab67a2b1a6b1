// Package extension is the controller's command line and wiring.
package extension

import (
	"github.com/spf13/cobra"
)

const name = "gardener-extension-teardown"

// NewCommand returns the controller's command.
func NewCommand() *cobra.Command {
	options := newOptions()
	command := &cobra.Command{
		Use:          name,
		Short:        "Hold the deletion of clusters until their cleanup is proven",
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.complete(); err != nil {
				return err
			}
			return run(command.Context(), options)
		},
	}
	options.addFlags(command.Flags())
	return command
}

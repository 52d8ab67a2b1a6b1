package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

func resolveCommand(open opener) *cobra.Command {
	const use = "resolve NAME ([KIND] ID | --all) --reason TEXT"
	override := v1alpha1.Override{Action: v1alpha1.ActionResolve}
	var all bool
	command := &cobra.Command{
		Use:   use,
		Short: "Record that a leftover was removed by hand; the verdict stays",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 3 || all != (len(args) == 1) {
				return errors.New("usage: kubectl teardown " + use)
			}
			return requireReason(override.Reason)
		},
		RunE: func(command *cobra.Command, args []string) error {
			return open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) (err error) {
				if !all {
					if override.Leftover, err = findLeftover(teardown, args[1:]); err != nil {
						return err
					}
				}
				if override.By, err = s.whoAmI(ctx); err != nil {
					return err
				}
				return s.recordAndReport(ctx, teardown, override)
			})(command, args)
		},
	}
	command.Flags().StringVar(&override.Reason, "reason", "", "How it was removed, for whoever reads the receipt")
	command.Flags().BoolVar(&all, "all", false, "Every open leftover of this teardown")
	return command
}

// findLeftover takes an ID, or a kind and an ID.
func findLeftover(teardown *v1alpha1.Teardown, words []string) (*v1alpha1.Thing, error) {
	var open, matches []v1alpha1.Thing
	for _, leftover := range engine.OpenLeftovers(teardown) {
		thing := v1alpha1.Thing{Kind: leftover.Kind, ID: leftover.ID}
		open = append(open, thing)
		if thing.ID == words[len(words)-1] && (len(words) == 1 || thing.Kind == words[0]) &&
			!slices.Contains(matches, thing) {
			matches = append(matches, thing)
		}
	}
	switch {
	case len(open) == 0:
		return nil, fmt.Errorf("teardown %s has no open leftover", teardown.Name)
	case len(matches) == 0:
		return nil, fmt.Errorf("teardown %s has no such leftover; it has %s", teardown.Name, text.Printable(text.List(open)))
	case len(matches) > 1:
		return nil, fmt.Errorf("several leftovers have that ID; give the kind too: %s", text.Printable(text.List(matches)))
	}
	return &matches[0], nil
}

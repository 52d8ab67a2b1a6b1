package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const resolveUse = "resolve NAME ([KIND] ID | --all) --reason TEXT"

type resolveOptions struct {
	many         fleetSelection
	kind, reason string
	confirmed    bool
}

func resolveCommand(open opener) *cobra.Command {
	var o resolveOptions
	const short = "Record that a leftover was removed by hand; the verdict stays"
	command := &cobra.Command{
		Use:   resolveUse,
		Short: short,
		Long:  short + ".\n\nFor many clusters, leave out NAME, and choose the leftovers with --all, -l, --policy or --kind.",
		Args:  o.complete,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return open.run(o.resolveMany)(command, args)
			}
			return open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) (err error) {
				override := v1alpha1.Override{Action: v1alpha1.ActionResolve, Reason: o.reason}
				if !o.many.all {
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
	flags := command.Flags()
	flags.StringVar(&o.reason, "reason", "", "How it was removed, for whoever reads the receipt")
	flags.StringVar(&o.kind, "kind", "", "Only leftovers of this kind")
	flags.BoolVarP(&o.confirmed, "yes", "y", false, "Do not ask first")
	o.many.addTo(flags, "Every open leftover of this teardown or, without NAME, of every teardown")
	return command
}

func (o *resolveOptions) complete(_ *cobra.Command, args []string) error {
	narrows := o.many.selector+o.many.policy+o.kind != ""
	switch {
	case len(args) > 0 && (narrows || o.many.dryRun):
		return errors.New("give a name, or choose clusters with flags")
	case len(args) == 0 && !narrows && !o.many.all, len(args) > 3, len(args) > 0 && o.many.all != (len(args) == 1):
		return errors.New("usage: kubectl teardown " + resolveUse)
	}
	return requireReason(o.reason)
}

// findLeftover takes an ID, or a kind and an ID.
func findLeftover(teardown *v1alpha1.Teardown, words []string) (*v1alpha1.Thing, error) {
	var open, matches []v1alpha1.Thing
	for _, leftover := range engine.OpenLeftovers(teardown) {
		resource := v1alpha1.Thing{Kind: leftover.Kind, ID: leftover.ID}
		open = append(open, resource)
		if resource.ID == words[len(words)-1] && (len(words) == 1 || resource.Kind == words[0]) &&
			!slices.Contains(matches, resource) {
			matches = append(matches, resource)
		}
	}
	switch {
	case len(open) == 0:
		return nil, fmt.Errorf("teardown %s has no open leftover", teardown.Name)
	case len(matches) == 0:
		return nil, fmt.Errorf(
			"teardown %s has no such leftover; it has %s",
			teardown.Name,
			printable.Text(phrase.List(open)),
		)
	case len(matches) > 1:
		return nil, fmt.Errorf("several leftovers have that ID; give the kind too: %s", printable.Text(phrase.List(matches)))
	}
	return &matches[0], nil
}

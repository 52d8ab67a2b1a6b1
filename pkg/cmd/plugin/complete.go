package plugin

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// completeArguments offers clusters, and then steps to a command that takes one. It stays silent about errors.
func (open opener) completeArguments(
	command *cobra.Command, args []string, prefix string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 1 && strings.Contains(command.Use, "STEP") {
		return open.completeSteps(command, args, prefix)
	}
	var names []cobra.Completion
	if s, err := open(); err == nil && len(args) == 0 {
		teardowns, _ := s.list(command.Context())
		for _, teardown := range teardowns {
			names = append(names, teardown.Spec.Cluster.Name)
		}
	}
	return offer(names, prefix)
}

func (open opener) completeSteps(
	command *cobra.Command, args []string, prefix string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if s, err := open(); err == nil && len(args) > 0 {
		if teardown, err := s.find(command.Context(), args[0]); err == nil {
			for _, step := range teardown.Status.Steps {
				names = append(names, plan.IDOf(step).String())
			}
		}
	}
	return offer(names, prefix)
}

func offer(names []cobra.Completion, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names),
		func(name string) bool { return !strings.HasPrefix(name, prefix) }), cobra.ShellCompDirectiveNoFileComp
}

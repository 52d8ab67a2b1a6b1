package plugin

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// completeArguments offers clusters, and then steps to a command that takes one. It stays silent about errors.
func (open opener) completeArguments(
	command *cobra.Command, args []string, prefix string,
) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 1 && strings.Contains(command.Use, "STEP") {
		return open.completeSteps(command, args, prefix)
	}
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
) (names []string, _ cobra.ShellCompDirective) {
	if s, err := open(); err == nil && len(args) > 0 {
		if teardown, err := s.find(command.Context(), args[0]); err == nil {
			names = stepNames(teardown)
		}
	}
	return offer(names, prefix)
}

func offer(names []string, prefix string) ([]string, cobra.ShellCompDirective) {
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	return names, cobra.ShellCompDirectiveNoFileComp
}

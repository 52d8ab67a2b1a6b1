package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/manifest"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

func planCommand(open opener) *cobra.Command {
	var files []string
	command := &cobra.Command{
		Use:   "plan (NAME | -f FILE...)",
		Short: "Show the steps of a living cluster's teardown, and what they would delete now",
		Long: "Show the steps of a living cluster's teardown, and what each built-in step would delete now. Nothing is run\n" +
			"or changed. With -f, policies and clusters are read from files, and no cluster is asked.",
		Args: func(command *cobra.Command, args []string) error {
			if len(files) > 0 && len(args) > 0 {
				return errors.New("give a name or files, and put -f before each file")
			} else if len(files) > 0 {
				return nil
			}
			return exactlyOneName(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(files) == 0 {
				return open.bind(rehearsing(v1alpha1.RehearsePlan))(command, args)
			}
			var set manifest.Set
			for _, file := range files {
				if err := read(command.Context(), &set, file, command.InOrStdin()); err != nil {
					return errors.New(text.Line(file+": "+err.Error(), 4000))
				}
			}
			return planOffline(command.OutOrStdout(), set)
		},
	}
	command.Flags().StringArrayVarP(&files, "filename", "f", nil, "A file with policies, clusters or both; - is standard input")
	return command
}

func read(ctx context.Context, set *manifest.Set, file string, stdin io.Reader) error {
	if file == "-" {
		return set.Read(ctx, stdin)
	}
	source, err := os.Open(file)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer source.Close()
	return set.Read(ctx, source)
}

func planOffline(out io.Writer, set manifest.Set) error {
	if len(set.Policies) == 0 {
		return errors.New("the files hold no TeardownPolicy")
	}
	var report strings.Builder
	faults := 0
	for _, policy := range set.Policies {
		if problem := policy.ProblemAmong(set.Policies); problem != "" {
			faults++
			fmt.Fprintf(&report, "Policy %s is invalid: %s\n", policy.Name, problem)
		} else {
			fmt.Fprintf(&report, "Policy %s is valid: %s\n", policy.Name, text.Count(len(policy.Spec.Steps), "step"))
		}
	}
	for _, spec := range set.Clusters {
		faults += planCluster(&report, spec, set.Policies)
	}
	if _, err := io.WriteString(out, text.Printable(report.String())); err != nil || faults == 0 {
		return err
	}
	return errors.New("found " + text.Count(faults, "fault"))
}

func planCluster(out io.Writer, spec v1alpha1.TeardownSpec, policies []plan.Policy) (faults int) {
	work := plan.Build(&v1alpha1.Teardown{Spec: spec}, plan.Library{Live: policies})
	fmt.Fprintf(out, "\n%s (%s): %s\n", qualifiedName(spec.Cluster), spec.Cluster.Kind, text.Count(len(work.Steps), "step"))
	if work.Warning != "" {
		fmt.Fprintf(out, "Warning: %s\n", work.Warning)
	}
	if spec.ConfigError != "" {
		faults++
	}
	var steps []v1alpha1.RehearsedStep
	for _, planned := range work.Steps {
		step := v1alpha1.RehearsedStep{PlannedStep: planned.Outline(), Outcome: v1alpha1.OutcomeFailed}
		if planned.Hold != nil {
			step.Message = planned.Hold.Message
		} else if err := planned.Expand(spec.Cluster); err != nil {
			step.Message = err.Error()
		} else {
			step.Outcome, step.Message = "", planned.Describe(spec.Cluster)
		}
		steps = append(steps, step)
	}
	return faults + describeGraph(out, steps, func(v1alpha1.RehearsedStep) string { return "" })
}

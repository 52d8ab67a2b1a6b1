package plugin

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/offline"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// maxHold keeps each step of an invalid policy from repeating all of the policy's faults.
const maxHold = 400

func planCommand(open opener) *cobra.Command {
	var files []string
	output := planFormats()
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
				return open.bind(rehearsing(v1alpha1.RehearsePlan, output))(command, args)
			}
			return planOffline(command.OutOrStdout(), output, offline.Read(command.Context(), files, command.InOrStdin()))
		},
	}
	command.Flags().StringArrayVarP(&files, "filename", "f", nil,
		"A file or directory with policies, chart values or clusters; - is standard input")
	output.addTo(command)
	return command
}

func planOffline(out io.Writer, output *choice, set offline.Set) error {
	report := planReport{Faults: set.Faults, Skipped: set.Skipped}
	for _, policy := range set.Policies {
		faults := policy.FaultsAmong(set.Policies)
		report.Policies = append(report.Policies, policyReport{
			Name: policy.Name, File: set.Files[policy.Name], Valid: len(faults) == 0, Steps: len(policy.Spec.Steps),
			Faults: faults, Warnings: policy.Warnings(set.Watched),
		})
	}
	if len(set.Policies) == 0 && len(set.Faults) == 0 {
		return errors.New("the files hold no TeardownPolicy")
	}
	for _, cluster := range set.Clusters {
		report.Clusters = append(report.Clusters, planCluster(cluster, set.Policies))
	}
	if err := output.printPlan(out, report, report.describe); err != nil || report.countFaults() == 0 {
		return err
	}
	return errors.New("found " + phrase.Count(report.countFaults(), "fault"))
}

func planCluster(cluster offline.Cluster, policies []plan.Policy) clusterReport {
	spec := cluster.Spec
	work := plan.Build(&v1alpha1.Teardown{Spec: spec}, plan.Library{Live: policies})
	report := newClusterReport(spec.Cluster)
	report.Fault, report.Warnings = spec.ConfigError, cluster.Warnings
	if work.Warning != "" && work.Warning != spec.ConfigError {
		report.Warnings = append(report.Warnings, work.Warning)
	}
	for _, planned := range work.Steps {
		preview := planned.Preview(spec.Cluster)
		step := stepReport{PlannedStep: planned.Outline(), Message: preview.Message}
		if preview.Fault != nil {
			step.Fails, step.Message = true, printable.Clip(preview.Fault.Message, maxHold)
		}
		report.Steps = append(report.Steps, step)
	}
	return report
}

package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

func statusCommand(src sources) *cobra.Command {
	output := kubectlFormats()
	command := &cobra.Command{
		Use:   "status NAME",
		Short: "Show where a teardown stands, why, and what would help",
		Long: "Show where a teardown stands, why, and what would help. On a step's timeline, " +
			markSucceeded + " is an attempt that succeeded,\n" +
			markFailed + " one that did not, and " + markRunning + " one that is running.",
		Args: exactlyOneName,
	}
	show := func(ctx context.Context, s *session, e entry) error {
		if output.isData() {
			e.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("Teardown"))
			return output.printData(s.Out, &e.Teardown)
		}
		var view string
		if e.signed != nil {
			view = describeSigned(*e.signed)
		} else {
			view = cmp.Or(e.from, s).describe(ctx, e, output.value == "wide")
		}
		_, err := io.WriteString(s.Out, s.harmless(view))
		return err
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		// On a seed, one Teardown can be read without a list of all.
		if !command.Flags().Changed("contexts") && len(src.files) == 0 {
			err := src.open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
				return show(ctx, s, entry{Teardown: *teardown, from: s})
			})(command, args)
			if !errors.Is(err, errNotInstalled) {
				return err
			}
		}
		return src.run(func(ctx context.Context, s *session, entries []entry) error {
			e, err := s.findEntry(entries, args[0])
			if err != nil {
				return err
			}
			return show(ctx, s, e)
		})(command, args)
	}
	src.addTo(command)
	output.addTo(command)
	return command
}

// describe gives the verdict first, and the detail below it.
func (s *session) describe(ctx context.Context, e entry, wide bool) string {
	var out strings.Builder
	teardown, status := &e.Teardown, e.Status
	fmt.Fprintf(&out, "%s\n\n", verdict(status))
	if !status.Phase.Ended() && e.from != nil {
		s.describeAbsence(ctx, &out)
	}
	fmt.Fprint(&out, phrase.Optional("Resolved:  %s\n", describeResolved(plan.AcceptedOverrides(teardown))))
	fmt.Fprintf(&out, "Cluster:   %s (%s)\nTeardown:  %s\n", qualifiedName(teardown.Spec.Cluster),
		teardown.Spec.Cluster.Kind, teardown.Name)
	fmt.Fprint(&out, phrase.Optional("Context:   %s\n", e.context))
	describeReadiness(&out, status)
	printTime := func(format string, at *metav1.Time) {
		if at != nil {
			fmt.Fprintf(&out, format, receipt.Stamp(at.Time))
		}
	}
	if status.StartedAt == nil {
		printTime("           The API server was first reached at %s.\n", status.FirstReachedAt)
	}
	describePlan(&out, status.Plan)
	printTime("Started:   %s\n", status.StartedAt)
	printTime("Finished:  %s\n", status.FinishedAt)
	for _, earlier := range status.EarlierVerdicts {
		fmt.Fprintf(&out, "Earlier:   %s at %s: %s\n", earlier.Phase, receipt.Stamp(earlier.FinishedAt.Time), earlier.Message)
	}
	describeTree(&out, status, s.now(), wide)
	for _, step := range status.Steps {
		describeStep(&out, step, step.Message == status.Message)
	}
	describeInventory(&out, teardown.Spec.Cluster, status)
	for i, override := range receipt.OverridesOf(teardown) {
		if i == 0 {
			fmt.Fprintln(&out, "\nOverrides:")
		}
		fmt.Fprintf(&out, "  %s  %s\n", override.When, override.What)
	}
	if e.from != nil {
		s.describeAdvice(&out, teardown)
	}
	return out.String()
}

func verdict(status v1alpha1.TeardownStatus) string {
	return fmt.Sprintf("%s: %s", cmp.Or(status.Phase, "New"),
		cmp.Or(status.Message, "the controller has not looked at this Teardown yet"))
}

// describeResolved stands near the verdict, which is final and so still names these as left over.
func describeResolved(overrides []plan.AcceptedOverride) string {
	var resolved []v1alpha1.Thing
	for _, override := range overrides {
		if override.Leftover != nil {
			resolved = append(resolved, *override.Leftover)
		}
	}
	return phrase.Optional("%s, by hand", phrase.List(resolved))
}

// describeStep does not repeat a message that is the verdict.
func describeStep(out io.Writer, step v1alpha1.StepStatus, isVerdict bool) {
	ended, notes, outputs := engine.LastEnded(step), notesOn(step), plan.OutputsOf(step)
	plainSuccess := step.Phase == v1alpha1.StepSucceeded && ended != nil && ended.Result.Reason != reason.AlreadyClean &&
		ended.Result.Container != "" && (ended.Result.Details == nil || ended.Result.Details.TerminationMessage == "")
	if plainSuccess && len(notes)+len(outputs) == 0 && len(step.Leftovers)+len(engine.Resolved(step)) == 0 {
		return
	}
	if isVerdict {
		step.Message = plan.IDOf(step).String()
	}
	fmt.Fprintf(out, "\n%s\n", step.Message)
	printEach(out, "  Note: ", notes)
	for _, key := range slices.Sorted(maps.Keys(outputs)) {
		fmt.Fprintf(out, "  Output: %s = %q\n", key, outputs[key])
	}
	describeResources(out, "Left over", step.Leftovers)
	describeResources(out, "Resolved", engine.Resolved(step))
	if step.Record != nil {
		describeResources(out, "Stripped", step.Record.Stripped)
		describeResources(out, "Kept", step.Record.Kept)
		describeResources(out, "Deleted", receipt.Deleted(*step.Record))
	}
	if ended == nil || ended.Result.Details == nil {
		return
	}
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(out, "  %s of attempt %d:\n    %s\n", title, ended.Number, strings.Join(lines, "\n    "))
		}
	}
	section("Events", ended.Result.Details.Events)
	section("Last lines", ended.Result.Details.LastLines)
}

func notesOn(step v1alpha1.StepStatus) (notes []string) {
	if ended := engine.LastEnded(step); ended != nil && ended.Result.Logs != nil && ended.Result.Logs.Problem != "" {
		notes = append(notes, ended.Result.Logs.Problem)
	}
	for _, attempt := range step.Attempts {
		if attempt.Cleaning != nil && attempt.Cleaning.Problem != "" {
			notes = append(notes, attempt.Cleaning.Problem)
		}
	}
	return notes
}

func describeResources(out io.Writer, title string, list []v1alpha1.Thing) {
	for _, resource := range statuslist.Capped(list) {
		fmt.Fprintf(out, "  %s: %s\n", title, receipt.Describe(resource))
	}
}

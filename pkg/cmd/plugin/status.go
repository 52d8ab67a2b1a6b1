package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

func statusCommand(bind binder) *cobra.Command {
	return &cobra.Command{
		Use:   "status NAME",
		Short: "Show where a teardown stands, and why",
		Args:  exactlyOneName,
		RunE: bind(func(_ context.Context, s *session, teardown *v1alpha1.Teardown) error {
			_, err := io.WriteString(s.Out, text.Printable(describe(teardown)))
			return err
		}),
	}
}

// describe gives the verdict first, and the detail below it.
func describe(teardown *v1alpha1.Teardown) string {
	var out strings.Builder
	status := teardown.Status
	fmt.Fprintf(&out, "%s: %s\n\n", cmp.Or(status.Phase, "New"), cmp.Or(status.Message, "the controller has not looked at this Teardown yet"))
	fmt.Fprintf(&out, "Cluster:   %s (%s)\nTeardown:  %s\n", qualifiedName(teardown.Spec.Cluster), teardown.Spec.Cluster.Kind, teardown.Name)
	describeReadiness(&out, status)
	describePlan(&out, status.Plan)
	if status.StartedAt != nil {
		fmt.Fprintf(&out, "Started:   %s\n", status.StartedAt.UTC().Format(time.RFC3339))
	}
	if status.FinishedAt != nil {
		fmt.Fprintf(&out, "Finished:  %s\n", status.FinishedAt.UTC().Format(time.RFC3339))
	}
	if len(status.Steps) > 0 {
		describeSteps(&out, status.Steps)
	}
	for _, step := range status.Steps {
		describeStep(&out, step)
	}
	describeInventory(&out, status.Inventory)
	describeOverrides(&out, teardown)
	if commands := suggest(teardown); len(commands) > 0 {
		fmt.Fprintf(&out, "\nWhat you can do:\n  kubectl teardown %s\n", strings.Join(commands, "\n  kubectl teardown "))
	}
	return out.String()
}

func describeSteps(out io.Writer, steps []v1alpha1.StepStatus) {
	table := printers.GetNewTabWriter(out)
	defer table.Flush()
	fmt.Fprintln(table, "\nSTEP\tPHASE\tATTEMPTS\tLAST RESULT")
	for _, step := range steps {
		attempts, result := int32(0), "-"
		if latest := engine.Latest(step); latest != nil {
			attempts = latest.Number
		}
		if ended := lastEnded(step); ended != nil {
			took := ended.Result.FinishedAt.Sub(ended.StartedAt.Time).Round(100 * time.Millisecond)
			result = fmt.Sprintf("%s (%s) after %s", ended.Result.Outcome, ended.Result.Reason, took)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", plan.IDOf(step), step.Phase, attempts, result)
	}
}

func describeStep(out io.Writer, step v1alpha1.StepStatus) {
	ended, notes := lastEnded(step), notesOn(step)
	plainSuccess := step.Phase == v1alpha1.StepSucceeded && ended != nil && ended.Result.Reason != v1alpha1.ReasonAlreadyClean &&
		ended.Result.Container != "" && (ended.Result.Details == nil || ended.Result.Details.TerminationMessage == "" && len(ended.Result.Details.Resolved) == 0)
	if plainSuccess && len(notes) == 0 && len(step.Leftovers) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", step.Message)
	for _, note := range notes {
		fmt.Fprintf(out, "  Note: %s\n", note)
	}
	describeThings(out, "Left over", step.Leftovers)
	if step.Record != nil {
		describeThings(out, "Stripped", step.Record.Stripped)
		describeThings(out, "Kept", step.Record.Kept)
	}
	if ended == nil || ended.Result.Details == nil {
		return
	}
	describeThings(out, "Resolved", ended.Result.Details.Resolved)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(out, "  %s of attempt %d:\n    %s\n", title, ended.Number, strings.Join(lines, "\n    "))
		}
	}
	section("Events", ended.Result.Details.Events)
	section("Last lines", ended.Result.Details.LastLines)
}

func notesOn(step v1alpha1.StepStatus) (notes []string) {
	if ended := lastEnded(step); ended != nil && ended.Result.Logs != nil && ended.Result.Logs.Problem != "" {
		notes = append(notes, ended.Result.Logs.Problem)
	}
	for _, attempt := range step.Attempts {
		if attempt.Cleaning != nil && attempt.Cleaning.Problem != "" {
			notes = append(notes, attempt.Cleaning.Problem)
		}
	}
	return notes
}

func describeThings(out io.Writer, title string, things []v1alpha1.Thing) {
	for _, thing := range things {
		if thing.Note == "" {
			fmt.Fprintf(out, "  %s: %s\n", title, thing)
		} else {
			fmt.Fprintf(out, "  %s: %s (%s)\n", title, thing, thing.Note)
		}
	}
}

func describeOverrides(out io.Writer, teardown *v1alpha1.Teardown) {
	for i, override := range teardown.Spec.Overrides {
		if i == 0 {
			fmt.Fprintln(out, "\nOverrides:")
		}
		when, refusal := "not yet seen", ""
		if answers := teardown.Status.Overrides; i < len(answers) {
			when, refusal = answers[i].SeenAt.UTC().Format(time.RFC3339), answers[i].Refusal
		}
		fmt.Fprintf(out, "  %s  %s\n", when, engine.Decree(override, refusal))
	}
}

func suggest(teardown *v1alpha1.Teardown) (commands []string) {
	name, status := teardown.Name, teardown.Status
	if slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return len(step.Attempts) > 0 }) {
		commands = append(commands, "logs "+name)
	}
	if len(status.Plan) > 0 && teardown.Alive() {
		commands = append(commands, "plan "+name, "rehearse "+name)
	}
	if !status.Blocked() {
		return commands
	}
	if slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return step.Phase == v1alpha1.StepBackingOff }) {
		commands = append(commands, "retry "+name)
	}
	if teardown.Started() {
		commands = append(commands, "skip "+name+" STEP --reason TEXT")
	} else if engine.RefusalWhileArmed(v1alpha1.ActionStart, teardown.Spec.Doubt) == "" {
		commands = append(commands, "start "+name+" --reason TEXT")
	}
	return append(commands, "release "+name+" --reason TEXT")
}

func lastEnded(step v1alpha1.StepStatus) *v1alpha1.Attempt {
	for i := len(step.Attempts) - 1; i >= 0; i-- {
		if step.Attempts[i].Result != nil {
			return &step.Attempts[i]
		}
	}
	return nil
}

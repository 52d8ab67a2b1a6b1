package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// Drawing over the last view, and erasing only what is left of it, does not flicker.
const (
	toTop       = "\x1b[H"
	eraseLine   = "\x1b[K"
	eraseScreen = "\x1b[J"
)

func watchCommand(open opener) *cobra.Command {
	return &cobra.Command{
		Use:   "watch NAME",
		Short: "Show a teardown's progress until it ends",
		Long: "Show a teardown's progress until it ends: live on a terminal, and as a line for each change in a pipe.\n" +
			"The exit code is that of wait.",
		Args: exactlyOneName,
		RunE: open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
			said := map[plan.StepID]string{}
			_, err := s.awaitEnd(ctx, teardown, func(fresh *v1alpha1.Teardown) bool {
				if s.terminal {
					s.draw(ctx, fresh.Status)
				} else {
					s.printChanges(fresh.Status, said)
				}
				return false
			})
			return err
		}),
	}
}

func (s *session) draw(ctx context.Context, status v1alpha1.TeardownStatus) {
	var view strings.Builder
	fmt.Fprintln(&view, verdict(status))
	describeTree(&view, status, s.now(), false)
	fmt.Fprintln(&view)
	if !status.Phase.Ended() {
		s.describeAbsence(ctx, &view)
	}
	for _, step := range status.Steps {
		if !step.Phase.Ended() && len(step.Attempts) > 0 && step.Message != status.Message {
			fmt.Fprintln(&view, step.Message)
		}
	}
	fmt.Fprint(s.Out, toTop, strings.ReplaceAll(s.harmless(view.String()), "\n", eraseLine+"\n"), eraseScreen)
}

func (s *session) printChanges(status v1alpha1.TeardownStatus, said map[plan.StepID]string) {
	say := func(subject plan.StepID, line string) {
		if said[subject] != line {
			said[subject] = line
			fmt.Fprintln(s.Out, phrase.Clock(s.now()), printable.Text(line))
		}
	}
	for _, step := range status.Steps {
		say(plan.IDOf(step), step.Message)
	}
	// While steps run, the teardown's message only repeats one of theirs.
	if len(status.Steps) > 0 && !status.Phase.Ended() {
		say(plan.StepID{}, string(status.Phase))
	} else {
		say(plan.StepID{}, verdict(status))
	}
}

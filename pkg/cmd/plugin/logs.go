package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

type logsOptions struct {
	step, container string
	attempt         int32
	follow          bool
}

func logsCommand(open opener) *cobra.Command {
	var o logsOptions
	command := &cobra.Command{
		Use:   "logs NAME",
		Short: "Print the logs of a teardown's attempts, oldest first",
		Long: "Print the logs of a teardown's attempts, oldest first. Those of attempts that have ended come from the\n" +
			"archive, with Secrets masked. Those of a running attempt come from its pods, as they are.",
		Args: exactlyOneName,
		RunE: open.bind(func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
			p := logPrinter{session: s, logsOptions: o, done: map[string]bool{}, streams: map[logarchive.Source]*stream{}}
			return p.run(ctx, teardown)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&o.step, "step", "", "Only this step: STEP or POLICY/STEP")
	flags.Int32Var(&o.attempt, "attempt", 0, "Only the attempt with this number")
	flags.StringVarP(&o.container, "container", "c", "", "Only the container with this name")
	flags.BoolVarP(&o.follow, "follow", "f", false, "Go on until the teardown, or the chosen step or attempt, has ended")
	_ = command.RegisterFlagCompletionFunc("step", open.completeSteps) // the flag exists
	return command
}

// logPrinter is the state of one call of logs.
type logPrinter struct {
	*session
	logsOptions

	// done holds the titles of the attempts whose end has been printed.
	done    map[string]bool
	streams map[logarchive.Source]*stream
	reading sync.WaitGroup
	// found means that an attempt was chosen, and others names the containers that were not.
	found  bool
	others []string
	errs   []error

	// mu guards the output, and the heading that was printed last.
	mu      sync.Mutex
	heading string
}

// run prints what it can read, and then reports what it could not.
func (p *logPrinter) run(ctx context.Context, teardown *v1alpha1.Teardown) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended, err := p.printNews(ctx, teardown)
	if err == nil && p.follow && !ended {
		err = p.poll(ctx, teardown, func(fresh *v1alpha1.Teardown) (bool, error) {
			teardown = fresh
			return p.printNews(ctx, fresh)
		})
	}
	if final := teardown.Status.FinalCleaning; final != nil && final.Logs != nil && p.step == "" && p.attempt == 0 {
		p.printArchive(ctx, "left over at the end", final.Logs)
	}
	cancel()
	p.reading.Wait()
	switch err = errors.Join(append(p.errs, err)...); {
	case err != nil || p.heading != "":
		return err
	case p.found && p.container != "":
		return fmt.Errorf("no container %q has a log; these have: %s", p.container,
			cmp.Or(strings.Join(p.others, ", "), "none"))
	case p.attempt != 0:
		return fmt.Errorf("there is no attempt %d; the first attempt of a step and its latest ones are kept", p.attempt)
	}
	_, err = fmt.Fprintln(p.ErrOut, "Nothing has run.", printable.Text(verdict(teardown.Status)))
	return err
}

// printNews reports whether all that was chosen has ended.
func (p *logPrinter) printNews(ctx context.Context, teardown *v1alpha1.Teardown) (ended bool, _ error) {
	if p.follow && teardown.Status.StartedAt == nil {
		return false, nil
	}
	steps, err := selectSteps(teardown, p.step)
	open := p.step == "" && p.attempt == 0
	for _, status := range steps {
		passed := status.Phase.Ended()
		for _, attempt := range status.Attempts {
			if p.attempt == 0 || p.attempt == attempt.Number {
				p.printAttempt(ctx, step.Scope{Teardown: teardown, Step: plan.IDOf(status), Number: attempt.Number}, attempt)
			}
			passed = passed || p.attempt != 0 && attempt.Number >= p.attempt && attempt.Result != nil
		}
		open = open || !passed
	}
	return !open || teardown.Status.Phase.Ended(), err
}

// selectSteps gives all steps for an empty name.
func selectSteps(teardown *v1alpha1.Teardown, name string) (selected []v1alpha1.StepStatus, _ error) {
	for _, status := range teardown.Status.Steps {
		if name == "" || name == status.Name || name == plan.IDOf(status).String() {
			selected = append(selected, status)
		}
	}
	if name != "" && len(selected) == 0 {
		return nil, fmt.Errorf("teardown %s has no step %q; its steps are: %s", teardown.Name, name,
			cmp.Or(strings.Join(stepNames(teardown), ", "), "none yet"))
	}
	return selected, nil
}

func stepNames(teardown *v1alpha1.Teardown) (names []string) {
	for _, status := range teardown.Status.Steps {
		names = append(names, plan.IDOf(status).String())
	}
	return names
}

func (p *logPrinter) printAttempt(ctx context.Context, scope step.Scope, attempt v1alpha1.Attempt) {
	title := fmt.Sprintf("%s, attempt %d", scope.Step, attempt.Number)
	p.found = true
	switch {
	case p.done[title]:
	case attempt.Result == nil:
		// While following, the next look or the archive makes up for a failure.
		if err := p.printLive(ctx, title+" (running)", scope, attempt); err != nil && !p.follow {
			p.errs = append(p.errs, fmt.Errorf("%s: %w", title, err))
		} else if apierrors.IsForbidden(err) {
			p.remark(title + ": shown once it has ended: " + err.Error())
		}
	default:
		p.done[title] = true
		title += fmt.Sprintf(" (%s)", attempt.Result.Outcome)
		if logs := receipt.LogsOf(attempt); logs != nil {
			p.printArchive(ctx, title, logs)
		} else {
			p.remark(title + ": no logs: " + attempt.Result.Message)
		}
	}
}

func (p *logPrinter) printArchive(ctx context.Context, title string, logs *v1alpha1.Logs) {
	archive, err := receipt.Open(ctx, p.client, logs)
	if err != nil {
		p.errs = append(p.errs, fmt.Errorf("%s: %w", title, err))
	} else if logs.Problem != "" {
		p.remark(title + ": " + logs.Problem)
	}
	for _, log := range archive {
		if !p.wants(log.Container) || p.streams[log.Source].wasWhole(log.TotalBytes) {
			continue
		}
		content := string(log.Content)
		if content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		p.print(headingOf(title, log.Source), content+phrase.Optional("[this log may be incomplete: %s]\n", log.Problem))
	}
}

func (p *logPrinter) wants(container string) bool {
	if p.container != "" && p.container != container && !slices.Contains(p.others, container) {
		p.others = append(p.others, container)
	}
	return p.container == "" || p.container == container
}

func headingOf(title string, source logarchive.Source) string {
	return title + ": " + phrase.Optional("pod %s, container ", source.Pod) + source.Container
}

func (p *logPrinter) remark(heading string) {
	if p.container == "" {
		p.print(heading, "")
	}
}

// print repeats a heading only after another one, as tail does.
func (p *logPrinter) print(heading, content string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if heading != p.heading {
		p.heading, content = heading, "==> "+heading+"\n"+content
	}
	fmt.Fprint(p.Out, printable.Text(content))
}

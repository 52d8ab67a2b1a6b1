package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// What is shown of a container that is still running.
const (
	liveLines = 1000
	liveBytes = 1 << 20
)

type logsOptions struct {
	step    string
	attempt int32
}

func logsCommand(bind binder) *cobra.Command {
	var options logsOptions
	command := &cobra.Command{
		Use:   "logs NAME",
		Short: "Print the logs of a teardown's attempts, oldest first",
		Long: "Print the logs of a teardown's attempts, oldest first. Those of attempts that have ended come from the\n" +
			"archive, with Secrets masked. Those of a running attempt come from its pods, as they are.",
		Args: exactlyOneName,
		RunE: bind(options.run),
	}
	command.Flags().StringVar(&options.step, "step", "", "Only this step: STEP or POLICY/STEP")
	command.Flags().Int32Var(&options.attempt, "attempt", 0, "Only the attempt with this number")
	return command
}

// run prints what it can read, and then reports what it could not.
func (o *logsOptions) run(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
	steps, err := selectSteps(teardown, o.step)
	if err != nil {
		return err
	}
	var errs []error
	for _, status := range steps {
		for _, attempt := range status.Attempts {
			if o.attempt == 0 || o.attempt == attempt.Number {
				errs = append(errs, s.printAttempt(ctx, step.Scope{Teardown: teardown, Step: plan.IDOf(status), Number: attempt.Number}, attempt))
			}
		}
	}
	if final := teardown.Status.FinalCleaning; final != nil && final.Logs != nil && *o == (logsOptions{}) {
		errs = append(errs, s.printArchive(ctx, "left over at the end", final.Logs))
	}
	switch {
	case len(errs) > 0:
	case o.attempt != 0:
		return fmt.Errorf("there is no attempt %d; the first attempt of a step and its latest ones are kept", o.attempt)
	default:
		fmt.Fprintf(s.ErrOut, "Nothing has run. %s: %s\n", teardown.Status.Phase, text.Printable(teardown.Status.Message))
	}
	return errors.Join(errs...)
}

// selectSteps gives all steps for an empty name.
func selectSteps(teardown *v1alpha1.Teardown, name string) ([]v1alpha1.StepStatus, error) {
	var selected []v1alpha1.StepStatus
	var all []string
	for _, status := range teardown.Status.Steps {
		all = append(all, plan.IDOf(status).String())
		if name == "" || name == status.Name || name == plan.IDOf(status).String() {
			selected = append(selected, status)
		}
	}
	if name != "" && len(selected) == 0 {
		return nil, fmt.Errorf("teardown %s has no step %q; its steps are: %s", teardown.Name, name, cmp.Or(strings.Join(all, ", "), "none yet"))
	}
	return selected, nil
}

func (s *session) printAttempt(ctx context.Context, scope step.Scope, attempt v1alpha1.Attempt) error {
	title := fmt.Sprintf("%s, attempt %d", scope.Step, attempt.Number)
	if attempt.Result == nil {
		return s.printLive(ctx, title+" (running)", scope, attempt)
	}
	logs := attempt.Result.Logs
	if attempt.Cleaning != nil {
		logs = cmp.Or(logs, attempt.Cleaning.Logs)
	}
	title += fmt.Sprintf(" (%s)", attempt.Result.Outcome)
	if logs == nil {
		s.printLog(title+": no logs: "+attempt.Result.Message, nil)
		return nil
	}
	return s.printArchive(ctx, title, logs)
}

func (s *session) printArchive(ctx context.Context, title string, logs *v1alpha1.Logs) error {
	if logs.Secret == "" {
		s.printLog(title+": "+logs.Problem, nil)
		return nil
	}
	archive, err := s.readArchive(ctx, logs)
	if err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	for _, log := range archive {
		source := fmt.Sprintf("pod %s, container %s", log.Pod, log.Container)
		if log.Pod == "" {
			source = log.Container
		}
		s.printLog(title+": "+source, log.Content)
		if log.Problem != "" {
			fmt.Fprintf(s.Out, "[this log may be incomplete: %s]\n", text.Printable(log.Problem))
		}
	}
	return nil
}

// readArchive gives nothing where nothing was stored.
func (s *session) readArchive(ctx context.Context, logs *v1alpha1.Logs) ([]logarchive.Log, error) {
	if logs == nil || logs.Secret == "" {
		return nil, nil
	}
	secret := &corev1.Secret{}
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: logs.Namespace, Name: logs.Secret}, secret); err != nil {
		return nil, err
	}
	archive, err := logarchive.Decode(secret.Data)
	if err != nil {
		return nil, fmt.Errorf("in Secret %s: %w", secret.Name, err)
	}
	return archive, nil
}

func (s *session) printLive(ctx context.Context, title string, scope step.Scope, attempt v1alpha1.Attempt) error {
	var pods corev1.PodList
	if len(attempt.Objects) > 0 {
		if err := s.client.List(ctx, &pods, client.InNamespace(attempt.Objects[0].Namespace), client.MatchingLabels(scope.Labels())); err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
	}
	printed := false
	for _, pod := range pods.Items {
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			options := &corev1.PodLogOptions{Container: container.Name, TailLines: new(int64(liveLines)), LimitBytes: new(int64(liveBytes))}
			content, err := s.clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Do(ctx).Raw()
			if apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) {
				continue // it has not started, or has just been removed
			} else if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			s.printLog(fmt.Sprintf("%s: pod %s, container %s", title, pod.Name, container.Name), content)
			printed = true
		}
	}
	if !printed {
		s.printLog(title+": no logs yet: "+cmp.Or(attempt.Progress, "starting"), nil)
	}
	return nil
}

func (s *session) printLog(title string, content []byte) {
	body := string(content)
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	fmt.Fprint(s.Out, text.Printable("==> "+title+"\n"+body))
}

package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const (
	exitNotClean = 2
	exitBlocked  = 3
	exitTimedOut = 4
	exitPartial  = 5

	followInterval = 500 * time.Millisecond
)

// exitError is how a teardown stands, where a script has to tell that from a failure of the command.
type exitError struct {
	code   int
	status v1alpha1.TeardownStatus
}

func (e exitError) Error() string {
	if e.code == exitTimedOut {
		return "timed out while " + headline(e.status)
	}
	return headline(e.status)
}

// headline is the phase and the message, fit for a terminal.
func headline(status v1alpha1.TeardownStatus) string {
	return printable.Text(fmt.Sprintf("%s: %s", status.Phase, status.Message))
}

// ExitCode is that of the process after the command has returned an error, or nil.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	} else if errors.As(err, new(partialError)) {
		return exitPartial
	} else if err != nil {
		return 1
	}
	return 0
}

func waitCommand(open opener) *cobra.Command {
	var timeout time.Duration
	var failIfBlocked bool
	until := choice{value: "end", allowed: []string{"end", "ready"}}
	command := &cobra.Command{
		Use:   "wait NAME",
		Short: "Wait until a teardown ends, or is ready",
		Long: "Wait until a teardown ends. The exit code is 0 if it succeeded, 2 if it did not, and 4 after the timeout.\n" +
			"With --fail-if-blocked, it is 3 once the teardown is blocked.\n" +
			"With --for=ready, wait until a living cluster has a Teardown, and nothing is known that would block it.",
		Args: exactlyOneName,
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		return open.run(func(ctx context.Context, s *session) error {
			if timeout > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, timeout)
				defer cancel()
			}
			if until.value == "ready" {
				return s.awaitReady(ctx, args[0], failIfBlocked)
			}
			teardown, err := s.find(command.Context(), args[0])
			if err != nil {
				return err
			}
			status, err := s.awaitEnd(ctx, teardown,
				func(fresh *v1alpha1.Teardown) bool { return failIfBlocked && fresh.Status.Blocked() })
			if err == nil {
				_, err = fmt.Fprintln(s.Out, headline(status))
			}
			return err
		})(command, args)
	}
	command.Flags().Var(&until, "for", "What to wait for: end, or ready")
	command.Flags().DurationVar(&timeout, "timeout", 0, "Give up after this long; by default, never")
	command.Flags().BoolVar(&failIfBlocked, "fail-if-blocked", false, "Give up once the teardown needs an operator")
	return command
}

// awaitEnd returns nil once the teardown has succeeded.
func (s *session) awaitEnd(
	ctx context.Context, teardown *v1alpha1.Teardown, giveUp func(*v1alpha1.Teardown) bool,
) (status v1alpha1.TeardownStatus, err error) {
	status = teardown.Status
	err = s.poll(ctx, teardown, func(fresh *v1alpha1.Teardown) (bool, error) {
		status = fresh.Status
		switch {
		case giveUp(fresh):
			return false, exitError{code: exitBlocked, status: status}
		case status.Phase.Ended() && status.Phase != v1alpha1.PhaseSucceeded:
			return false, exitError{code: exitNotClean, status: status}
		}
		return status.Phase.Ended(), nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = exitError{code: exitTimedOut, status: status}
	}
	return status, err
}

// poll outlasts an API server that is away, and says so once.
func (s *session) poll(
	ctx context.Context, teardown *v1alpha1.Teardown, done func(*v1alpha1.Teardown) (bool, error),
) error {
	away := false
	return wait.PollUntilContextCancel(ctx, followInterval, true, func(ctx context.Context) (bool, error) {
		fresh := &v1alpha1.Teardown{}
		switch err := s.client.Get(ctx, client.ObjectKeyFromObject(teardown), fresh); {
		case apierrors.IsNotFound(err):
			return false, errors.New("the Teardown has been removed: its cluster has left alive, or somebody has deleted it")
		case apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err):
			return false, err
		case err != nil:
			if !away && ctx.Err() == nil {
				fmt.Fprintf(s.ErrOut, "The Teardown cannot be read, and will be tried again: %v\n", err)
			}
			away = true
			return false, nil
		}
		away = false
		return done(fresh)
	})
}

// Package plugin is the command line of kubectl-teardown.
package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/version"
)

// NewCommand returns the plugin's command.
func NewCommand(streams genericiooptions.IOStreams) *cobra.Command {
	flags := genericclioptions.NewConfigFlags(true)
	return newCommand(streams, flags, func() (*session, error) { return connect(flags, streams.Out) })
}

func newCommand(
	streams genericiooptions.IOStreams, flags *genericclioptions.ConfigFlags, connect opener,
) *cobra.Command {
	root := &cobra.Command{
		Use:   "kubectl-teardown",
		Short: "Explain what holds the deletion of a cluster, and unblock it",
		Long: "Explain what holds the deletion of a cluster, and unblock it.\n\n" +
			"NAME is that of a Teardown or of its cluster. Where clusters share a name, add --namespace.",
		Example:      "  kubectl teardown list\n  kubectl teardown status NAME",
		Version:      version.String(),
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl teardown"},
		SilenceUsage: true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	flags.AddFlags(root.PersistentFlags())
	open := opener(func() (*session, error) {
		s, err := connect()
		if err == nil {
			s.configure(streams, flags)
		}
		return s, err
	})
	src := sources{open: open, flags: flags, streams: streams}
	named := append(overrideCommands(open), statusCommand(src), logsCommand(open), watchCommand(open), waitCommand(open),
		reportCommand(src), planCommand(open), rehearseCommand(open), resolveCommand(open))
	for _, command := range named {
		command.ValidArgsFunction = open.completeArguments
	}
	root.AddCommand(append(named, listCommand(src), leftoversCommand(src), verifyCommand(open, streams))...)
	return root
}

// An action is a command's work on the Teardown that its first argument names.
type action func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error

// An opener connects, once the flags have been parsed.
type opener func() (*session, error)

// run makes a command's RunE.
func (open opener) run(do func(context.Context, *session) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		s, err := open()
		if err != nil {
			return err
		}
		return explain(command.Name(), do(command.Context(), s))
	}
}

// bind makes the RunE of a command that takes a name.
func (open opener) bind(do action) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		return open.run(func(ctx context.Context, s *session) error {
			teardown, err := s.find(ctx, args[0])
			if err != nil {
				return err
			}
			return do(ctx, s, teardown)
		})(command, args)
	}
}

var errNotInstalled = errors.New(
	"this cluster has no Teardown CRD: gardener-extension-teardown is not installed here; " +
		"for a Shoot, ask its seed. A garden with receipts answers only list, leftovers, status, verify and report -o signed",
)

func explain(command string, err error) error {
	var details metav1.StatusDetails
	if refusal, isStatus := errors.AsType[*apierrors.StatusError](err); isStatus {
		details = ptr.Deref(refusal.ErrStatus.Details, details)
	}
	switch {
	case meta.IsNoMatchError(err):
		return errNotInstalled
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("you are not logged in to this cluster: %w", err)
	// An admission policy gives causes, and speaks for itself.
	case apierrors.IsForbidden(err) && len(details.Causes) == 0:
		needed := neededFor(command, details.Group, details.Kind)
		return fmt.Errorf("you lack a permission: %w%s", err, phrase.Optional("\n%s", needed))
	}
	return err
}

func exactlyOneName(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("give the name of one Teardown or cluster; \"kubectl teardown list\" shows them")
	}
	return nil
}

// Package plugin is the command line of kubectl-teardown.
package plugin

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// NewCommand returns the plugin's command.
func NewCommand(streams genericiooptions.IOStreams) *cobra.Command {
	flags := genericclioptions.NewConfigFlags(true)
	return newCommand(streams, flags, func() (*session, error) { return connect(flags) })
}

func newCommand(streams genericiooptions.IOStreams, flags *genericclioptions.ConfigFlags, connect func() (*session, error)) *cobra.Command {
	root := &cobra.Command{
		Use:          "kubectl-teardown",
		Short:        "Explain what holds the deletion of a cluster, and unblock it",
		Long:         "NAME is that of a Teardown or of its cluster. Where clusters share a name, add --namespace.",
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl teardown"},
		SilenceUsage: true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	flags.AddFlags(root.PersistentFlags())
	open := func() (*session, error) {
		s, err := connect()
		if err == nil {
			s.IOStreams, s.namespace = streams, *flags.Namespace
		}
		return s, err
	}
	onTeardown := func(do action) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, args []string) error {
			s, err := open()
			if err != nil {
				return err
			}
			teardown, err := s.find(command.Context(), args[0], s.namespace)
			if err != nil {
				return err
			}
			return do(command.Context(), s, teardown)
		}
	}
	root.AddCommand(statusCommand(onTeardown), logsCommand(onTeardown), planCommand(onTeardown), rehearseCommand(onTeardown))
	root.AddCommand(listCommand(open), watchCommand(onTeardown), waitCommand(onTeardown))
	root.AddCommand(overrideCommands(onTeardown)...)
	return root
}

// An action is a command's work on the Teardown that its first argument names.
type action func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error

// A binder makes a command's RunE from its action.
type binder func(action) func(*cobra.Command, []string) error

func exactlyOneName(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("give the name of one Teardown or cluster; \"kubectl get teardowns\" lists them")
	}
	return nil
}

type session struct {
	genericiooptions.IOStreams

	client    client.Client
	clientset kubernetes.Interface
	// namespace is that of clusters, if one was given.
	namespace string
}

func connect(flags *genericclioptions.ConfigFlags) (*session, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // a step's logs take a few dozen requests
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	s := &session{}
	if s.client, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	s.clientset, err = kubernetes.NewForConfig(config)
	return s, err
}

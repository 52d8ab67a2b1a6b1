package plugin

import (
	"errors"
	"io"
	"os"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/cli-runtime/pkg/printers"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

type session struct {
	genericiooptions.IOStreams

	client    client.Client
	clientset kubernetes.Interface
	// namespace is that of clusters, if one was given.
	namespace string
	// projectNamespace is that one, or else the kubeconfig's. A project's members can read only there.
	projectNamespace string
	// clusterFlags go at the end of a command that is suggested.
	clusterFlags string
	// terminal means that Out understands control sequences.
	terminal bool
	now      func() time.Time
}

func connect(flags *genericclioptions.ConfigFlags, out io.Writer) (*session, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // a step's logs take a few dozen requests
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme),
		coordinationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	s := &session{terminal: isTerminal(out), now: time.Now}
	s.projectNamespace, _, _ = flags.ToRawKubeConfigLoader().Namespace() // the kubeconfig has just been read
	if s.client, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	s.clientset, err = kubernetes.NewForConfig(config)
	return s, err
}

func isTerminal(out io.Writer) bool { return printers.IsTerminal(out) && os.Getenv("TERM") != "dumb" }

func (s *session) configure(streams genericiooptions.IOStreams, flags *genericclioptions.ConfigFlags) {
	s.IOStreams, s.namespace, s.clusterFlags = streams, *flags.Namespace, clusterFlags(flags)
}

// offlineSession has no client.
func offlineSession(streams genericiooptions.IOStreams, namespace string) *session {
	return &session{IOStreams: streams, namespace: namespace, terminal: isTerminal(streams.Out), now: time.Now}
}

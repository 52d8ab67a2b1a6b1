package localcluster

import (
	"context"
	"os/exec"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// Endpoint is how programs and clients reach an API server, with or without a node behind it.
type Endpoint struct {
	Tools tools.Box
	// Kubeconfig is the file with an administrator's credentials.
	Kubeconfig string
	// Home is the directory for the programs' caches.
	Home string
}

// Command prepares kubectl, helm or the plugin to run against this cluster, from the checkout.
func (e Endpoint) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.Tools.Path(program), args...)
	cmd.Dir = e.Tools.Root
	// Nothing is inherited: HELM_KUBEAPISERVER and its like would aim the command elsewhere.
	cmd.Env = []string{"KUBECONFIG=" + e.Kubeconfig, "HOME=" + e.Home, "PATH=" + e.Tools.Bin()}
	return cmd
}

// Config is the administrator's.
func (e Endpoint) Config() (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", e.Kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

// ControllerConfig has the rights that the chart gives to the controller, and no others.
func (e Endpoint) ControllerConfig(ctx context.Context) (*rest.Config, error) {
	config, err := e.Config()
	if err != nil {
		return nil, err
	}
	token, err := e.Command(ctx, "kubectl", "create", "token", Release, "--namespace", Namespace, "--duration=12h").
		Output()
	config = rest.AnonymousClientConfig(config)
	config.BearerToken = strings.TrimSpace(string(token))
	return config, err
}

// WriteKubeconfig saves a config that has a token.
func WriteKubeconfig(config *rest.Config, file string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			"host": {Server: config.Host, CertificateAuthorityData: config.CAData},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"host": {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{"host": {Cluster: "host", AuthInfo: "host"}},
		CurrentContext: "host",
	}, file)
}

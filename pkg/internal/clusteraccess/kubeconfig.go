package clusteraccess

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

// maxAliasBytes lets many contexts share a certificate.
const maxAliasBytes = 256 << 10

// FromKubeconfig is for a kubeconfig that a cluster's owner can write. It can make the controller
// run nothing, read no file, and use no credentials but those in it. Every error is a Refusal.
func FromKubeconfig(data []byte) (*rest.Config, error) {
	var kubeconfig *clientcmdapi.Config
	err := userfile.CheckAliases(data, maxAliasBytes)
	if err == nil {
		kubeconfig, err = clientcmd.Load(data)
	}
	if errors.Is(err, userfile.ErrAliases) {
		return nil, egress.Refusal(err.Error())
	} else if err != nil {
		// The parser's error can quote the credentials.
		return nil, egress.Refusal("it is not a kubeconfig")
	}
	current := kubeconfig.Contexts[kubeconfig.CurrentContext]
	if current == nil {
		return nil, egress.Refusal("current-context: it names no context")
	}
	cluster, user := kubeconfig.Clusters[current.Cluster], kubeconfig.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil {
		return nil, egress.Refusal("current-context: its cluster or its user is missing")
	}
	if fields := forbiddenFields(cluster, user); fields != "" {
		return nil, egress.Refusal("exec plugins, file references and proxies are refused, and it has " + fields)
	}
	server, err := url.Parse(cluster.Server)
	if err != nil || server.Scheme != "https" || server.Hostname() == "" || server.User != nil {
		return nil, egress.Refusal("server: it must be https://HOST")
	}
	if address, err := netip.ParseAddr(server.Hostname()); err == nil && egress.Vet(address) != nil {
		return nil, egress.Refusal("server: " + egress.Vet(address).Error())
	}
	loader := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, kubeconfig.CurrentContext,
		&clientcmd.ConfigOverrides{}, nil)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, egress.Refusal(err.Error())
	}
	return config, nil
}

func forbiddenFields(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) string {
	var fields []string
	forbid := func(name string, set bool) {
		if set {
			fields = append(fields, name)
		}
	}
	forbid("exec", user.Exec != nil)
	forbid("auth-provider", user.AuthProvider != nil)
	forbid("tokenFile", user.TokenFile != "")
	forbid("client-certificate", user.ClientCertificate != "")
	forbid("client-key", user.ClientKey != "")
	forbid("certificate-authority", cluster.CertificateAuthority != "")
	forbid("proxy-url", cluster.ProxyURL != "")
	return strings.Join(fields, ", ")
}

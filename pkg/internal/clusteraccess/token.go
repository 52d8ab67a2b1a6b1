package clusteraccess

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	// AccountNamespace holds the ServiceAccounts of pods, in the dying cluster.
	AccountNamespace = metav1.NamespaceSystem
	// KubeconfigFile is in every Mount.
	KubeconfigFile = "kubeconfig"
)

// AccessToken lets the pods of one attempt into the dying cluster. It has no rights until something binds its
// ServiceAccount.
type AccessToken struct {
	// Secret is for the credentials, beside the pods. The ServiceAccount has its name.
	Secret   metav1.ObjectMeta
	Lifetime time.Duration
}

// Mount is how pods get an AccessToken.
type Mount struct {
	Volume corev1.VolumeSource
	Path   string
	// Public names a Secret in the volume that holds nothing secret.
	Public string
}

// TokenIssuer is the part of a Route that asks the dying cluster itself for a token.
type TokenIssuer struct{ Client client.Writer }

// Mount is a Route's.
func (TokenIssuer) Mount(_ context.Context, _ *v1alpha1.Teardown, token AccessToken) (Mount, error) {
	return Mount{
		Volume: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: token.Secret.Name}},
		Path:   "/teardown/cluster-access",
	}, nil
}

// Issue is a Route's.
func (i TokenIssuer) Issue(ctx context.Context, cluster *Cluster, token AccessToken) error {
	accounts := cluster.CoreV1().ServiceAccounts(AccountNamespace)
	account := &corev1.ServiceAccount{AutomountServiceAccountToken: new(false)}
	account.Name = token.Secret.Name
	if _, err := accounts.Create(ctx, account, metav1.CreateOptions{}); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("its ServiceAccount cannot be made: %w", err)
	}
	request := &authenticationv1.TokenRequest{}
	request.Spec.ExpirationSeconds = new(int64(token.Lifetime.Seconds()))
	request, err := accounts.CreateToken(ctx, account.Name, request, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("the cluster gives no token: %w", err)
	}
	// The token is a value of its own too, so that logs are masked for it.
	secret := &corev1.Secret{ObjectMeta: token.Secret, Data: map[string][]byte{"token": []byte(request.Status.Token)}}
	secret.Data[KubeconfigFile], _ = json.Marshal(withToken(cluster.config, request.Status.Token)) // plain data
	return client.IgnoreAlreadyExists(i.Client.Create(ctx, secret))
}

// withToken takes the server from a config, and none of its credentials.
func withToken(config *rest.Config, token string) clientcmdv1.Config {
	const name = "teardown"
	return clientcmdv1.Config{
		APIVersion: "v1", Kind: "Config", CurrentContext: name,
		Contexts:  []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
		AuthInfos: []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: clientcmdv1.AuthInfo{Token: token}}},
		Clusters: []clientcmdv1.NamedCluster{{Name: name, Cluster: clientcmdv1.Cluster{
			Server:                   config.Host,
			CertificateAuthorityData: config.CAData,
			TLSServerName:            config.ServerName,
			InsecureSkipTLSVerify:    config.Insecure,
		}}},
	}
}

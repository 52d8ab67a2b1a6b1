package clusteraccess

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

func kubeconfig(cluster, user string) []byte {
	return []byte(
		"apiVersion: v1\nkind: Config\ncurrent-context: c\ncontexts: [{name: c, context: {cluster: c, user: u}}]\n" +
			"clusters: [{name: c, cluster: {" + cluster + "}}]\nusers: [{name: u, user: {" + user + "}}]\n")
}

func TestAKubeconfigBringsNothingButItsOwnCredentials(t *testing.T) {
	const server, token = "server: 'https://api.example.com'", "token: hunter2"
	for want, data := range map[string][]byte{
		"it has exec":                           kubeconfig(server, "exec: {command: sh}"),
		"it has auth-provider":                  kubeconfig(server, "auth-provider: {name: oidc}"),
		"it has tokenFile":                      kubeconfig(server, "tokenFile: /token"),
		"it has client-certificate, client-key": kubeconfig(server, "client-certificate: a, client-key: b"),
		"it has certificate-authority":          kubeconfig(server+", certificate-authority: a", token),
		"it has proxy-url":                      kubeconfig(server+", proxy-url: 'http://proxy'", token),
		"it must be https://HOST":               kubeconfig("server: 'http://api.example.com'", token),
		"169.254.0.7 is a link-local":           kubeconfig("server: 'https://169.254.0.7'", token),
		"it names no context":                   nil,
		"it is not a kubeconfig":                kubeconfig(server, token+", ["),
	} {
		_, err := FromKubeconfig(data)
		_, refused := errors.AsType[egress.Refusal](err)
		NewWithT(t).Expect(refused).To(BeTrue(), want)
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("hunter2")))))
	}
	typed := "\ufeff# mine\n" + strings.ReplaceAll(string(kubeconfig(server, token)), "\n", "\r\n")
	NewWithT(t).Expect(FromKubeconfig([]byte(typed))).
		To(And(HaveField("Host", "https://api.example.com"), HaveField("BearerToken", "hunter2")))
}

func TestAKindWithoutATriggerGetsNoOthersWay(t *testing.T) {
	teardown := &v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{Holder: v1alpha1.Holder{Kind: "Other"}}}

	NewWithT(t).Expect(Routes{"Known": nil}.Connect(t.Context(), teardown)).
		Error().
		To(MatchError("no trigger for Other is switched on"))
}

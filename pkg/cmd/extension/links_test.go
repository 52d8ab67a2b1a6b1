package extension

import (
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// Gardener's own library brings AWS's request signer and its login services, through Alertmanager's config types.
// Nothing here calls them, and they can neither list nor delete a resource.
func TestTheControllerAndThePluginLinkNoCloudsClient(t *testing.T) {
	g := NewWithT(t)
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{.Imports}}",
		"../../../cmd/gardener-extension-teardown", "../../../cmd/kubectl-teardown").Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(output)).To(ContainSubstring("/pkg/internal/step/cloud "))

	for line := range strings.Lines(string(output)) {
		name, imports, _ := strings.Cut(line, " ")
		g.Expect(name).NotTo(MatchRegexp(`gophercloud|/pkg/internal/cloud/(apply|rules|provider|transport)|/pkg/cmd/cloud`))
		if _, service, found := strings.Cut(name, "aws-sdk-go-v2/service/"); found {
			g.Expect(service).To(MatchRegexp(`^(internal|sts|sso|ssooidc|signin)(/|$)`))
		}
		if strings.Contains(name, "cluster-teardown") {
			g.Expect(imports).NotTo(ContainSubstring("github.com/aws/"), name)
		}
	}
}

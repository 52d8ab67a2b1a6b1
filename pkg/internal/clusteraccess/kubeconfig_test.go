package clusteraccess

import (
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

func TestAKubeconfigsAliasesAreRefusedBeforeTheyAreExpanded(t *testing.T) {
	g, plain := NewWithT(t), kubeconfig("server: &server 'https://api.example.com'", "token: *server")
	aliases := "a: &a " + strings.Repeat("x", 9000) + "\nb: &b [" + strings.Repeat("*a,", 40) +
		"]\nc: [" + strings.Repeat("*b,", 2300) + "]"
	var before, after runtime.MemStats

	runtime.ReadMemStats(&before)
	_, err := FromKubeconfig(append(plain, aliases...))
	runtime.ReadMemStats(&after)

	g.Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 4<<20))
	g.Expect(err).To(And(BeAssignableToTypeOf(egress.Refusal("")), MatchError(ContainSubstring("YAML aliases"))))
	g.Expect(FromKubeconfig(plain)).To(HaveField("BearerToken", "https://api.example.com"))
}

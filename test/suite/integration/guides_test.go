package integration

import (
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestEveryPolicyOfTheManualAndEveryRecipeIsValid(t *testing.T) {
	s := parallel(t)
	policies := []string{s.Recipe("argo-cd.yaml"), s.Recipe("cmdb.yaml"), s.Recipe("vault.yaml")}
	for _, page := range []string{"docs/policies.md", "docs/images.md", "docs/steps.md"} {
		for _, block := range manual.Blocks(t, page) {
			if strings.Contains(block.Content, "kind: TeardownPolicy") {
				policies = append(policies, block.Content)
			}
		}
	}

	for _, policy := range policies {
		s.Expect(s.Try(policy, "kubectl", "teardown", "plan", "-f", "-", "-o", "json")).
			To(And(ContainSubstring(`"valid": true`), Not(ContainSubstring(`"warnings"`))), policy)
	}
}

func TestTheManualsOfflinePlanPrintsWhatThePageShows(t *testing.T) {
	s := parallel(t)
	block := manual.Commands(t, "docs/check.md")[0]

	s.Expect(s.KubectlBlock(block, "example/", manual.Root(t)+"/example/")).To(HaveExactElements(block.Output))
}

func TestTheCMDBRecipeRetiresByTheIDThatItFound(t *testing.T) {
	s := parallel(t)
	const hostile = `../a b?c=d&e#"${cluster.uid}$(X)` + "\n"
	cmdb := s.CMDB(strings.TrimPrefix(hostile, "../"))
	s.Secret(WorkNamespace, s.Name, RemoteToken)
	s.Run("-n " + WorkNamespace + " create secret generic NAME-hook --from-literal=url=" + cmdb.URL + "/hook/t0ken")
	s.PolicyFromYAML(s.Recipe("cmdb.yaml"), "https://cmdb.example.com", cmdb.URL, "secret: cmdb", "secret: "+s.Name,
		"secret: billing-hook", "secret: "+s.Name+"-hook")
	v := s.Cluster()
	v.AwaitReadiness("Ready")
	s.Expect(s.Run("teardown plan NAME")).
		To(ContainAll("would send DELETE "+cmdb.URL+"/clusters/OUTPUT-ID", "the URL in Secret"))

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(cmdb.Calls()).To(HaveExactElements(
		HaveField("URI", "/clusters?uid="+string(v.UID)),
		And(
			HaveField("Method", http.MethodDelete),
			HaveField("URI", "/clusters/a%20b%3Fc%3Dd%26e%23%22%24%7Bcluster.uid%7D%24%28X%29%0A"),
		),
		And(HaveField("URI", "/hook/t0ken"),
			HaveField("Body", MatchJSON(s.Expand(`{"cluster": "NAME/NAME", "id": "a b?c=d&e#\"${cluster.uid}$(X)\n"}`)))),
	))
	s.Expect(s.Run("teardown report NAME")).NotTo(ContainSubstring("t0ken"))

	climbing := s.CMDB(hostile)
	s.PolicyFromYAML(s.Recipe("cmdb.yaml"), "https://cmdb.example.com", climbing.URL, "secret: cmdb", "secret: "+s.Name)
	v = s.Cluster(Named("climbing"))
	s.Delete(v.Holder)
	v.AwaitMessage("/retire", "the path may have no . or ..")
	s.Expect(climbing.Calls()).To(HaveLen(1))
}

func TestAMistypedOutputIsNamedAndACorrectedPolicyFindsIt(t *testing.T) {
	s := parallel(t)
	cmdb := s.CMDB("7")
	steps := func(path string) []v1alpha1.Step {
		return []v1alpha1.Step{
			s.BuiltIn("name: find, http: {request: {method: GET, url: '" + cmdb.URL + "'}, outputs: {id: '" + path + "'}}"),
			s.BuiltIn("name: retire, dependsOn: [find], http: {request: {url: '" + cmdb.URL + "/${steps.find.outputs.id}'}}"),
		}
	}
	v := s.Deleted(steps(".itmes[0].id")...)
	v.AwaitMessage("output id", "the answer does not have the form that .itmes[0].id expects")
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Teardown().Status.Blocker).To(HaveField("Reason", "OutputInvalid"))

	s.Policy(steps(".items[0].id")...)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Status()).To(ContainSubstring(`Output: id = "7"`))
}

func TestTheManualsApprovalHoldsEveryPolicyInProductionOnly(t *testing.T) {
	s := parallel(t)
	s.PolicyFromYAML(manual.Containing(t, "docs/policies.md", "approval: {}"))
	s.PolicyNamed(s.Name+"-work", v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{s.QuickStep("work")}})
	production, test := s.Cluster(WithLabel("tier", "production")), s.Cluster(Named("test"))
	s.Expect(s.Run("teardown plan -n NAME test")).To(ContainAll("when: cluster.labels[?'tier']", "not applicable"))
	s.Expect(s.Run("teardown plan NAME")).To(ContainSubstring(`would wait for "kubectl teardown approve"`))

	s.Delete(production.Holder)
	s.Delete(test.Holder)

	test.ExpectReleased(v1alpha1.PhaseSucceeded)
	production.AwaitMessage("/sign-off waits for approval")
	expectNotTried(production, "work")
	onCall := s.User("on-call", "skip", "release")
	s.Expect(s.Refusal("", "teardown", "approve", s.Name, "--reason=ticket 7", "--yes", "--as", onCall)).
		To(MatchError(ContainSubstring(`needs the verb "approve"`)))
	s.Expect(s.Refusal("", "teardown", "skip", s.Name, "sign-off", "--reason=a way round", "--yes", "--as", onCall)).
		To(MatchError(ContainSubstring("because it skips an approval")))
	s.KubectlBlock(manual.Commands(t, "docs/policies.md")[0], "prod", s.Name+" --as "+s.User("approver", "approve"))
	production.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(production.Status()).To(ContainSubstring(s.Expand("/sign-off was approved by NAME-approver: ticket 4711")))
}

func TestTheVaultRecipeRevokesOneClustersAuthMount(t *testing.T) {
	s := parallel(t)
	address, vault := startVault(s)
	vault(s.Recipe("vault.hcl"), "policy", "write", "teardown", "-")
	s.Secret(WorkNamespace, s.Name, vault("", "token", "create", "-policy=teardown", "-field=token"))
	s.PolicyFromYAML(s.Recipe("vault.yaml"), "https://vault.example.com", address, "secret: vault", "secret: "+s.Name)
	v, neighbour, unregistered := s.Cluster(), s.Cluster(Named("neighbour")), s.Cluster(Named("unregistered"))
	for _, cluster := range []*Cluster{v, neighbour} {
		vault("", "auth", "enable", "-path=kubernetes-"+string(cluster.UID), "kubernetes")
	}
	s.Expect(s.Run("teardown rehearse NAME")).To(ContainSubstring("would send DELETE"))
	s.Expect(vault("", "auth", "list")).To(ContainSubstring(string(v.UID)))

	s.Delete(v.Holder)
	s.Delete(unregistered.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	unregistered.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(vault("", "auth", "list")).
		To(And(ContainSubstring(string(neighbour.UID)), Not(ContainSubstring(string(v.UID)))))
}

// startVault gives the address of a real server on loopback, and its command line with the root token.
func startVault(s *Scenario) (address string, vault func(stdin string, args ...string) string) {
	s.Expect(s.Env.Tools.Ensure(s.Ctx, programs.Vault)).To(Succeed())
	free, err := new(net.ListenConfig).Listen(s.Ctx, "tcp", "127.0.0.1:0")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(free.Close()).To(Succeed())
	address, home := "http://"+free.Addr().String(), s.T.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(s.Ctx, s.Env.Tools.Path("vault"), args...)
		cmd.Env = []string{"HOME=" + home, "VAULT_ADDR=" + address, "VAULT_TOKEN=root", "DBUS_SESSION_BUS_ADDRESS=/dev/null"}
		return cmd
	}
	server := command(
		"server",
		"-dev",
		"-dev-no-store-token",
		"-dev-root-token-id=root",
		"-dev-listen-address="+free.Addr().String(),
	)
	s.Expect(server.Start()).To(Succeed())
	s.T.Cleanup(func() { _ = server.Wait() })
	s.Eventually(func() error { return command("auth", "list").Run() }).Should(Succeed())
	return address, func(stdin string, args ...string) string {
		s.T.Helper()
		cmd := command(args...)
		cmd.Stdin = strings.NewReader(stdin)
		output, err := cmd.CombinedOutput()
		s.Expect(err).NotTo(HaveOccurred(), "%s", output)
		return string(output)
	}
}

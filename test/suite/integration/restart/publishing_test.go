package restart

import (
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/keyutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// operatorsKey gives an ECDSA key in PEM, and a file with its public half.
func operatorsKey(s *Scenario) (private []byte, publicFile string) {
	private, err := keyutil.MakeEllipticPrivateKeyPEM()
	s.Expect(err).NotTo(HaveOccurred())
	keys, err := keyutil.ParsePublicKeysPEM(private)
	s.Expect(err).NotTo(HaveOccurred())
	public, err := x509.MarshalPKIXPublicKey(keys[0])
	s.Expect(err).NotTo(HaveOccurred())
	publicFile = filepath.Join(s.T.TempDir(), "key.pem")
	s.Expect(os.WriteFile(publicFile, pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), 0o600)).
		To(Succeed())
	return private, publicFile
}

func TestAGardenThatIsDownHoldsNothingAndLosesNothing(t *testing.T) {
	p := NewPair(serial(t), dying)
	garden, kubeconfig, crds := p.Inside, filepath.Join(
		t.TempDir(),
		"garden",
	), localcluster.Chart+"/files/crds/teardown.extensions.gardener.cloud_"
	garden.Run("apply -f " + crds + "teardownreceipts.yaml -f " + crds + "teardownkeys.yaml")
	p.Expect(os.WriteFile(kubeconfig, p.Kubeconfig(), 0o600)).To(Succeed())
	private, public := operatorsKey(p.Scenario)
	flags := host.Flags
	t.Cleanup(func() { host.Flags = flags })
	restartWith := func(maxAge string) {
		host.Flags = append(
			slices.Clone(flags),
			"--garden-kubeconfig="+kubeconfig,
			"--archive-namespace="+p.Name,
			"--archive-max-age="+maxAge,
		)
		upgrade(p.Scenario, localcluster.Chart, "--set=seedName=eu1", "--set-literal=receipts.signingKey="+string(private))
	}
	mend := p.Bridge.Cut()
	restartWith("1h")

	v := p.Deleted(p.QuickStep("a"))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	receipts := "teardownreceipts -A -l " + v1alpha1.LabelClusterUID + "=" + string(v.UID)
	p.Eventually(p.Names).WithArguments(receipts).Should(HaveLen(1))
	p.Delete(v.Teardown()) // as retention does
	p.Consistently(p.Names).WithArguments(receipts).Should(HaveLen(1))
	mend()
	restartWith("1h")

	p.Eventually(p.Names).WithArguments(receipts).Should(BeEmpty())
	p.Expect(garden.Run("teardown list -n NAME")).To(MatchRegexp(`eu1 +%s/%[1]s +Succeeded`, p.Name))
	receipt := garden.Run("teardown report NAME -o signed")
	p.Expect(garden.Try(receipt, "kubectl", "teardown", "verify", "-")).To(ContainSubstring("of seed eu1"))
	p.Expect(garden.Try(receipt, "kubectl", "teardown", "verify", "-", "--key", public)).To(ContainSubstring("is valid"))

	restartWith("1s")
	p.Eventually(garden.Names).WithArguments(receipts).Should(BeEmpty())
}

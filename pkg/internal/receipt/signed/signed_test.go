package signed

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // the policy has real steps
)

func newKey(g *WithT) Key {
	private, err := GenerateKey()
	g.Expect(err).NotTo(HaveOccurred())
	key, err := ParsePrivateKey(string(private))
	g.Expect(err).NotTo(HaveOccurred())
	return key
}

// sampleFacts has the word OPERATOR in all that a Shoot's owner may not see.
func sampleFacts() Facts {
	now := metav1.NewTime(time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC))
	policy := plan.Compile("p", v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{
		{Name: "own", Cloud: &v1alpha1.CloudStep{}},
		{Name: "shared", Cloud: &v1alpha1.CloudStep{Credentials: &v1alpha1.CloudCredentials{Shared: true}}},
		{Name: "host", Sweep: &v1alpha1.SweepStep{Target: "Host"}},
		{Name: "cmdb", HTTP: &v1alpha1.HTTPStep{}},
		{Name: "skipped", Volumes: &v1alpha1.VolumesStep{}},
	}})
	step := func(name, word string) v1alpha1.StepStatus {
		return v1alpha1.StepStatus{
			Policy: "p", Name: name, Phase: v1alpha1.StepIncomplete, Message: word,
			Leftovers: []v1alpha1.Thing{{Kind: "Volume", ID: "left-" + word}},
			Attempts:  []v1alpha1.Attempt{{Revision: policy.Revision, Result: &v1alpha1.Result{Message: word}}},
			Record: &v1alpha1.Record{Cloud: &v1alpha1.CloudRecord{Account: word, Resources: []v1alpha1.CloudResource{
				{Thing: v1alpha1.Thing{Kind: "Volume", ID: "kept-" + word}, State: "Kept"},
			}}},
		}
	}
	return Facts{Seed: "eu1", Now: now.Time, Policies: map[string]plan.Policy{"p": policy}, Teardown: &v1alpha1.Teardown{
		Spec: v1alpha1.TeardownSpec{
			Cluster: v1alpha1.Cluster{Namespace: "garden-dev", Name: "prod", UID: "1"}, DeletionConfirmedAt: &now,
			Overrides: []v1alpha1.Override{{Action: v1alpha1.ActionSkip, Step: "p/skipped", By: "OPERATOR", Reason: "OPERATOR"}},
		},
		Status: v1alpha1.TeardownStatus{
			Phase: v1alpha1.PhaseIncomplete, Message: "OPERATOR", FinishedAt: &now,
			EarlierVerdicts: []v1alpha1.Verdict{{Phase: v1alpha1.PhaseAbandoned, Message: "released by OPERATOR"}},
			Policies:        []v1alpha1.PolicySnapshot{{Name: "p"}}, Overrides: []v1alpha1.OverrideStatus{{}},
			Steps: []v1alpha1.StepStatus{
				step("own", "tenant\u009b2J"), step("shared", "OPERATOR"), step("host", "OPERATOR"), step("cmdb", "OPERATOR"),
				{Policy: "p", Name: "skipped", Phase: v1alpha1.StepSkipped, Message: "skipped by OPERATOR"},
			},
		},
	}}
}

func TestTheOwnersCopyHasTheirThingsAndNothingOfTheOperators(t *testing.T) {
	g, facts := NewWithT(t), sampleFacts()

	whole, owners := facts.Statement(), facts.OwnerStatement()

	g.Expect(json.Marshal(whole)).To(And(ContainSubstring(`"by":"OPERATOR"`), ContainSubstring("left-OPERATOR")))
	g.Expect(json.Marshal(owners)).
		To(And(Not(ContainSubstring("OPERATOR")), ContainSubstring("left-tenant"), ContainSubstring("kept-tenant")))
	g.Expect(owners.Predicate.Omitted).To(Equal(Omitted{Left: 3, Other: 3}), "what is withheld does not read as clean")
	g.Expect(owners.Predicate.Findings).To(ContainElement(HaveField("ID", "p/skipped")))
}

// The oracle is the DSSE specification, and Go's own Ed25519.
func TestAnyDSSEVerifierCanCheckAReceipt(t *testing.T) {
	g := NewWithT(t)
	key := newKey(g)
	envelope, err := key.Sign(t.Context(), sampleFacts().Statement())
	g.Expect(err).NotTo(HaveOccurred())
	block, _ := pem.Decode([]byte(key.PublicPEM))
	public, _ := x509.ParsePKIXPublicKey(block.Bytes)
	payload, _ := base64.StdEncoding.DecodeString(envelope.Payload)
	signature, _ := base64.StdEncoding.DecodeString(envelope.Signatures[0].Sig)

	message := fmt.Appendf(nil, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(payload), payload)

	g.Expect(ed25519.Verify(public.(ed25519.PublicKey), message, signature)).To(BeTrue())
	g.Expect(string(payload)).
		To(And(HavePrefix(`{"_type":"https://in-toto.io/Statement/v1"`), Not(ContainSubstring("\u009b"))))
}

func TestAReceiptWithAnyByteChangedFails(t *testing.T) {
	g := NewWithT(t)
	key, facts := newKey(g), sampleFacts()
	facts.Teardown.Status.Steps = nil
	envelope, _ := key.Sign(t.Context(), facts.Statement())
	file, _ := json.Marshal(envelope)
	verify := func(content []byte) error {
		parsed, err := ParseEnvelope(string(content))
		if err == nil {
			_, _, err = Verify(t.Context(), parsed, []Key{key})
		}
		return err
	}
	g.Expect(verify(file)).To(Succeed())

	for i, original := range file {
		// These reach the spare bits of base64, its URL alphabet, and the case of a key.
		for _, changed := range []byte{original + 1, original ^ 0x20, '-', '_'} {
			if file[i] = changed; changed != original && verify(file) == nil {
				t.Errorf("byte %d is %q, not %q, and the receipt verifies", i, changed, original)
			}
		}
		file[i] = original
	}
}

func TestEachKindOfKeySignsAndOnlyItsPublicHalfVerifies(t *testing.T) {
	g := NewWithT(t)
	elliptical, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	sec1, _ := x509.MarshalECPrivateKey(elliptical)
	classic, _ := rsa.GenerateKey(rand.Reader, 2048)
	generated, _ := GenerateKey()
	for _, private := range []string{
		string(generated),
		"# ours\r\n" + strings.ReplaceAll(string(generated), "\n", "\r\n"),
		string(pem.EncodeToMemory(&pem.Block{Type: "EC PARAMETERS"})) + string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: sec1})),
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(classic)})),
	} {
		key, err := ParsePrivateKey(private)
		g.Expect(err).NotTo(HaveOccurred())
		envelope, _ := key.Sign(t.Context(), sampleFacts().Statement())
		stranger := newKey(g)
		trusted, _ := ParseKeys(stranger.PublicPEM + key.PublicPEM)

		g.Expect(Verify(t.Context(), envelope, trusted)).Error().NotTo(HaveOccurred())
		g.Expect(Verify(t.Context(), envelope, trusted[:1])).
			Error().
			To(MatchError(ContainSubstring("none of the 1 trusted key")))
		g.Expect(ParsePrivateKey(key.PublicPEM)).Error().To(MatchError("it has to be one private key"))
	}
}

func TestASeedCannotSignForAnother(t *testing.T) {
	g := NewWithT(t)
	key := newKey(g)
	envelope, _ := key.Sign(t.Context(), sampleFacts().Statement())
	keysOf := func(seeds ...string) []Key {
		var list v1alpha1.TeardownKeyList
		for _, seed := range seeds {
			list.Items = append(list.Items, *key.Object(seed))
		}
		return KeysOf(list)
	}

	g.Expect(Verify(t.Context(), envelope, keysOf("us1"))).Error().To(MatchError(ContainSubstring(`a key of seed "us1"`)))
	g.Expect(Verify(t.Context(), envelope, keysOf("us1", "eu1"))).
		Error().
		NotTo(HaveOccurred(), "an operator may give all seeds one key")
}

func TestTheLargestReceiptFitsIntoOneObjectAndCountsWhatItDrops(t *testing.T) {
	g, facts := NewWithT(t), sampleFacts()
	status := &facts.Teardown.Status
	for i := range 1000 {
		status.Steps[0].Leftovers = append(
			status.Steps[0].Leftovers,
			v1alpha1.Thing{Kind: "Volume", ID: fmt.Sprint(i), Note: strings.Repeat("<", 250)},
		)
	}
	for i := range 295 {
		status.Steps = append(
			status.Steps,
			v1alpha1.StepStatus{
				Policy:  "p",
				Name:    fmt.Sprint(i),
				Phase:   v1alpha1.StepSucceeded,
				Message: strings.Repeat("x", 680),
			},
		)
	}
	statement, key := facts.Statement(), newKey(g)

	whole, _ := key.Sign(t.Context(), statement)
	owners, _ := key.Sign(t.Context(), facts.OwnerStatement())

	g.Expect(len(whole.Payload) + len(owners.Payload)).To(BeNumerically("<", 1<<20))
	g.Expect(len(statement.Predicate.Findings) + statement.Predicate.Omitted.Left).To(Equal(1005))
}

package workload

import (
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func TestAReportIsReadWholeOrNotAtAll(t *testing.T) {
	g, after := NewWithT(t), func(d time.Duration) *delay { return &delay{metav1.Duration{Duration: d}} }
	for message, want := range map[string]report{
		"\ufeff {\"message\": \"no\", \"permanent\": true, \"later\": 1}\r\n": {Message: "no", Permanent: true},
		`{"retryAfter": "1m30s"}`: {RetryAfter: after(90 * time.Second)},
		`{"retryAfter": 2.5}`:     {RetryAfter: after(2500 * time.Millisecond)},
		`{"leftovers": [{"kind": "a", "id": "b"}], "resolved": []}`: {Leftovers: []v1alpha1.Thing{{Kind: "a", ID: "b"}}, Resolved: []v1alpha1.Thing{}},
	} {
		g.Expect(parseReport(message)).To(Equal(want))
	}
	for _, plain := range []string{
		"", "plain", `deleted {"items": [{"kind": "Disk", "id": "1"}]}`, "null", "[1]", `{"error": "someone else's JSON"}`, `ge": "torn", "permanent": true}`, `{"permanent": true, "message": "to`,
		`{"permanent": true} and more`, `{"permanent": true, "retryAfter": "soon"}`, `{"permanent": "yes"}`, `{"leftovers": [], "permanent": 1}`,
	} {
		g.Expect(parseReport(plain)).To(Equal(report{Message: plain}))
	}
	for _, mistyped := range []string{
		`{"leftovers": [{"kind": "Disk", "id": 7}]}`, `{"leftovers": "a disk"}`, `{"leftovers": [{"kind": "a", "id": "b"}], "retryAfter": "1d"}`,
		`{"leftovers": [{"kind": "a", "id": "b"},]}`, `sk", "id": "1"}` + strings.Repeat(`, {"kind": "Disk", "id": "2"}`, 140) + `], "message": "cut off"}`,
	} {
		g.Expect(parseReport(mistyped)).To(And(HaveField("Message", mistyped), HaveField("Leftovers", ConsistOf(unreadable))))
	}
}

func TestLeftoversAreUnderstoodOrNotCleanHoweverTheyAreWritten(t *testing.T) {
	g := NewWithT(t)
	g.Expect(parseReport(`{"Leftovers": [{"Kind": "Disk", "ID": "1"}]}`).Leftovers).
		To(ConsistOf(v1alpha1.Thing{Kind: "Disk", ID: "1"}))
	for _, message := range []string{
		`{'leftovers': [{'kind': 'Disk', 'id': '1'}], 'permanent': False}`, `{"message": "done", "left_overs": ["d-1"]}`,
		`{"Leftovers": ["d-1"]}`, "leftovers:\n- kind: Disk\n  id: d-1", `{:leftovers=>[{:kind=>"Disk"}]}`,
		`{leftovers: [{kind: 'Disk', id: '1'}]}`, `{"result": {"leftovers": [{"kind": "Disk", "id": "1"}]}}`,
	} {
		g.Expect(parseReport(message).Leftovers).To(ConsistOf(unreadable), message)
	}
	for _, message := range []string{`{'leftovers': [], 'message': 'done'}`, "leftovers: none", "no leftovers"} {
		g.Expect(parseReport(message).Leftovers).To(BeEmpty(), message)
	}
}

func TestOutputsAreNeverLostInSilence(t *testing.T) {
	g, s := NewWithT(t), &Session{evidence: Runner{}.newEvidence()}
	outputsOf := func(message string) (map[string]string, error) {
		return s.outputsOf([]Ending{{Result: podrunner.Result{TerminationMessage: message}}})
	}
	whole := `{"outputs": {"id": "7"}, "message": "` + strings.Repeat("long ", 1000) + `"}`
	cut := whole[len(whole)-4096:]

	g.Expect(outputsOf(`{"Outputs": {"id": "7"}}`)).To(HaveKeyWithValue("id", "7"))
	g.Expect(outputsOf(`{'outputs': {'id': '7'}}`)).Error().To(MatchError(ContainSubstring("no well-formed report")))
	g.Expect(outputsOf(`{"outputs": {"id": "7"}, "retryAfter": "1d"}`)).Error().To(HaveOccurred())
	g.Expect(parseReport(cut).Leftovers).To(ConsistOf(unreadable))
	s.OutputsAreRead = true
	g.Expect(outputsOf(cut)).Error().To(MatchError(errCut))
}

func TestAnOutputMayHaveTheRegionOfASecretAndNotItsKey(t *testing.T) {
	g, s := NewWithT(t), &Session{evidence: Runner{}.newEvidence()}
	s.evidence.hideAll(
		map[string][]byte{
			"AWS_REGION": []byte("eu-west-1\n"),
			"accountID":  []byte("123456789012"),
			"key":        []byte("s3cr3t-key"),
		},
	)
	outputsOf := func(value string) (map[string]string, error) {
		return s.outputsOf([]Ending{{Result: podrunner.Result{TerminationMessage: `{"outputs": {"a": "` + value + `"}}`}}})
	}

	g.Expect(outputsOf("arn:aws:rds:eu-west-1:123456789012:db:prod")).To(HaveKey("a"))
	g.Expect(outputsOf("https://a.example/s3cr3t-key")).
		Error().
		To(MatchError(ContainSubstring("holds the value of a Secret")))
}

func TestWhatAPodReportsIsMaskedOrWithheld(t *testing.T) {
	g, s := NewWithT(t), &Session{evidence: Runner{}.newEvidence()}
	s.evidence.Hide([]byte(`pa"ss&word`))
	ending := Ending{Result: podrunner.Result{Outcome: podrunner.Failed, Message: "exited 1",
		TerminationMessage: `{"message": "bad pa\"ss\u0026word", "leftovers": [{"kind": "Key", "id": "pa\"ss&word"}]}`}}

	g.Expect(s.describe(ending)).
		To(And(HaveField("Message", "exited 1: bad [masked]"), HaveField("Details.Leftovers", ConsistOf(HaveField("ID", "[masked]")))))

	s.evidence.secrets[client.ObjectKey{Name: "unreadable"}] = &secret{}
	g.Expect(s.describe(ending)).
		To(And(HaveField("Message", "exited 1"), HaveField("Details", Equal(&v1alpha1.Details{Leftovers: []v1alpha1.Thing{withheld}}))))
}

func TestAKnownLeftoverIsResolvedThoughASecretIsInItsName(t *testing.T) {
	s, known := &Session{evidence: Runner{}.newEvidence()}, v1alpha1.Thing{Kind: "Volume", ID: "/accounts/12345678/disk"}
	s.evidence.Hide([]byte("12345678"))
	s.Teardown = &v1alpha1.Teardown{
		Status: v1alpha1.TeardownStatus{Steps: []v1alpha1.StepStatus{{Leftovers: []v1alpha1.Thing{known}}}},
	}

	resolved := s.resolved([]v1alpha1.Thing{known, {Kind: "Volume", ID: "/accounts/12345678/other"}})

	NewWithT(t).Expect(resolved).To(HaveExactElements(known, HaveField("ID", "/accounts/[masked]/other")))
}

func TestResolvingManyDoesNotResolveThoseThatAreNotListed(t *testing.T) {
	var resources []v1alpha1.Thing
	for i := range 200 {
		resources = append(resources, v1alpha1.Thing{Kind: "Disk", ID: strconv.Itoa(i)})
	}
	details := &v1alpha1.Details{Leftovers: resources, Resolved: resources[:51]}

	capResources(details)

	NewWithT(t).Expect(details.Leftovers).To(ContainElement(Not(BeElementOf(details.Resolved))))
}

func TestVerifyDecides(t *testing.T) {
	result := func(outcome v1alpha1.Outcome, reason string, left ...v1alpha1.Thing) v1alpha1.Result {
		return v1alpha1.Result{Outcome: outcome, Reason: reason, Details: &v1alpha1.Details{Leftovers: left}}
	}
	disk := v1alpha1.Thing{Kind: "Disk", ID: "1"}
	for _, test := range []struct{ claim, proof, want v1alpha1.Result }{
		{result("Succeeded", "Completed", disk), result("Succeeded", "Completed"), result("Succeeded", "Verified")},
		{result("Failed", "OOMKilled"), result("Succeeded", "Completed"), result("Succeeded", "AlreadyClean")},
		{result("Succeeded", "Completed", disk), result("Failed", "ContainerFailed"), result("Failed", "VerifyFailed", disk)},
		{result("Succeeded", "Completed"), result("Lost", "PodLost"), result("Lost", "PodLost")},
		{result("Failed", "OOMKilled"), result("Failed", "ContainerFailed", disk), result("Failed", "OOMKilled", disk)},
	} {
		got := verified(test.claim, test.proof)
		got.Message = ""
		NewWithT(t).Expect(got).To(Equal(test.want))
	}
}

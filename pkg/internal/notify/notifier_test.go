package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
)

type delivery struct{ ID, Type, Body string }

// fixture is a receiver, and its notifier. Time passes only when the test says so.
type fixture struct {
	*WithT
	t        *testing.T
	client   client.Client
	notifier *Notifier
	now      time.Time

	mu       sync.Mutex
	status   func(body string) int
	received []delivery
}

func newFixture(t *testing.T, format Format) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, now: time.Now(), status: func(string) int { return http.StatusOK }}
	server, scheme := httptest.NewServer(f), runtime.NewScheme()
	t.Cleanup(server.Close)
	f.Expect(errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	f.client = fake.NewClientBuilder().WithScheme(scheme).WithObjects(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "hook"},
		Data:       map[string][]byte{"url": []byte("\ufeff" + server.URL + "/s3cr3t\r\n")},
	}).Build()
	receiver, err := ParseReceiver(`{"name": "r", "secret": "hook", "format": "` + string(format) + `"}`)
	f.Expect(err).NotTo(HaveOccurred())
	f.notifier = &Notifier{Receiver: receiver}
	f.restart()
	return f
}

func (f *fixture) restart() {
	f.notifier = &Notifier{
		Receiver: f.notifier.Receiver, Client: f.client, Namespace: "work", StartedAt: f.now,
		Metrics: metrics.New(f.client).Receiver("r"),
	}
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.received = append(f.received, delivery{request.Header.Get("Ce-Id"), request.Header.Get("Ce-Type"), string(body)})
	status := f.status(string(body))
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "600")
	}
	w.WriteHeader(status)
}

func (f *fixture) answer(status func(body string) int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status = status
}

// after gives what a round sends.
func (f *fixture) after(passed time.Duration) (received []delivery) {
	f.now = f.now.Add(passed)
	if err := f.notifier.round(f.t.Context(), f.now); err != nil {
		f.Expect(err.Error()).NotTo(ContainSubstring("s3cr3t"))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	received, f.received = f.received, nil
	return received
}

func (f *fixture) add(name string, status v1alpha1.TeardownStatus) {
	f.Expect(f.client.Create(f.t.Context(), &v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)},
		Spec:       v1alpha1.TeardownSpec{Cluster: v1alpha1.Cluster{Namespace: "team", Name: name}}, Status: status,
	})).To(Succeed())
}

func blockedBy(why string) v1alpha1.TeardownStatus {
	return v1alpha1.TeardownStatus{
		Phase: v1alpha1.PhaseBlocked, Message: "it failed", Blocker: &v1alpha1.Blocker{Policy: "p", Step: "a", Reason: why},
		Conditions: []metav1.Condition{{Type: v1alpha1.ConditionBlocked, Status: metav1.ConditionTrue}},
		Steps:      []v1alpha1.StepStatus{{Policy: "p", Name: "a", AwaitsApproval: why == "AwaitingApproval"}},
	}
}

func ended(phase v1alpha1.Phase, at time.Time) v1alpha1.TeardownStatus {
	return v1alpha1.TeardownStatus{Phase: phase, FinishedAt: &metav1.Time{Time: at}}
}

func TestEachEventIsSentOnceAcrossRestarts(t *testing.T) {
	f := newFixture(t, CloudEvents)
	f.add("before-the-receiver", ended(v1alpha1.PhaseIncomplete, f.now.Add(-time.Hour)))
	f.Expect(f.after(0)).To(BeEmpty())
	f.add("a", blockedBy("InputMissing"))
	f.add("b", blockedBy("AwaitingApproval"))
	f.add(
		"c",
		v1alpha1.TeardownStatus{
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse}},
		},
	)
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned, v1alpha1.PhaseSucceeded} {
		f.add(strings.ToLower(string(phase)), ended(phase, f.now))
	}
	f.now = f.now.Add(time.Hour)
	f.restart()

	of := func(event, body string) OmegaMatcher {
		return And(HaveField("Type", typePrefix+event), HaveField("Body", ContainSubstring(body)))
	}
	f.Expect(f.after(0)).To(ConsistOf(of("blocked", `"reason":"InputMissing"`), of("waitingforapproval", `"step":"a"`),
		of("notready", `"teardown":"c"`), of("incomplete", `"kind":"Teardown"`), of("abandoned", `"phase":"Abandoned"`)))

	f.Expect(f.after(time.Hour)).To(BeEmpty())
	f.restart()
	f.Expect(f.after(time.Hour)).To(BeEmpty())
}

func TestADeadReceiverShowsInTheMetricsAndGetsTheSameIDLater(t *testing.T) {
	f := newFixture(t, CloudEvents)
	f.answer(func(string) int { return http.StatusServiceUnavailable })
	f.add("a", blockedBy("InputMissing"))
	f.add("b", blockedBy("InputMissing"))

	failed := f.after(0)

	f.Expect(failed).To(HaveLen(1))
	f.Expect(f.after(time.Second)).To(BeEmpty(), "it backs off")
	f.Expect(testutil.ToFloat64(f.notifier.Metrics.Pending)).To(Equal(2.0))
	f.answer(func(string) int { return http.StatusAccepted })
	f.restart()
	f.Expect(f.after(0)).To(HaveExactElements(failed[0], HaveField("ID", Not(Equal(failed[0].ID)))))
	f.Expect(testutil.ToFloat64(f.notifier.Metrics.Pending)).To(BeZero())
}

func TestARefusedEventHoldsUpNoOther(t *testing.T) {
	f := newFixture(t, CloudEvents)
	f.answer(func(body string) int {
		return map[bool]int{true: http.StatusRequestEntityTooLarge, false: http.StatusOK}[strings.Contains(body, "large")]
	})
	f.add("large", blockedBy("InputMissing"))
	f.add("small", blockedBy("InputMissing"))

	f.Expect(f.after(0)).To(HaveLen(2))
	f.Expect(f.after(time.Minute)).To(BeEmpty())
	f.Expect(f.after(refusedDelay)).To(ConsistOf(HaveField("Body", ContainSubstring("large"))))
}

func TestAHundredClustersWithOneCauseAreOneChatMessage(t *testing.T) {
	f := newFixture(t, Slack)
	for i := range 100 {
		f.add(fmt.Sprint("c", i), blockedBy("InputMissing"))
		if i%10 == 9 {
			f.Expect(f.after(20 * time.Second)).To(BeEmpty())
		}
	}
	f.add("other", blockedBy("Forbidden"))
	f.Expect(f.after(0)).To(BeEmpty())

	f.Expect(f.after(defaultGroupWait)).To(HaveExactElements(
		HaveField(
			"Body",
			ContainSubstring("Teardown blocked: 100 clusters (team/c0, team/c1, team/c2 and 97 more): p/a InputMissing"),
		),
		HaveField("Body", ContainSubstring(`cluster team/other: p/a Forbidden\nit failed\nkubectl teardown status other`)),
	))
	f.Expect(f.after(time.Hour)).To(BeEmpty())
}

func TestEachFormatNamesTheSeed(t *testing.T) {
	for format, want := range map[Format]string{Slack: "cluster team/a on seed eu-1: ", CloudEvents: `"seed":"eu-1"`} {
		f := newFixture(t, format)
		f.notifier.Seed = "eu-1"
		f.add("a", blockedBy("Forbidden"))

		f.Expect(append(f.after(0), f.after(time.Minute)...)).To(ConsistOf(HaveField("Body", ContainSubstring(want))))
	}
}

func TestATenantsTextMentionsNobodyAndLinksNowhere(t *testing.T) {
	f, status := newFixture(t, Slack), blockedBy("ContainerFailed")
	status.Message = "<!channel> <@U1> @here #general <https://a.example|click> [b](https://b.example) www.c.example d。example " +
		"10.0.0.1 mailto:x &lt;\n*kubectl* `rm`\x1b"
	f.add("evil.example", status)
	f.after(0)

	var message slackMessage
	f.Expect(json.Unmarshal([]byte(f.after(time.Minute)[0].Body), &message)).To(Succeed())

	lines := strings.Split(message.Text, "\n")
	f.Expect(lines).To(HaveLen(3))
	f.Expect(lines[:2]).NotTo(ContainElement(MatchRegexp("[<>@#*`\\[\\]\x1b]|[.:。]\\S")))
	f.Expect(lines[1]).To(And(ContainSubstring("&lt;!channel&gt;"), ContainSubstring("&amp;lt;")))
}

func TestAMistakeInAReceiverIsNamed(t *testing.T) {
	NewWithT(t).Expect(ParseReceiver(`{"name": "A", "format": "slack", "events": ["Stuck"]}`)).Error().To(MatchError(And(
		ContainSubstring(
			"name: ",
		),
		ContainSubstring("secret: "),
		ContainSubstring(`format: "slack"`),
		ContainSubstring(`events: "Stuck"`),
	)))
}

func TestABusyReceiverGetsThePauseThatItAsksFor(t *testing.T) {
	f := newFixture(t, CloudEvents)
	f.answer(func(string) int { return http.StatusTooManyRequests })
	f.add("a", blockedBy("InputMissing"))

	f.Expect(f.after(0)).To(HaveLen(1))
	f.Expect(f.after(9 * time.Minute)).To(BeEmpty())
	f.Expect(f.after(time.Minute)).To(HaveLen(1))
}

func TestAReceiverThatIsGoneGetsNothingUntilItHasAnotherURL(t *testing.T) {
	f, secret := newFixture(t, CloudEvents), &corev1.Secret{}
	f.answer(func(string) int { return http.StatusGone })
	f.add("a", blockedBy("InputMissing"))

	f.Expect(f.after(0)).To(HaveLen(1))
	f.Expect(f.after(24 * time.Hour)).To(BeEmpty())

	f.Expect(f.client.Get(t.Context(), client.ObjectKey{Namespace: "work", Name: "hook"}, secret)).To(Succeed())
	secret.Data["url"] = []byte(strings.TrimSpace(string(secret.Data["url"])) + "/new")
	f.Expect(f.client.Update(t.Context(), secret)).To(Succeed())
	f.Expect(f.after(time.Minute)).To(HaveLen(1))
}

func TestAReceiptThatIsTooLargeArrivesAsASummary(t *testing.T) {
	f := newFixture(t, CloudEvents)
	f.answer(func(body string) int {
		return map[bool]int{true: http.StatusRequestEntityTooLarge, false: http.StatusOK}[len(body) >= 64<<10]
	})
	status := ended(v1alpha1.PhaseIncomplete, f.now.Add(time.Second))
	for i := range 300 {
		status.Steps = append(status.Steps, v1alpha1.StepStatus{
			Name: fmt.Sprint("s", i), Phase: v1alpha1.StepSucceeded, Message: strings.Repeat("<", 1400),
		})
	}
	status.Steps[299].Phase = v1alpha1.StepSkipped
	f.add("a", status)

	sent := f.after(0)

	f.Expect(sent).
		To(HaveExactElements(
			HaveField("Body", WithTransform(func(body string) int { return len(body) }, BeNumerically(">", 400<<10))),
			And(
				HaveField("ID", sent[0].ID),
				HaveField("Body", And(ContainSubstring(`"phase":"Incomplete"`), ContainSubstring(`"s299"`))),
			),
		))
	f.Expect(f.after(time.Hour)).To(BeEmpty(), "the summary was taken")
}

func TestApprovalsThatWaitSideBySideAreEachAnnounced(t *testing.T) {
	f, status := newFixture(t, CloudEvents), blockedBy("AwaitingApproval")
	status.Steps = []v1alpha1.StepStatus{
		{Name: "legal", Approval: true, AwaitsApproval: true}, {Name: "owner", Approval: true, AwaitsApproval: true},
		{Name: "limited", AwaitsApproval: true}, {Name: "limited-too", AwaitsApproval: true},
	}
	f.add("a", status)

	f.Expect(f.after(0)).
		To(ConsistOf(HaveField("Body", ContainSubstring(`"legal"`)), HaveField("Body", ContainSubstring(`"owner"`)),
			HaveField("Body", ContainSubstring(`"limited"`))))
}

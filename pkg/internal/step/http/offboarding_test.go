package http

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func (f *fixture) retryByHand() {
	f.teardown.Spec.Overrides = append(f.teardown.Spec.Overrides, v1alpha1.Override{Action: v1alpha1.ActionRetry})
	f.teardown.Status.Overrides = append(f.teardown.Status.Overrides, v1alpha1.OverrideStatus{SeenAt: metav1.NowMicro()})
}

func TestOnlyAnOperatorsRetryAfterARefusalGetsANewKey(t *testing.T) {
	for name, test := range map[string]struct {
		requests, statuses string
		isNew              bool
	}{
		"the request was refused":          {"422", "Busy", true},
		"its work failed":                  {"202", "Broken", true},
		"no rights, after it was accepted": {"202 403", "403", false},
		"only the status is refused":       {"202", "403", false},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t, postRetire+untilDone, replies{"POST": test.requests, "GET": test.statuses})
			f.attempt(time.Now())
			f.attempt(time.Now())
			f.retryByHand()
			f.attempt(time.Now())
			f.attempt(time.Now())

			g.Expect(f.keys).To(HaveExactElements(MatchRegexp(`^"[\w-]+"$`), f.keys[0], MatchRegexp(`^"[\w-]+"$`), f.keys[2]))
			g.Expect(f.keys[2] != f.keys[0]).To(Equal(test.isNew))
		})
	}
}

func TestARetryGetsANewKeyThoughTheOldOneIsRefusedOnceMore(t *testing.T) {
	f := newFixture(t, postRetire+untilDone, replies{"POST": "422", "GET": "Busy"})
	f.attempt(time.Now())
	askedAt := metav1.NowMicro()
	f.attempt(time.Now())
	f.retryByHand()
	f.teardown.Status.Overrides[0].SeenAt = askedAt

	f.attempt(time.Now())

	NewWithT(t).Expect(f.keys).To(HaveExactElements(f.keys[0], f.keys[0], Not(Equal(f.keys[0]))))
}

func TestALocationIsFollowedOnTheSameHostOnly(t *testing.T) {
	const withStates = "status: {statePath: .state, done: [Gone], pending: [Busy], failed: [Broken]}"
	for name, test := range map[string]struct{ status, requests, statuses, want string }{
		"until it stops answering 202": {"", "202>/jobs/1", "202 202 200", "Done"},
		"until a state says done":      {withStates, "202>jobs/1?a=b", "Busy Gone", "Done"},
		"a failed state":               {withStates, "202>/jobs/1", "Broken", "RemoteFailed, RemoteFailed"},
		"a repeat that conflicts":      {withStates, "202>/jobs/1 409", "Broken Gone", "RemoteFailed, Done"},
		"done at once":                 {withStates, "204", "", "Done"},
		"no Location":                  {"", "202>", "", "UnknownState, UnknownState"},
		"a job that has vanished":      {"", "202", "", "RequestRejected, RequestRejected"},
		"another host":                 {"", "202>http://localhost:1/jobs", "", "AccessRefused, AccessRefused"},
		"another host, without scheme": {"", "202>//localhost:1/jobs", "", "AccessRefused, AccessRefused"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(
				t,
				postRetire+"followLocation: true, "+test.status,
				replies{"POST": test.requests, "GET": test.statuses},
			)
			NewWithT(t).Expect(f.reasons()).To(Equal(test.want))
		})
	}
}

func TestAnOutputIsExactlyOneValueOfTheLastAnswer(t *testing.T) {
	for body, want := range map[string]OmegaMatcher{
		`{"items":[{"id":"a/b"}]}`:                    HaveField("Outputs", HaveKeyWithValue("id", "a/b")),
		`{"items":[{"id":9007199254740993}]}`:         HaveField("Outputs", HaveKeyWithValue("id", "9007199254740993")),
		`{"items":[{"id":123456789012345678901234}]}`: HaveField("Reason", "OutputInvalid"),
		`{"items":[{"id":1},{"id":2}]}`:               HaveField("Message", ContainSubstring("has 2 matches")),
		`{"items":[{"id":{}}]}`:                       HaveField("Reason", "OutputInvalid"),
		`{"items":[{"id":null}]}`:                     And(HaveField("Reason", "Done"), HaveField("Outputs", BeEmpty())),
		`{"items":[]}`:                                HaveField("Message", HaveSuffix("the answer has nothing at .items[*].id")),
	} {
		f := newFixture(t, "request: {method: GET, url: URL}, outputs: {id: '.items[*].id'}", replies{"GET": body})
		NewWithT(t).Expect(f.attempt(time.Now())).To(want, body)
	}
}

func TestOnlyAnAnswerOfTheExpectedFormSaysThatThereIsNoEntry(t *testing.T) {
	for _, test := range []struct{ path, body, want string }{
		{".items[0].id", `{"items":[]}`, "Done"},
		{".items[0].id", `{"items":null}`, "Done"},
		{`{.items[?(@.name=="a.b")].id}`, `{"items":[{"name":"c","id":1}]}`, "Done"},
		{"$.data.id", `{"data":null}`, "Done"},
		{"[0].id", `[]`, "Done"},
		{".items[0].id", "204", "Done"},
		{".items[0].id", `<html>Sign-in</html>`, "OutputInvalid"},
		{".items[0].id", "200", "OutputInvalid"},
		{".items[0].id", `{"error":"sign-in"}`, "OutputInvalid"},
		{".items[0].id", `{"items":[{"uid":1}]}`, "OutputInvalid"},
		{".items[0].id", `{"items":{}}`, "OutputInvalid"},
		{".items[0].id", `[]`, "OutputInvalid"},
	} {
		f := newFixture(t, "request: {method: GET, url: URL}, outputs: {id: '"+test.path+"'}", replies{"GET": test.body})
		NewWithT(t).Expect(f.attempt(time.Now())).
			To(And(HaveField("Reason", test.want), HaveField("Outputs", BeEmpty())), "%v", test)
	}
}

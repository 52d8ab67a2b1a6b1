package http

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// Parts of a step. URL stands for the server's.
const (
	deleteTarget = "request: {method: DELETE, url: URL/thing}, "
	postRetire   = "request: {url: URL/retire}, "
	onTimeout    = "onTimeout: {method: PUT, url: URL/force}, "
	untilGone    = "notFoundMeansDone: true, status: {url: URL/thing}"
	untilDone    = "status: {url: URL/thing, statePath: .state, done: [Gone], pending: [Busy], failed: [Broken]}"
)

// replies are by method, and separated by spaces. The last one is repeated. Each is a code, a state,
// a code and its Location as CODE>LOCATION, a body in JSON or HTML, "drop" to close the connection, or "hang" to never answer.
type replies map[string]string

// fixture is a server, and the journal of a step that talks to it.
type fixture struct {
	step.Journal

	t          *testing.T
	server     *httptest.Server
	definition v1alpha1.Step
	attempts   int32
	teardown   v1alpha1.Teardown
	// archive is made before any deadline counts, because the first fake client takes seconds.
	archive step.Archive

	mu      sync.Mutex
	replies replies
	methods []string
	keys    []string
	record  v1alpha1.Record
}

func newFixture(t *testing.T, fields string, replies replies) *fixture {
	f := &fixture{t: t, replies: replies, archive: step.Archive{Client: fake.NewFakeClient(), Namespace: "work"}}
	f.server = httptest.NewServer(f)
	t.Cleanup(f.server.Close)
	f.define(fields)
	return f
}

func (f *fixture) define(fields string) {
	source := "{name: a, timeout: 2s, http: {intervals: {pending: 20ms, temporary: 20ms}, " + fields + "}}"
	f.definition = v1alpha1.Step{}
	NewWithT(f.t).Expect(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(source, "URL", f.server.URL)), &f.definition)).
		To(Succeed())
}

func (f *fixture) nextReply(method, key string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if key != "" {
		f.keys = append(f.keys, key)
	}
	f.methods = append(f.methods, method)
	reply, rest, more := strings.Cut(f.replies[method], " ")
	if more {
		f.replies[method] = rest
	}
	return reply
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/elsewhere" {
		http.NotFound(w, request)
		return
	}
	reply, code := f.nextReply(request.Method, request.Header.Get("Idempotency-Key")), 0
	reply, location, hasLocation := strings.Cut(reply, ">")
	if !hasLocation {
		location = "/elsewhere"
	}
	_, err := fmt.Sscan(reply, &code)
	switch {
	case reply == "drop":
		panic(http.ErrAbortHandler)
	case reply == "hang":
		<-request.Context().Done()
	case code == http.StatusTooManyRequests:
		// Without a pause, the deadline might cut off a request, which then may have been accepted.
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(code)
	case err == nil:
		w.Header().Set("Location", location)
		w.WriteHeader(code)
	case strings.IndexAny(reply, "{[<") == 0:
		_, _ = io.WriteString(w, reply)
	default:
		_, _ = io.WriteString(w, `{"state":"`+reply+`"}`)
	}
}

func (f *fixture) received() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.methods
}

func (f *fixture) Note(record v1alpha1.Record) { f.record = record }

func (f *fixture) Save(_ context.Context, record v1alpha1.Record) error {
	f.record = record
	return nil
}

func (*fixture) Progress(string) {}

func (*fixture) Stop() <-chan struct{} { return nil }

func (f *fixture) run(attempt step.Attempt) v1alpha1.Result {
	runner, err := Kind.NewRunner(f.t.Context(), step.Environment{Archive: f.archive})
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred())
	result, err := runner.Run(f.t.Context(), attempt)
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred())
	return result
}

// attempt goes on from the record of the one before.
func (f *fixture) attempt(startedAt time.Time) v1alpha1.Result {
	f.attempts++
	return f.run(step.Attempt{
		Scope:      step.Scope{Teardown: &f.teardown, Step: plan.StepID{Policy: "p", Name: "a"}, Number: f.attempts},
		Definition: f.definition, Record: f.record, Journal: f,
		Saved: v1alpha1.Attempt{StartedAt: metav1.NewMicroTime(startedAt)},
	})
}

// reasons makes attempts until one succeeds, but at most two.
func (f *fixture) reasons() string {
	first := f.attempt(time.Now())
	if first.Outcome == v1alpha1.OutcomeSucceeded {
		return first.Reason
	}
	return first.Reason + ", " + f.attempt(time.Now()).Reason
}

func TestTheStatusDecidesWhenARepeatedRequestIsUnderWayOrGone(t *testing.T) {
	for _, code := range []string{"303", "404", "405", "409", "410", "412", "423"} {
		for name, test := range map[string]struct{ requests, statuses, want string }{
			"after an accepted one":   {"202 " + code, "Broken Busy Gone", "RemoteFailed, Done"},
			"after a lost answer":     {"drop " + code, "Busy Gone", "Done"},
			"the code is not enough":  {"202 " + code, "Broken", "RemoteFailed, RemoteFailed"},
			"somebody else was first": {code, "Gone", "Done"},
		} {
			t.Run(code+" "+name, func(t *testing.T) {
				f := newFixture(t, deleteTarget+untilDone, replies{"DELETE": test.requests, "GET": test.statuses})
				NewWithT(t).Expect(f.reasons()).To(Equal(test.want))
			})
		}
	}
}

func TestWhatOtherCodesLeadTo(t *testing.T) {
	const rejected = "RequestRejected, RequestRejected"
	for name, test := range map[string]struct{ status, requests, statuses, want string }{
		"a request that came too slowly or early": {untilDone, "408 425 202", "Gone", "Done"},
		"a status that is not ready":              {untilDone, "202", "202 408 409 423 425 Gone", "Done"},
		"410 where not found means done":          {untilGone, "202", "200 410", "Done"},
		"410 where it does not":                   {untilDone, "202", "410", rejected},
		"a first request to a wrong URL":          {untilDone, "404", "Busy", rejected},
		"a conflict that the status cannot tell":  {untilDone, "409 409 202", "Active Active Gone", "Done"},
		"a request alone":                         {"", "408 409 503 204", "", "Done"},
		"a request alone that is refused":         {"", "400", "", rejected},
		"a request alone for an unseen thing":     {"notFoundMeansDone: true", "404", "", "NeverSeen"},
		"a refusal beside an unseen thing":        {untilGone, "405", "404", rejected},
		"a missing precondition":                  {untilDone, "428", "Gone", rejected},
		"a repeated request that is forbidden":    {untilDone, "202 403", "Broken Gone", "RemoteFailed, RequestRejected"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, deleteTarget+test.status, replies{"DELETE": test.requests, "GET": test.statuses})
			NewWithT(t).Expect(f.reasons()).To(Equal(test.want))
		})
	}
}

func TestAFirstRequestThatConflictsIsSentAgainWhileTheStatusIsPending(t *testing.T) {
	g, f := NewWithT(t), newFixture(t, deleteTarget+untilDone, replies{"DELETE": "409 202", "GET": "Busy Gone"})

	g.Expect(f.attempt(time.Now()).Reason).To(Equal("Done"))
	g.Expect(f.received()).To(HaveExactElements("DELETE", "GET", "DELETE", "GET"))
}

func TestAThingThatWasOnlyEverNotFoundIsNeverSeen(t *testing.T) {
	for name, test := range map[string]struct {
		request string
		replies replies
		want    string
	}{
		"all is 404":                   {deleteTarget, replies{"DELETE": "404", "GET": "404"}, "NeverSeen"},
		"all is 410":                   {deleteTarget, replies{"DELETE": "410", "GET": "410"}, "NeverSeen"},
		"there is no request":          {"", replies{"GET": "503 404"}, "NeverSeen"},
		"only the status URL is wrong": {postRetire, replies{"POST": "202", "GET": "404"}, "NeverSeen"},
		"the status saw it":            {postRetire, replies{"POST": "202", "GET": "200 404"}, "Done"},
		"its own URL took the request": {deleteTarget, replies{"DELETE": "202", "GET": "404"}, "Done"},
		"the request did all the work": {postRetire, replies{"POST": "204", "GET": "404"}, "Done"},
		"an earlier attempt saw it":    {"", replies{"GET": "200 403 404"}, "RequestRejected, Done"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(newFixture(t, test.request+untilGone, test.replies).reasons()).To(Equal(test.want))
		})
	}
	NewWithT(t).Expect(newFixture(t, untilGone, replies{"GET": "404"}).attempt(time.Now())).To(And(
		HaveField("Outcome", v1alpha1.OutcomeSucceeded),
		HaveField("Message", MatchRegexp("/thing: 404 Not Found.*never seen to exist.*check the URL"))))
}

func TestARehearsalReadsTheStatusAndSendsNothingElse(t *testing.T) {
	for _, test := range []struct {
		status, reply string
		outcome       v1alpha1.Outcome
		message       string
	}{
		{untilGone, "200", v1alpha1.OutcomeSucceeded, "would send DELETE"},
		{untilDone, "Busy", v1alpha1.OutcomeSucceeded, `the state is "Busy"`},
		{untilGone, "404", v1alpha1.OutcomeFailed, "already reads as done"},
		{untilDone, "Gone", v1alpha1.OutcomeFailed, "already reads as done"},
		{untilDone, "401", v1alpha1.OutcomeFailed, "401 Unauthorized"},
		{untilDone, "Active", v1alpha1.OutcomeSucceeded, "in none of the policy's lists"},
		{untilDone, "503", v1alpha1.OutcomeFailed, "503 Service Unavailable"},
	} {
		t.Run(test.reply, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t, deleteTarget+onTimeout+test.status, replies{"GET": test.reply})

			result := f.run(
				step.Rehearsal(&v1alpha1.Teardown{}, plan.Step{Definition: f.definition}, step.ForPreflight, func(string) {}))

			g.Expect(result).To(And(HaveField("Outcome", test.outcome), HaveField("Message", ContainSubstring(test.message))))
			g.Expect(f.received()).To(HaveExactElements("GET"))
		})
	}
}

func TestOnTimeoutFollowsOnlyARequestThatMayHaveBeenAccepted(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	unreachable := "request: {url: '" + closed.URL + "'}, "
	for name, test := range map[string]struct {
		earlier, request, reply string
		late, sent              bool
	}{
		"the deadline passed before the start": {request: deleteTarget, late: true},
		"the connection is refused":            {request: unreachable},
		"the server turns each request away":   {request: deleteTarget, reply: "429"},
		"the answer is lost":                   {request: deleteTarget, reply: "drop", sent: true},
		"the answer never comes":               {request: deleteTarget, reply: "hang", sent: true},
		"a gateway fails":                      {request: deleteTarget, reply: "504", sent: true},
		"an earlier attempt lost the answer":   {earlier: deleteTarget, request: unreachable, reply: "drop 403", sent: true},
		"the step has no request":              {sent: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			f := newFixture(t, test.earlier+untilDone, replies{"DELETE": test.reply, "GET": "Busy", "PUT": "200"})
			if test.earlier != "" {
				g.Expect(f.attempt(time.Now()).Reason).To(Equal(reason.RequestRejected))
			}
			f.define(test.request + onTimeout + untilDone)
			startedAt, want := time.Now(), "onTimeout was accepted"
			if test.late {
				startedAt = startedAt.Add(-time.Hour)
			}

			result := f.attempt(startedAt)

			if !test.sent {
				want = "onTimeout was not sent"
				g.Expect(f.received()).NotTo(ContainElement("PUT"))
				g.Expect(f.record.OnTimeout).To(BeNil(), "a later attempt may still need it")
			}
			g.Expect(result).
				To(And(HaveField("Outcome", v1alpha1.OutcomeTimedOut), HaveField("Message", ContainSubstring(want))))
		})
	}
}

func init() { step.Register(Kind) }

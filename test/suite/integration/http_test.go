package integration

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAnHTTPStepWaitsAsEachAnswerAsks(t *testing.T) {
	s := parallel(t)
	r := s.Remote(s.Name, "remote")
	r.Answers(http.MethodPost, Reply{Status: http.StatusServiceUnavailable}, Reply{Status: http.StatusAccepted})
	r.Answers(http.MethodGet, InState("Busy"), InState("Stalled"),
		Reply{Status: http.StatusTooManyRequests, Header: "Retry-After", Value: "4"},
		Reply{Status: http.StatusTemporaryRedirect, Header: "Location", Value: "/elsewhere"}, InState("Gone"))
	step := r.Step("", `request: {url: 'URL/retire/${params.p}?p=${params.p}', body: '{"p":"${params.p}"}'}`)
	s.PolicyNamed(
		s.Name,
		v1alpha1.TeardownPolicySpec{
			Parameters: []v1alpha1.Parameter{{Name: "p", Pattern: ".*", Default: new(`a/b?c="d"&e`)}},
			Steps:      []v1alpha1.Step{step},
		},
	)
	v := s.Cluster()

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Step("a").Attempts).To(ConsistOf(EndedAs(v1alpha1.OutcomeSucceeded, "Done")))
	posts, polls := r.Got(http.MethodPost), r.Got(http.MethodGet)
	s.Expect(posts).To(HaveLen(2))
	s.Expect(posts).To(HaveEach(And(HaveField("Key", And(Not(BeEmpty()), Equal(posts[0].Key))),
		HaveField("URI", "/retire/a%2Fb%3Fc%3D%22d%22%26e?p=a%2Fb%3Fc%3D%22d%22%26e"),
		HaveField("Body", MatchJSON(`{"p":"a/b?c=\"d\"&e"}`)))))
	s.Expect(posts[1].At).To(BeTemporally(">=", posts[0].At.Add(2*time.Second)))
	s.Expect(polls).To(HaveLen(5))
	for i, wait := range []time.Duration{time.Second, 3 * time.Second, 4 * time.Second} {
		s.Expect(polls[i+1].At).To(BeTemporally(">=", polls[i].At.Add(wait)))
	}
	s.Expect(v.Logs()).
		To(And(ContainAll("503 Service Unavailable", `the state is "Stalled": quota of [masked]`), Not(ContainSubstring(RemoteToken))))
}

func TestWhatBlocksAnHTTPStepAtOnceIsNamed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		reply           Reply
		reason, message string
	}{
		"a failed state":    {InState("Broken"), "RemoteFailed", `the state is "Broken": quota of [masked]`},
		"an unknown state":  {InState("gone"), "UnknownState", `the state is "gone", which is in none of the policy's lists`},
		"a 404":             {Reply{Status: http.StatusNotFound}, "RequestRejected", "404 Not Found"},
		"an endless answer": {Reply{Status: http.StatusOK, Body: `{"state":"Gone"}` + strings.Repeat(" ", 2<<20)}, "UnknownState", "larger than 1 MiB"},
		"another host":      {Reply{Status: http.StatusFound, Header: "Location", Value: "https://127.0.0.1:1/"}, "AccessRefused", "a redirect to another host"},
	} {
		t.Run(name, func(t *testing.T) {
			s := another(t)
			r := s.Remote(s.Name, "remote")
			r.Answers(http.MethodGet, test.reply)

			v := s.Deleted(r.Step("", ""))

			s.Expect(v.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeFailed, test.reason), HaveField("Result.Permanent", true)))
			v.AwaitPhase(v1alpha1.PhaseBlocked)
			s.Expect(v.Message()).To(ContainSubstring(test.message))
			s.Expect(string(Raw(v.Teardown()).Raw)).NotTo(ContainSubstring(RemoteToken))
		})
	}
}

func TestAnHTTPStepTakesANewTokenAnd404WhereThePolicySaysSo(t *testing.T) {
	s := parallel(t)
	r := s.Remote(s.Name, "remote")
	s.Patch(r.Credentials, `{"stringData":{"token":"expired"}}`)
	r.Answers(http.MethodGet, Reply{Status: http.StatusNotFound})
	v := s.Deleted(r.Step("", "notFoundMeansDone: true, request: {method: DELETE, url: URL/thing}"))
	v.AwaitMessage("DELETE", "/thing: 401 Unauthorized")

	s.Patch(r.Credentials, `{"stringData":{"token":"`+RemoteToken+`"}}`)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	deletes := r.Got(http.MethodDelete)
	s.Expect(deletes).To(HaveEach(HaveField("Key", deletes[0].Key)))
}

func TestOnTimeoutIsSentOnceAndTheStepIsBlockedEitherWay(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]struct {
		patience string
		replies  []Reply
		sent     OmegaMatcher
	}{
		"onTimeout was accepted":  {"2m", []Reply{{Status: http.StatusConflict}, {Status: http.StatusOK}}, HaveLen(2)},
		"onTimeout failed for 4s": {"4s", []Reply{{Status: http.StatusBadGateway}}, Or(HaveLen(2), HaveLen(3), HaveLen(4))},
	} {
		t.Run(want, func(t *testing.T) {
			s := parallel(t)
			r := s.Remote(s.Name, "remote")
			r.Answers(http.MethodGet, InState("Busy"))
			r.Answers(http.MethodPut, test.replies...)

			v := s.Deleted(
				r.Step("timeout: 3s, ", "onTimeout: {method: PUT, url: URL/give-up, every: 1s, for: "+test.patience+"}"),
			)

			timedOut := And(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"),
				HaveField("Result.Message", ContainAll(`"Busy"`, want)))
			s.Expect(v.Ended("a", 1)).To(timedOut)
			v.AwaitPhase(v1alpha1.PhaseBlocked)
			sent := r.Got(http.MethodPut)
			s.Expect(sent).To(test.sent)
			s.Expect(v.Ended("a", 2)).To(timedOut)
			s.Expect(r.Got(http.MethodPut)).To(Equal(sent))
		})
	}
}

func TestTheReceiptSaysThatAThingWasNeverSeen(t *testing.T) {
	s := parallel(t)
	r := s.Remote(s.Name, "remote")
	r.Answers(http.MethodGet, Reply{Status: http.StatusNotFound})
	s.Policy(r.Step("", "notFoundMeansDone: true"))
	v := s.Cluster()
	s.Expect(s.Refusal("", "teardown", "rehearse", s.Name)).To(Refused("1 step would fail"))

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Message()).To(ContainAll("never seen to exist", s.Name+"/a"))
}

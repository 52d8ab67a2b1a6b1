package e2e

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

const remoteToken = "s3cr3t-t0ken"

// remote is the other system of an HTTP step.
type remote struct {
	*scenario
	bridge *localcluster.Bridge
	secret *corev1.Secret

	mu      sync.Mutex
	calls   []call
	replies map[string][]reply
}

type call struct {
	Method, URI, Body, Key string
	At                     time.Time
}

type reply struct {
	status       int
	body         string
	header, says string
}

func inState(state string) reply {
	return reply{status: http.StatusOK, body: `{"state":"` + state + `","error":{"message":"quota of ` + remoteToken + `"}}`}
}

// remote accepts its token alone, and keeps that and its CA in a Secret.
func (s *scenario) remote(namespace, secret string) *remote {
	r := &remote{scenario: s, replies: map[string][]reply{}}
	dir := s.env.Node.Dir
	certificate, err := tls.LoadX509KeyPair(filepath.Join(dir, "server.crt"), filepath.Join(dir, "server.key"))
	s.Expect(err).NotTo(HaveOccurred())
	ca, err := os.ReadFile(filepath.Join(dir, "ca.crt"))
	s.Expect(err).NotTo(HaveOccurred())
	server := httptest.NewUnstartedServer(r)
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{certificate}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	s.t.Cleanup(server.Close)
	r.bridge = s.bridgeTo(server.URL)
	r.secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: secret}, Data: map[string][]byte{"token": []byte(remoteToken + "\r\n"), "ca.crt": ca}}
	s.create(r.secret)
	return r
}

// answers sets the replies to a method. The last one is repeated.
func (r *remote) answers(method string, replies ...reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replies[method] = replies
}

func (r *remote) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call{Method: request.Method, URI: request.RequestURI, Body: string(body), Key: request.Header.Get("Idempotency-Key"), At: time.Now()})
	replies := r.replies[request.Method]
	switch {
	case request.Header.Get("Authorization") != "Bearer "+remoteToken:
		replies = []reply{{status: http.StatusUnauthorized}}
	case len(replies) == 0:
		replies = []reply{{status: http.StatusAccepted}}
	case len(replies) > 1:
		r.replies[request.Method] = replies[1:]
	}
	if replies[0].header != "" {
		w.Header().Set(replies[0].header, replies[0].says)
	}
	w.WriteHeader(replies[0].status)
	_, _ = io.WriteString(w, replies[0].body)
}

func (r *remote) got(method string) []call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.calls), func(c call) bool { return c.Method != method })
}

// step has a status and a token. URL in the further fields stands for the remote's.
func (r *remote) step(stepFields, httpFields string) v1alpha1.Step {
	return r.builtIn(strings.ReplaceAll(stepFields+"http: {token: {secret: remote}, ca: {secret: remote}, intervals: {pending: 1s, retryable: 3s, temporary: 2s}, "+
		"status: {url: 'URL/status', statePath: .state, detailsPath: '{.error.message}', done: [Gone], pending: [Busy], retryable: [Stalled], failed: [Broken]}, "+httpFields+"}", "URL", r.bridge.URL()))
}

func TestAnHTTPStepWaitsAsEachAnswerAsks(t *testing.T) {
	s := parallel(t)
	r := s.remote(s.name, "remote")
	r.answers(http.MethodPost, reply{status: http.StatusServiceUnavailable}, reply{status: http.StatusAccepted})
	r.answers(http.MethodGet, inState("Busy"), inState("Stalled"), reply{status: http.StatusTooManyRequests, header: "Retry-After", says: "4"},
		reply{status: http.StatusTemporaryRedirect, header: "Location", says: "/elsewhere"}, inState("Gone"))
	step := r.step("", `request: {url: 'URL/retire/${params.p}?p=${params.p}', body: '{"p":"${params.p}"}'}`)
	s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{Parameters: []v1alpha1.Parameter{{Name: "p", Pattern: ".*", Default: new(`a/b?c="d"&e`)}}, Steps: []v1alpha1.Step{step}})
	v := s.cluster()

	s.delete(v.holder)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.step("a").Attempts).To(ConsistOf(endedAs(v1alpha1.OutcomeSucceeded, "Done")))
	posts, polls := r.got(http.MethodPost), r.got(http.MethodGet)
	s.Expect(posts).To(HaveLen(2))
	s.Expect(posts).To(HaveEach(And(HaveField("Key", And(Not(BeEmpty()), Equal(posts[0].Key))),
		HaveField("URI", "/retire/a%2Fb%3Fc%3D%22d%22%26e?p=a%2Fb%3Fc%3D%22d%22%26e"), HaveField("Body", MatchJSON(`{"p":"a/b?c=\"d\"&e"}`)))))
	s.Expect(posts[1].At).To(BeTemporally(">=", posts[0].At.Add(2*time.Second)))
	s.Expect(polls).To(HaveLen(5))
	for i, wait := range []time.Duration{time.Second, 3 * time.Second, 4 * time.Second} {
		s.Expect(polls[i+1].At).To(BeTemporally(">=", polls[i].At.Add(wait)))
	}
	s.Expect(v.logs()).To(And(containAll("503 Service Unavailable", `the state is "Stalled": quota of [masked]`), Not(ContainSubstring(remoteToken))))
}

func TestWhatBlocksAnHTTPStepAtOnceIsNamed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		reply           reply
		reason, message string
	}{
		"a failed state":    {inState("Broken"), "RemoteFailed", `the state is "Broken": quota of [masked]`},
		"an unknown state":  {inState("gone"), "UnknownState", `the state is "gone", which is in none of the policy's lists`},
		"a 404":             {reply{status: http.StatusNotFound}, "RequestRejected", "404 Not Found"},
		"an endless answer": {reply{status: http.StatusOK, body: `{"state":"Gone"}` + strings.Repeat(" ", 2<<20)}, "UnknownState", "larger than 1 MiB"},
		"another host":      {reply{status: http.StatusFound, header: "Location", says: "https://127.0.0.1:1/"}, "AccessRefused", "a redirect to another host"},
	} {
		t.Run(name, func(t *testing.T) {
			s := serial(t)
			r := s.remote(s.name, "remote")
			r.answers(http.MethodGet, test.reply)

			v := s.deleted(r.step("", ""))

			s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, test.reason), HaveField("Result.Permanent", true)))
			v.awaitPhase(v1alpha1.PhaseBlocked)
			s.Expect(v.message()).To(ContainSubstring(test.message))
			s.Expect(string(raw(v.teardown()).Raw)).NotTo(ContainSubstring(remoteToken))
		})
	}
}

func TestAnHTTPStepTakesANewTokenAnd404WhereThePolicySaysSo(t *testing.T) {
	s := parallel(t)
	r := s.remote(s.name, "remote")
	s.patch(r.secret, `{"stringData":{"token":"expired"}}`)
	r.answers(http.MethodGet, reply{status: http.StatusNotFound})
	v := s.deleted(r.step("", "notFoundMeansDone: true, request: {method: DELETE, url: URL/thing}"))
	v.awaitMessage("DELETE", "/thing: 401 Unauthorized")

	s.patch(r.secret, `{"stringData":{"token":"`+remoteToken+`"}}`)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	deletes := r.got(http.MethodDelete)
	s.Expect(deletes).To(HaveEach(HaveField("Key", deletes[0].Key)))
}

func TestOnTimeoutIsSentOnceAndTheStepIsBlockedEitherWay(t *testing.T) {
	t.Parallel()
	for want, replies := range map[string][]reply{
		"onTimeout was accepted":  {{status: http.StatusConflict}, {status: http.StatusOK}},
		"onTimeout failed for 4s": {{status: http.StatusBadGateway}},
	} {
		t.Run(want, func(t *testing.T) {
			s := parallel(t)
			r := s.remote(s.name, "remote")
			r.answers(http.MethodGet, inState("Busy"))
			r.answers(http.MethodPut, replies...)

			v := s.deleted(r.step("timeout: 3s, ", "onTimeout: {method: PUT, url: URL/give-up, every: 1s, for: 4s}"))

			timedOut := And(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), HaveField("Result.Message", containAll(`"Busy"`, want)))
			s.Expect(v.ended("a", 1)).To(timedOut)
			v.awaitPhase(v1alpha1.PhaseBlocked)
			sent := r.got(http.MethodPut)
			s.Expect(len(sent)).To(BeNumerically("~", 3, 1))
			s.Expect(v.ended("a", 2)).To(timedOut)
			s.Expect(r.got(http.MethodPut)).To(Equal(sent))
		})
	}
}

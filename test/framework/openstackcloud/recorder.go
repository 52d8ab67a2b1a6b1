package openstackcloud

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	pollInterval, settleTimeout = 100 * time.Millisecond, 2 * time.Minute
	// quietTime without a call shows that a client has no more to ask.
	quietTime = time.Second
)

// recorder passes one test's calls to the servers, and keeps the answers.
type recorder struct {
	t       testing.TB
	servers http.Handler

	// turn is held alone by a mutation until the servers have finished it. So every read sees a settled state.
	turn             sync.RWMutex
	started, pending atomic.Int32

	mutex        sync.Mutex
	observations []*observation
	applied      []*exchange
	// callers has the Caller of each token.
	callers map[string]string
}

// observation is an exchange as it happened.
type observation struct {
	exchange

	requestBody []byte
	mutates     bool
	applied     []*exchange
}

// recordedCloud writes the file when the test has passed.
func (c *Cloud) recordedCloud(t testing.TB, file string) *Cloud {
	r := &recorder{t: t, servers: c.backend, callers: map[string]string{c.admin.token: recordedAdmin}}
	view := &Cloud{
		dir: c.dir, backend: r, projectPrefix: newProjectPrefix(),
		externalNetwork: c.externalNetwork, network: c.network, subnet: c.subnet, roles: c.roles,
	}
	t.Cleanup(func() {
		if t.Failed() {
			return
		}
		if err := r.save(file, newRenamer(view)); err != nil {
			t.Errorf("recording %s: %v", file, err)
		}
	})
	return view.open(t, c.admin.token)
}

func (r *recorder) save(file string, names *renamer) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	content, err := encodeRecording(r.observations, names)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	answer := r.observe(incoming)
	r.delayRefusal(answer.Code)
	writeAnswer(w, incoming, answer.Code, answer.Header().Get(newTokenHeader), answer.Body.Bytes())
}

// delayRefusal waits for the client's other calls, which it may cancel after a refusal. In a replay those may come
// first, so they have to be recorded. A status that a client retries is not delayed, which would use up its deadline.
func (r *recorder) delayRefusal(status int) {
	retried := status == http.StatusUnauthorized || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
	if status < http.StatusBadRequest || status == http.StatusNotFound || retried {
		return
	}
	for {
		started, pending := r.started.Load(), r.pending.Load()
		time.Sleep(quietTime)
		if pending == 0 && r.started.Load() == started {
			return
		}
	}
}

func (r *recorder) observe(incoming *http.Request) *httptest.ResponseRecorder {
	r.pending.Add(1)
	r.started.Add(1)
	defer r.pending.Add(-1)
	asked, body := readRequest(incoming)
	lock := r.turn.RLocker()
	if asked.mayMutate() {
		lock = &r.turn
	}
	lock.Lock()
	defer lock.Unlock()

	answer := r.send(asked.Method, asked.URL, incoming.Header, bytes.NewReader(body))
	o := &observation{
		exchange:    exchange{request: asked, Status: answer.Code, Body: answer.Body.Bytes()},
		requestBody: body, mutates: asked.mayMutate() && answer.Code < http.StatusMultipleChoices,
	}
	if o.mutates && asked.service() != Keystone {
		r.awaitSettled(&o.exchange, incoming.Header)
	}
	r.keep(o, answer.Header().Get(newTokenHeader))
	return answer
}

// send outlasts a client that goes away, because the recording has to know what the call did.
func (r *recorder) send(method, url string, header http.Header, body io.Reader) *httptest.ResponseRecorder {
	outgoing := httptest.NewRequestWithContext(context.Background(), method, recordedOrigin+url, body)
	outgoing.Header = header
	answer := httptest.NewRecorder()
	r.servers.ServeHTTP(answer, outgoing)
	return answer
}

var transientStatus = regexp.MustCompile(`^PENDING_|ing$`)

func (r *recorder) awaitSettled(mutation *exchange, header http.Header) {
	item := mutation.subject()
	if made, _ := unwrap(mutation.Body); made.ID != "" && !itemPath.MatchString(item) { // an answer may have no item
		item += "/" + made.ID
	}
	for deadline := time.Now().Add(settleTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		answer := r.send(http.MethodGet, item, header, nil)
		found, _ := unwrap(answer.Body.Bytes()) // what has no status is settled
		if !transientStatus.MatchString(found.status()) || slices.Contains(found.Tags, StaysPending) {
			return
		}
	}
	r.t.Errorf("%s has not settled after %s", item, mutation.Method)
}

func (r *recorder) keep(o *observation, newToken string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if o.Caller != "" && r.callers[o.Caller] == "" {
		r.t.Errorf("%s %s has a token from no recorded login", o.Method, o.URL)
	}
	o.Caller, o.applied = r.callers[o.Caller], r.applied
	if newToken != "" {
		o.LoggedIn = callerOf(o.Body)
		r.callers[newToken] = o.LoggedIn
	}
	if o.mutates {
		r.applied = append(r.applied, &o.exchange)
	}
	r.observations = append(r.observations, o)
}

// callerOf is the same for all tokens that may do the same.
func callerOf(login []byte) string {
	var answer struct {
		Token struct {
			User, Project object
			Roles         []object
		}
	}
	_ = json.Unmarshal(login, &answer) // the client reports an answer that cannot be read
	var roles []string
	for _, role := range answer.Token.Roles {
		roles = append(roles, role.Name)
	}
	slices.Sort(roles)
	return fmt.Sprintf("%s@%s:%s", answer.Token.User.Name, answer.Token.Project.Name, strings.Join(roles, "+"))
}

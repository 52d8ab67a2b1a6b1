package openstackcloud

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
)

const recordAnew = "if that is intended, record anew with make test-openstack RECORD=true"

// replayer stands in for the servers. It fails the test if a call was not recorded in the present state.
type replayer struct {
	t         testing.TB
	recording []*exchange

	mutex   sync.Mutex
	applied []*exchange
}

func replayedCloud(t testing.TB, file string) *Cloud {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v; %s", err, recordAnew)
	}
	r := &replayer{t: t}
	for line := range bytes.Lines(content) {
		e := &exchange{}
		if err := json.Unmarshal(line, e); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		r.recording = append(r.recording, e)
	}
	t.Cleanup(r.expectAllMutations)
	c := &Cloud{
		backend: r, projectPrefix: recordedProjectPrefix,
		externalNetwork: recordedExternalNetwork, network: recordedNetwork, subnet: recordedSubnet,
	}
	return c.open(t, recordedAdmin)
}

func (r *replayer) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	asked, body := readRequest(incoming)
	asked.Digest = digestOf(body)
	e := r.answer(asked)
	if e == nil {
		// No client repeats a call with this status, or takes it for an absence.
		http.Error(w, "not recorded", http.StatusTeapot)
		return
	}
	writeAnswer(w, incoming, e.Status, e.LoggedIn, e.Body)
}

func (r *replayer) answer(asked request) *exchange {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, e := range r.recording {
		if e.request == asked && slices.Equal(e.After, e.stateAfter(r.applied)) {
			if e.Mutation != 0 {
				r.applied = append(r.applied, e)
			}
			return e
		}
	}
	state := (&exchange{request: asked, Scope: wholeService}).stateAfter(r.applied)
	r.t.Errorf("%v was not recorded after the mutations %v; %s", asked, state, recordAnew)
	return nil
}

func (r *replayer) expectAllMutations() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, e := range r.recording {
		if e.Mutation != 0 && !slices.Contains(r.applied, e) && !r.t.Failed() {
			r.t.Errorf("%v was recorded, but not sent; %s", e.request, recordAnew)
		}
	}
}

package gcpmakers

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
)

// Recording has the calls with which the makers have made a case's resources, and what their own deletion removes. The
// calls of the deletion are not kept, because the cloud controller makes them in parallel.
type Recording struct {
	Creation []RecordedCall `json:"creation"`
	Deleted  []string       `json:"deleted"`
}

// RecordedCall is a call that has changed the project.
type RecordedCall struct {
	// Request is "METHOD path?query".
	Request string          `json:"request"`
	Body    json.RawMessage `json:"body,omitempty"`
}

// Writes gives the calls that have changed the project so far.
func (s *Site) Writes() (calls []RecordedCall) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.writes {
		query := maps.Clone(call.Query)
		query.Del("alt")
		query.Del("prettyPrint")
		request := strings.TrimSuffix(call.Method+" "+call.Path+"?"+query.Encode(), "?")
		calls = append(calls, RecordedCall{
			Request: strings.ReplaceAll(request, s.ID, projectPlaceholder), Body: s.normalize(call.Body),
		})
	}
	return calls
}

// Replay repeats calls in this project.
func (s *Site) Replay(calls []RecordedCall) {
	token, fill := s.Token(), strings.NewReplacer(projectPlaceholder, s.ID).Replace
	for _, call := range calls {
		method, target, _ := strings.Cut(fill(call.Request), " ")
		body := strings.NewReader(fill(string(call.Body)))
		request, err := http.NewRequestWithContext(s.t.Context(), method, s.endpoint+target, body)
		s.must(err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		s.must(err)
		answer, err := io.ReadAll(response.Body)
		s.must(err)
		s.must(response.Body.Close())
		if response.StatusCode != http.StatusOK {
			s.t.Fatalf("the replay of %s has failed: %s", call.Request, answer)
		}
	}
}

package gcpmakers

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

const (
	projectPlaceholder = "{project}"
	recordPrefix       = "records/"
)

// State has the JSON of a project's resources by their path in the project, and that of the record sets by
// "records/name./TYPE". Two projects with the same resources have equal states.
type State map[string]string

// State reads the project without the product's code.
func (s *Site) State() State {
	state := State{}
	for _, id := range s.IDs() {
		state[s.key(id)] = string(s.normalize([]byte(s.Get(id))))
	}
	for _, record := range s.Records(DNSZone) {
		state[recordPrefix+record] = s.Record(DNSZone, record)
	}
	return state
}

func (s *Site) key(id string) string { return strings.TrimPrefix(id, "projects/"+s.ID+"/") }

func (s State) keys() []string { return slices.Sorted(maps.Keys(s)) }

// Without gives the keys that another state lacks.
func (s State) Without(other State) []string {
	return slices.DeleteFunc(s.keys(), func(key string) bool { return other[key] != "" })
}

// normalize takes out of JSON what differs between two runs: the project, the times, and the order of lists, which the
// makers fill from maps.
func (s *Site) normalize(content []byte) json.RawMessage {
	if len(content) == 0 {
		return nil
	}
	var value any
	s.must(json.Unmarshal([]byte(strings.ReplaceAll(string(content), s.ID, projectPlaceholder)), &value))
	s.normalizeValue(value)
	return s.encode(value)
}

func (s *Site) normalizeValue(value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, field := range []string{"creationTimestamp", "creationTime", "createTime"} {
			delete(value, field)
		}
		for _, item := range value {
			s.normalizeValue(item)
		}
	case []any:
		for _, item := range value {
			s.normalizeValue(item)
		}
		slices.SortFunc(value, func(a, b any) int { return slices.Compare(s.encode(a), s.encode(b)) })
	}
}

// withoutUse drops the fields that change when another resource is deleted.
func (s *Site) withoutUse(content string) string {
	var fields map[string]any
	s.must(json.Unmarshal([]byte(content), &fields))
	delete(fields, "users")
	delete(fields, "status")
	return string(s.encode(fields))
}

func (s *Site) encode(value any) []byte {
	content, err := json.Marshal(value)
	s.must(err)
	return content
}

func (s *Site) must(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

package workload

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// report is what a container says in its termination message.
type report struct {
	Message    string           `json:"message"`
	Leftovers  []v1alpha1.Thing `json:"leftovers"`
	Resolved   []v1alpha1.Thing `json:"resolved"`
	RetryAfter *delay           `json:"retryAfter"`
	Permanent  bool             `json:"permanent"`
	// Outputs are read apart, so that a mistake in them is named.
	Outputs json.RawMessage `json:"outputs"`
}

// outputs takes a number or a boolean as it is written.
func (r report) outputs() (map[string]string, error) {
	var written map[string]json.RawMessage
	if len(r.Outputs) > 0 && json.Unmarshal(r.Outputs, &written) != nil {
		return nil, errors.New("outputs has to be a JSON object")
	}
	outputs := map[string]string{}
	for key, raw := range written {
		value := string(raw)
		if raw[0] == '{' || raw[0] == '[' {
			return nil, errors.New("each output has to be a string, a number or a boolean")
		} else if value == "null" {
			continue
		}
		_ = json.Unmarshal(raw, &value) // only a string is decoded
		outputs[key] = value
	}
	return outputs, nil
}

// delay is a duration such as "90s", or a number of seconds.
type delay struct{ metav1.Duration }

func (d *delay) UnmarshalJSON(data []byte) error {
	var seconds float64
	if json.Unmarshal(data, &seconds) != nil {
		return d.Duration.UnmarshalJSON(data)
	}
	const year = 365 * 24 * 60 * 60 // only keeps the conversion from overflowing
	d.Duration.Duration = time.Duration(max(0, min(seconds, year)) * float64(time.Second))
	return nil
}

// unreadable stands for the leftovers of a report that has a mistake in it, so that they still count.
var unreadable = v1alpha1.Thing{Kind: "something", ID: "in a report that cannot be read"}

// shortestCut is below what the kubelet leaves of a message that it has cut.
const shortestCut = 512

var (
	startOfLeftovers = regexp.MustCompile(`"leftovers"\s*:\s*\[\s*\{`)
	endOfThings      = regexp.MustCompile(`(?s)"(kind|id)"\s*:.*\}\s*\].*\}$`)
)

// mayHaveLeftovers is for a message that is not JSON, perhaps because only its end is left.
func mayHaveLeftovers(message string) bool {
	return startOfLeftovers.MatchString(message) || len(message) >= shortestCut && endOfThings.MatchString(message)
}

// parseReport takes anything but a whole, well-formed report as plain text, so that no half of one is
// ever acted on.
func parseReport(message string) report {
	message = strings.TrimSpace(strings.TrimPrefix(message, "\ufeff"))
	plain := report{Message: message}
	if !json.Valid([]byte(message)) && mayHaveLeftovers(message) {
		plain.Leftovers = []v1alpha1.Thing{unreadable}
	}
	var keys map[string]json.RawMessage
	isKey := func(key string) bool { return keys[key] != nil }
	if json.Unmarshal([]byte(message), &keys) != nil ||
		!slices.ContainsFunc([]string{"message", "leftovers", "resolved", "retryAfter", "permanent", "outputs"}, isKey) {
		return plain
	}
	var parsed report
	isNameless := func(thing v1alpha1.Thing) bool { return thing.Kind == "" || thing.ID == "" }
	if json.Unmarshal([]byte(message), &parsed) == nil &&
		!slices.ContainsFunc(slices.Concat(parsed.Leftovers, parsed.Resolved), isNameless) {
		return parsed
	}
	var left []json.RawMessage
	if isKey("leftovers") && (json.Unmarshal(keys["leftovers"], &left) != nil || len(left) > 0) {
		plain.Leftovers = []v1alpha1.Thing{unreadable}
	}
	return plain
}

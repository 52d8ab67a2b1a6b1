package workload

import (
	"encoding/json"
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

// parseReport takes anything but a whole, well-formed report as plain text, so that no half of one is
// ever acted on.
func parseReport(message string) report {
	message = strings.TrimSpace(strings.TrimPrefix(message, "\ufeff"))
	var parsed report
	var keys map[string]json.RawMessage
	if json.Unmarshal([]byte(message), &keys) != nil || json.Unmarshal([]byte(message), &parsed) != nil {
		return report{Message: message}
	}
	isReport := slices.ContainsFunc([]string{"message", "leftovers", "resolved", "retryAfter", "permanent"}, func(key string) bool { return keys[key] != nil })
	nameless := slices.ContainsFunc(slices.Concat(parsed.Leftovers, parsed.Resolved), func(thing v1alpha1.Thing) bool { return thing.Kind == "" || thing.ID == "" })
	if !isReport || nameless {
		return report{Message: message}
	}
	return parsed
}

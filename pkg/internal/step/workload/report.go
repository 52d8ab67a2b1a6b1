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

	// isCut means that the message is only the end of a report. losesOutputs means that it has outputs which cannot be read.
	isCut, losesOutputs bool
}

// outputs takes a number or a boolean as it is written.
func (r report) outputs() (map[string]string, error) {
	if r.losesOutputs {
		return nil, errors.New("its termination message has outputs, but is no well-formed report in JSON")
	}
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

// These find a key with some content, however a program has quoted or spelled it.
var (
	someLeftovers = regexp.MustCompile(
		`(?i)left[-_ ]?overs?(["']\s*[:=]>?\s*([\[({]\s*[^\s\])}]|["'][^"'])|\s*[:=]>?\s*(\[\s*[^\s\]]|\n\s*-))`,
	)
	someOutputs = regexp.MustCompile(`(?i)\boutputs(["']\s*[:=]>?\s*[\[{]\s*[^\s\]}]|\s*[:=]>?\s*\{\s*[^\s}])`)
	endOfReport = regexp.MustCompile(`["'\]}\w]\s*\}$`)
)

// parseReport takes anything but a whole, well-formed report as plain text, so that no half of one is ever acted on.
// Such a text is not clean if it may have been meant to name leftovers.
func parseReport(message string) report {
	message = strings.TrimSpace(strings.TrimPrefix(message, "\ufeff"))
	if parsed, isReport := decodeReport(message); isReport {
		return parsed
	}
	plain := report{Message: message, losesOutputs: someOutputs.MatchString(message)}
	plain.isCut = len(message) >= shortestCut && !json.Valid([]byte(message)) && endOfReport.MatchString(message)
	if plain.isCut || someLeftovers.MatchString(message) {
		plain.Leftovers = []v1alpha1.Thing{unreadable}
	}
	return plain
}

// decodeReport ignores the case of keys, as encoding/json does.
func decodeReport(message string) (parsed report, isReport bool) {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(message), &members) != nil || json.Unmarshal([]byte(message), &parsed) != nil {
		return report{}, false
	}
	for key, value := range members {
		if slices.Contains(
			[]string{"message", "leftovers", "resolved", "retryafter", "permanent", "outputs"},
			strings.ToLower(key),
		) {
			isReport = true
		} else if someLeftovers.MatchString(
			key + `":` + string(value),
		) {
			return report{}, false
		}
	}
	isNameless := func(resource v1alpha1.Thing) bool { return resource.Kind == "" || resource.ID == "" }
	return parsed, isReport && !slices.ContainsFunc(slices.Concat(parsed.Leftovers, parsed.Resolved), isNameless)
}

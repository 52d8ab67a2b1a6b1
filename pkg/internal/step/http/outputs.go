package http

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"k8s.io/client-go/util/jsonpath"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// outputs are from the answer that has ended the step. One that the answer lacks is left out, and the second result says so.
func (c *poller) outputs() (outputs map[string]string, remark string, _ error) {
	document, unreadable := decode(c.lastAnswer.body)
	for _, key := range slices.Sorted(maps.Keys(c.exchange.Outputs)) {
		var matches []any
		if unreadable == nil && c.lastAnswer.isSuccess() {
			matches = find(document, c.exchange.Outputs[key])
		}
		if len(matches) == 0 {
			remark += "; the answer has nothing at " + c.settings.Outputs[key]
			continue
		}
		value, isScalar := scalar(matches[0])
		if !isScalar || len(matches) > 1 {
			return nil, "", step.Block(reason.OutputInvalid,
				"output %s: %s has to match one string, boolean or number of at most 64 bits, and has %d matches",
				key, c.settings.Outputs[key], len(matches))
		}
		if outputs == nil {
			outputs = map[string]string{}
		}
		outputs[key] = value
	}
	if err := plan.ValidateOutputs(outputs, c.Mask); err != nil {
		return nil, "", step.Block(reason.OutputInvalid, "%v", err)
	}
	return outputs, remark, nil
}

func find(document any, path *jsonpath.JSONPath) (matches []any) {
	results, _ := path.FindResults(document) // an index past the end of a list is an error
	for _, result := range slices.Concat(results...) {
		if match := result.Interface(); match != nil {
			matches = append(matches, match)
		}
	}
	return matches
}

// scalar refuses a number that has lost digits, because it could be another thing's ID.
func scalar(match any) (string, bool) {
	switch value := match.(type) {
	case string:
		return value, true
	case bool:
		return strconv.FormatBool(value), true
	case int64:
		return strconv.FormatInt(value, 10), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), math.Abs(value) < 1<<53
	}
	return "", false
}

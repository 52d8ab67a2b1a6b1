package http

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// outputs are from the answer that has ended the step. One that the answer says does not exist is left out, and the second
// result says so.
func (c *poller) outputs() (outputs map[string]string, remark string, _ error) {
	document, unreadable := decode(c.lastAnswer.body)
	for _, key := range slices.Sorted(maps.Keys(c.exchange.Outputs)) {
		var matches []any
		isRead, path := unreadable == nil && c.lastAnswer.isSuccess(), c.settings.Outputs[key]
		if isRead {
			matches = find(document, c.exchange.Outputs[key])
		}
		if len(matches) == 0 {
			if c.lastAnswer.isNotFound() || c.lastAnswer.is(http.StatusNoContent) || isRead && saysNone(document, path) {
				remark += "; the answer has nothing at " + path
				continue
			}
			c.explainRefusal(c.lastAnswer)
			return nil, "", step.Block(reason.OutputInvalid, "output %s: %s, and %v", key, c.lastWord,
				cmp.Or(unreadable, errors.New("the answer does not have the form that "+path+" expects")))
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

// saysNone is for a path that matches nothing. Only a null, or a list without such an item, says that there is no such
// entry. A missing key may as well be an error page.
func saysNone(document any, expression string) bool {
	expression = strings.Trim(strings.TrimSpace(expression), "{}$. ")
	for end := len(expression); end > 0; end = strings.LastIndexAny(expression[:end], ".[") {
		path, err := parseJSONPath(expression[:end])
		if err != nil {
			continue
		}
		if results, _ := path.FindResults(document); len(slices.Concat(results...)) > 0 {
			value := slices.Concat(results...)[0].Interface()
			_, isList := value.([]any)
			return value == nil || isList && strings.HasPrefix(expression[end:], "[")
		}
	}
	_, isList := document.([]any)
	return isList && strings.HasPrefix(expression, "[")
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

// scalar refuses a number that has lost digits, because it could be another resource's ID.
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

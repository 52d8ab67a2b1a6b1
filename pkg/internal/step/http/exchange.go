package http

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/jsonpath"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The fields of a step that have a request. A URL in a Secret is an input of the same name.
const nameRequest, nameStatus, nameOnTimeout = "request", "status", "onTimeout"

// Exchange is an HTTP step for one cluster. What the step does not have is nil.
type Exchange struct {
	Request, Status, OnTimeout *Request
	State, Details             *jsonpath.JSONPath
	Outputs                    map[string]*jsonpath.JSONPath
	FollowLocation             bool

	// statusHeader is also for a Location.
	statusHeader http.Header
}

// String says what would be sent.
func (e Exchange) String() string {
	switch {
	case e.Request == nil:
		return fmt.Sprintf("would poll %s", e.Status)
	case e.FollowLocation:
		return fmt.Sprintf("would send %s, and poll the Location of a 202", e.Request)
	case e.Status == nil:
		return fmt.Sprintf("would send %s", e.Request)
	}
	return fmt.Sprintf("would send %s, and poll %s", e.Request, e.Status)
}

// exchangeOf expands an HTTP step's requests, and parses its paths.
func exchangeOf(step v1alpha1.HTTPStep, variables plan.Variables) (Exchange, error) {
	exchange, errs := expandExchange(step, variables, field.NewPath("http"))
	return exchange, errs.ToAggregate()
}

func expandExchange(
	step v1alpha1.HTTPStep, variables plan.Variables, at *field.Path,
) (exchange Exchange, errs field.ErrorList) {
	expand := func(template v1alpha1.HTTPRequest, name string) *Request {
		request := expandRequest(template, variables, at.Child(name), &errs)
		request.name = name
		return request
	}
	parse := func(expression string, at *field.Path) *jsonpath.JSONPath {
		if expression == "" {
			return nil
		}
		path, err := parseJSONPath(expression)
		plan.AddInvalid(&errs, at, expression, err)
		return path
	}
	status := step.Status
	if hasURL(status.HTTPEndpoint) {
		exchange.Status = expand(v1alpha1.HTTPRequest{HTTPEndpoint: status.HTTPEndpoint, Method: http.MethodGet}, nameStatus)
	}
	exchange.statusHeader = expandHeaders(status.Headers, variables, at.Child(nameStatus), &errs)
	exchange.State = parse(status.StatePath, at.Child(nameStatus, "statePath"))
	exchange.Details = parse(status.DetailsPath, at.Child(nameStatus, "detailsPath"))
	if step.Request != nil {
		exchange.Request = expand(*step.Request, nameRequest)
	}
	if step.OnTimeout != nil {
		exchange.OnTimeout = expand(step.OnTimeout.HTTPRequest, nameOnTimeout)
	}
	exchange.FollowLocation, exchange.Outputs = step.FollowLocation, map[string]*jsonpath.JSONPath{}
	for key, expression := range step.Outputs {
		at := at.Child("outputs").Key(key)
		plan.AddInvalid(&errs, at, key, plan.ValidateOutputKey(key))
		if exchange.Outputs[key] = parse(expression, at); expression == "" {
			errs = append(errs, field.Required(at, "a JSONPath, such as .items[0].id"))
		}
	}
	return exchange, errs
}

func hasURL(endpoint v1alpha1.HTTPEndpoint) bool {
	return endpoint.URL != "" || endpoint.URLFrom != nil
}

// parseJSONPath takes {.a.b}, .a.b, $.a.b and a.b.
func parseJSONPath(expression string) (*jsonpath.JSONPath, error) {
	expression = strings.TrimSpace(expression)
	if strings.HasPrefix(expression, "{") && strings.HasSuffix(expression, "}") {
		expression = expression[1 : len(expression)-1]
	}
	if strings.IndexAny(expression, ".$[") != 0 {
		expression = "." + expression
	}
	// Text around a path would be a state that no answer can change.
	if strings.ContainsAny(expression, "{}") {
		return nil, errors.New("must be one JSONPath, such as .status.state")
	}
	path := jsonpath.New("").AllowMissingKeys(true)
	return path, path.Parse("{" + expression + "}")
}

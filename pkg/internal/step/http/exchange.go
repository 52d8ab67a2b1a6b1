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

// Exchange is an HTTP step for one cluster. What the step does not have is nil.
type Exchange struct {
	Request, Status, OnTimeout *Request
	State, Details             *jsonpath.JSONPath
}

// String says what would be sent.
func (e Exchange) String() string {
	if e.Request == nil {
		return fmt.Sprintf("would poll %s", e.Status)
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
		return expandRequest(template, variables, at.Child(name), &errs)
	}
	parse := func(expression, name string) *jsonpath.JSONPath {
		if expression == "" {
			return nil
		}
		path, err := parseJSONPath(expression)
		plan.AddInvalid(&errs, at.Child("status", name), expression, err)
		return path
	}

	status := step.Status
	exchange.Status = expand(v1alpha1.HTTPRequest{HTTPEndpoint: status.HTTPEndpoint, Method: http.MethodGet}, "status")
	exchange.State, exchange.Details = parse(status.StatePath, "statePath"), parse(status.DetailsPath, "detailsPath")
	if step.Request != nil {
		exchange.Request = expand(*step.Request, "request")
	}
	if step.OnTimeout != nil {
		exchange.OnTimeout = expand(step.OnTimeout.HTTPRequest, "onTimeout")
	}
	return exchange, errs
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

package plan

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/jsonpath"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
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

// HTTPExchange expands an HTTP step's requests, and parses its paths.
func HTTPExchange(step v1alpha1.HTTPStep, variables Variables) (Exchange, error) {
	exchange, errs := httpExchange(step, variables, field.NewPath("http"))
	return exchange, errs.ToAggregate()
}

func httpExchange(step v1alpha1.HTTPStep, variables Variables, at *field.Path) (exchange Exchange, errs field.ErrorList) {
	expand := func(template v1alpha1.HTTPRequest, name string) *Request {
		request, more := expandRequest(template, variables, at.Child(name))
		errs = append(errs, more...)
		return request
	}
	parse := func(expression, name string) *jsonpath.JSONPath {
		if expression == "" {
			return nil
		}
		path, err := parseJSONPath(expression)
		if err != nil {
			errs = append(errs, field.Invalid(at.Child("status", name), expression, err.Error()))
		}
		return path
	}
	exchange.Status = expand(v1alpha1.HTTPRequest{HTTPEndpoint: step.Status.HTTPEndpoint, Method: http.MethodGet}, "status")
	exchange.State, exchange.Details = parse(step.Status.StatePath, "statePath"), parse(step.Status.DetailsPath, "detailsPath")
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
	if expression = strings.TrimSpace(expression); strings.HasPrefix(expression, "{") && strings.HasSuffix(expression, "}") {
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

func validateHTTP(step v1alpha1.HTTPStep, variables Variables, at *field.Path) field.ErrorList {
	_, errs := httpExchange(step, variables, at)
	for _, input := range httpInputs(step) {
		_, err := InputSource(input.Input, variables)
		if input.Shared && hasVariable(input.Secret) {
			err = errors.New("a cluster's name may not choose among shared Secrets")
		}
		if err != nil {
			errs = append(errs, field.Invalid(at.Child(input.Name, "secret"), input.Secret, err.Error()))
		}
	}
	if token := step.Token; token != nil && token.Header != "" {
		if err := checkHeader(token.Header, ""); err != nil {
			errs = append(errs, field.Invalid(at.Child("token", "header"), token.Header, err.Error()))
		}
	}
	states := slices.Concat(step.Status.Done, step.Status.Pending, step.Status.Retryable, step.Status.Failed)
	for i, state := range states {
		if slices.Contains(states[:i], state) {
			errs = append(errs, field.Invalid(at.Child("status"), state, "this state is in two lists"))
		}
	}
	if step.Status.StatePath == "" && len(states) > 0 {
		errs = append(errs, field.Required(at.Child("status", "statePath"), "states are listed"))
	}
	return errs
}

// The names of an HTTP step's inputs.
const (
	InputToken = "token"
	InputCA    = "ca"
)

func httpInputs(step v1alpha1.HTTPStep) (inputs []Input) {
	add := func(name string, key v1alpha1.SecretKey, defaultKey string) {
		inputs = append(inputs, Input{Input: v1alpha1.Input{Name: name, Secret: key.Secret, KeepCopy: key.KeepCopy}, Shared: key.Shared, Key: cmp.Or(key.Key, defaultKey)})
	}
	if step.Token != nil {
		add(InputToken, step.Token.SecretKey, "token")
	}
	if step.CA != nil {
		add(InputCA, *step.CA, "ca.crt")
	}
	return inputs
}

package http

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the http step.
var Kind = builtin.NewKind("http", read, work)

type definition struct {
	plan.Defaults
	v1alpha1.HTTPStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.HTTP == nil {
		return nil
	}
	return definition{HTTPStep: *step.HTTP}
}

func (d definition) Validate(variables plan.Variables, at *field.Path) field.ErrorList {
	_, errs := expandExchange(d.HTTPStep, variables, at)
	for _, input := range d.Inputs() {
		at := at.Child(input.Name)
		if input.Name != inputToken && input.Name != inputCA {
			at = at.Child("urlFrom")
		}
		errs = append(errs, input.Validate(variables, at.Child("secret"))...)
	}
	errs = append(errs, d.validateParts(at)...)
	if token := d.Token; token != nil && token.Header != "" {
		plan.AddInvalid(&errs, at.Child("token", "header"), token.Header, checkHeader(token.Header, ""))
	}
	states := slices.Concat(d.Status.Done, d.Status.Pending, d.Status.Retryable, d.Status.Failed)
	for i, state := range states {
		if slices.Contains(states[:i], state) {
			errs = append(errs, field.Invalid(at.Child("status"), state, "this state is in two lists"))
		}
	}
	if d.Status.StatePath == "" && len(states) > 0 {
		errs = append(errs, field.Required(at.Child("status", "statePath"), "states are listed"))
	}
	return errs
}

// validateParts checks that the step has something to send, and nothing that would have no effect.
func (d definition) validateParts(at *field.Path) (errs field.ErrorList) {
	polls := hasURL(d.Status.HTTPEndpoint)
	switch {
	case d.Request == nil && (!polls || d.FollowLocation):
		errs = append(errs, field.Required(at.Child(nameRequest), "only a step that polls status.url may go without one"))
	case d.FollowLocation && d.Request.URLFrom != nil:
		errs = append(errs, field.Forbidden(at.Child("followLocation"),
			"the Location would be saved in the Teardown, and may show the URL of urlFrom"))
	case !polls && !d.FollowLocation && !reflect.ValueOf(d.Status).IsZero():
		errs = append(errs, field.Required(at.Child(nameStatus, "url"), "or set followLocation"))
	}
	return errs
}

func (d definition) MaySetOutput(key string) bool { return d.Outputs[key] != "" }

func (d definition) OnlyReads() bool {
	return d.OnTimeout == nil && (d.Request == nil || d.Request.Method == http.MethodGet)
}

// The names of an HTTP step's inputs.
const (
	inputToken = "token"
	inputCA    = "ca"
)

func (d definition) Inputs() (inputs []plan.Input) {
	add := func(name string, key v1alpha1.SecretKey, defaultKey string) {
		inputs = append(inputs, plan.Input{
			Input: v1alpha1.Input{Name: name, Secret: key.Secret, KeepCopy: key.KeepCopy, Shared: key.Shared},
			Key:   cmp.Or(key.Key, defaultKey),
		})
	}
	if d.Token != nil {
		add(inputToken, d.Token.SecretKey, "token")
	}
	if d.CA != nil {
		add(inputCA, *d.CA, "ca.crt")
	}
	addURL := func(name string, from *v1alpha1.SharedSecretKey) {
		if from != nil {
			add(name, v1alpha1.SecretKey{Secret: from.Secret, Key: from.Key, Shared: true}, "url")
		}
	}
	addURL(nameRequest, ptr.Deref(d.Request, v1alpha1.HTTPRequest{}).URLFrom)
	addURL(nameStatus, d.Status.URLFrom)
	addURL(nameOnTimeout, ptr.Deref(d.OnTimeout, v1alpha1.HTTPLastResort{}).URLFrom)
	return inputs
}

func (d definition) Describe(variables plan.Variables) (string, error) {
	exchange, err := exchangeOf(d.HTTPStep, variables)
	if err != nil {
		return "", err
	}
	return exchange.String(), nil
}

// defaultOnTimeoutFor is how long the onTimeout request is tried.
const defaultOnTimeoutFor = 30 * time.Second

func (d definition) TimeToStop() time.Duration {
	if d.OnTimeout == nil {
		return 0
	}
	return plan.DurationOr(d.OnTimeout.For, defaultOnTimeoutFor)
}

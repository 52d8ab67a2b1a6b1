package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const maxConfig = 16 << 10

// rawConfig leaves values undecoded, so that an error can name the one that is not a string.
type rawConfig struct {
	metav1.TypeMeta `json:",inline"`

	Policies []struct {
		Name       string                     `json:"name"`
		Parameters map[string]json.RawMessage `json:"parameters"`
	} `json:"policies"`
}

// ParseConfig reads a tenant's TeardownConfig: JSON or YAML, in one document or several.
func ParseConfig(source []byte) ([]v1alpha1.PolicyChoice, error) {
	if len(source) > maxConfig {
		return nil, fmt.Errorf("it has %d bytes, and may have at most %d", len(source), maxConfig)
	}
	var choices []v1alpha1.PolicyChoice
	named, expanded := sets.New[string](), 0
	for document, err := range userfile.Documents(source, 2*maxConfig) {
		if err != nil {
			return nil, err
		}
		expanded += len(document)
		if expanded > 2*maxConfig {
			return nil, fmt.Errorf("it expands to more than %d bytes", 2*maxConfig)
		}
		more, err := parseDocument(document, named)
		if err != nil {
			return nil, err
		}
		choices = append(choices, more...)
	}
	return choices, nil
}

func parseDocument(document []byte, named sets.Set[string]) ([]v1alpha1.PolicyChoice, error) {
	var config rawConfig
	mistyped, err := strictjson.UnmarshalStrict(document, &config)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: unexpected %s; the form is policies: [{name: NAME, parameters: {KEY: VALUE}}]",
			cmp.Or(wrong.Field, "top level"), wrong.Value)
	}
	if err := errors.Join(append(mistyped, err)...); err != nil {
		return nil, err
	}
	if want := v1alpha1.SchemeGroupVersion.String(); config.APIVersion != "" && config.APIVersion != want {
		return nil, field.NotSupported(field.NewPath("apiVersion"), config.APIVersion, []string{want})
	}
	if want := "TeardownConfig"; config.Kind != "" && config.Kind != want {
		return nil, field.NotSupported(field.NewPath("kind"), config.Kind, []string{want})
	}
	var choices []v1alpha1.PolicyChoice
	for i, policy := range config.Policies {
		at := field.NewPath("policies").Index(i)
		if len(validation.IsDNS1123Subdomain(policy.Name)) > 0 {
			return nil, field.Invalid(at.Child("name"), policy.Name, "must be the name of a policy")
		}
		if named.Has(policy.Name) {
			return nil, field.Duplicate(at.Child("name"), policy.Name)
		}
		named.Insert(policy.Name)
		parameters, err := parseValues(policy.Parameters, at.Child("parameters"))
		if err != nil {
			return nil, err
		}
		choices = append(choices, v1alpha1.PolicyChoice{Name: policy.Name, Parameters: parameters})
	}
	return choices, nil
}

// parseValues converts nothing: by now YAML has made 1.1 of 1.10, and false of no.
func parseValues(raw map[string]json.RawMessage, at *field.Path) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		var value *string
		if json.Unmarshal(raw[name], &value) != nil || value == nil {
			return nil, field.Invalid(at.Key(name), field.OmitValueType{}, "must be a string; put it in quotes")
		}
		values[name] = *value
	}
	return values, nil
}

package plan

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// The kinds of input.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// Input is a Secret or ConfigMap that a step reads.
type Input struct {
	v1alpha1.Input

	// Key, if set, is the one that must not be empty.
	Key string
}

// Validate is for an input that names a Secret or a ConfigMap. at is that name's field.
func (i Input) Validate(variables Variables, at *field.Path) field.ErrorList {
	_, err := InputSource(i.Input, variables)
	name := cmp.Or(i.Secret, i.ConfigMap)
	if i.Shared && HasVariable(name) {
		err = errors.New("a cluster's name may not choose among shared Secrets or ConfigMaps")
	}
	if err != nil {
		return field.ErrorList{field.Invalid(at, name, err.Error())}
	}
	return nil
}

// InputSource names the object that an input stands for with one cluster.
func InputSource(input v1alpha1.Input, variables Variables) (v1alpha1.InputSource, error) {
	if input.ShootResource != "" {
		return variables.Cluster.ReferencedResource(input.ShootResource)
	}
	source := v1alpha1.InputSource{Kind: KindConfigMap, Name: input.ConfigMap}
	if input.Secret != "" {
		source = v1alpha1.InputSource{Kind: KindSecret, Name: input.Secret}
		if untrusted := Untrusted(input.Secret); untrusted != "" {
			return v1alpha1.InputSource{}, errors.New(untrusted + " may not choose a Secret")
		}
	} else if HasOutput(input.ConfigMap) {
		return v1alpha1.InputSource{}, errors.New("an output may not choose a ConfigMap")
	}
	name, err := variables.Expand(source.Name, Verbatim)
	if err != nil {
		return v1alpha1.InputSource{}, err
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return v1alpha1.InputSource{}, fmt.Errorf("%q cannot be the name of a %s", printable.Clip(name, 80), source.Kind)
	}
	source.Name = name
	return source, nil
}

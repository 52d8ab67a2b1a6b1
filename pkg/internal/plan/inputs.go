package plan

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// The kinds of input.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// Input is a Secret or ConfigMap that a step reads.
type Input struct {
	v1alpha1.Input

	// Shared inputs are in the work namespace, not beside the cluster.
	Shared bool
	// Key, if set, is the one that must not be empty.
	Key string
}

// InputsOf gives a step's inputs, in their order.
func InputsOf(step v1alpha1.Step) (inputs []Input) {
	if step.HTTP != nil {
		return httpInputs(*step.HTTP)
	}
	for _, input := range WorkloadOf(step).Inputs {
		inputs = append(inputs, Input{Input: input})
	}
	return inputs
}

// InputSource names the object that an input stands for with one cluster.
func InputSource(input v1alpha1.Input, variables Variables) (v1alpha1.InputSource, error) {
	if input.ShootResource != "" {
		return shootResource(input.ShootResource, variables.Cluster)
	}
	source := v1alpha1.InputSource{Kind: KindConfigMap, Name: input.ConfigMap}
	if input.Secret != "" {
		source = v1alpha1.InputSource{Kind: KindSecret, Name: input.Secret}
		if strings.Contains(input.Secret, "${params.") {
			return v1alpha1.InputSource{}, errors.New("a parameter may not choose a Secret")
		}
	}
	name, err := variables.expand(source.Name, verbatim)
	if err != nil {
		return v1alpha1.InputSource{}, err
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return v1alpha1.InputSource{}, fmt.Errorf("%q cannot be the name of a %s", text.Clip(name, 80), source.Kind)
	}
	source.Name = name
	return source, nil
}

func shootResource(name string, cluster v1alpha1.Cluster) (v1alpha1.InputSource, error) {
	if cluster.Shoot == nil {
		return v1alpha1.InputSource{}, errors.New("only a Shoot has referenced resources")
	}
	for _, resource := range cluster.Shoot.Resources {
		if resource.Name == name {
			return v1alpha1.InputSource{Kind: resource.Kind, Name: resource.Copy}, nil
		}
	}
	return v1alpha1.InputSource{}, fmt.Errorf("the Shoot's spec.resources has no Secret, ConfigMap or WorkloadIdentity named %q", name)
}

func validateInputs(inputs []v1alpha1.Input, variables Variables, at *field.Path) (errs field.ErrorList) {
	for i, input := range inputs {
		switch _, err := InputSource(input, variables); {
		case err != nil && input.Secret != "":
			errs = append(errs, field.Invalid(at.Index(i).Child("secret"), input.Secret, err.Error()))
		case err != nil && input.ConfigMap != "":
			errs = append(errs, field.Invalid(at.Index(i).Child("configMap"), input.ConfigMap, err.Error()))
		}
	}
	return errs
}

package plan

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// The kinds of input.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// InputSource names the object that an input stands for with one cluster.
func InputSource(input v1alpha1.Input, cluster v1alpha1.Cluster, parameters map[string]string) (v1alpha1.InputSource, error) {
	if input.ShootResource != "" {
		return shootResource(input.ShootResource, cluster)
	}
	source := v1alpha1.InputSource{Kind: KindConfigMap, Name: input.ConfigMap}
	if input.Secret != "" {
		source = v1alpha1.InputSource{Kind: KindSecret, Name: input.Secret}
		if strings.Contains(input.Secret, "${params.") {
			return v1alpha1.InputSource{}, errors.New("a parameter may not choose a Secret")
		}
	}
	name, err := expand(source.Name, cluster, parameters)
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

// expand replaces each variable once: what a value holds is never expanded in turn.
func expand(template string, cluster v1alpha1.Cluster, parameters map[string]string) (string, error) {
	var expanded strings.Builder
	for {
		literal, rest, found := strings.Cut(template, "${")
		if expanded.WriteString(literal); !found {
			return expanded.String(), nil
		}
		variable, rest, closed := strings.Cut(rest, "}")
		value, known := lookUp(variable, cluster, parameters)
		switch {
		case !closed:
			return "", errors.New("${ is never closed")
		case !known:
			return "", fmt.Errorf("${%s} is unknown", variable)
		case value == "":
			return "", fmt.Errorf("${%s} is empty for this cluster", variable)
		}
		expanded.WriteString(value)
		template = rest
	}
}

func lookUp(variable string, cluster v1alpha1.Cluster, parameters map[string]string) (value string, known bool) {
	switch variable {
	case "cluster.name":
		return cluster.Name, true
	case "cluster.namespace":
		return cluster.Namespace, true
	case "cluster.uid":
		return string(cluster.UID), true
	case "cluster.technicalID":
		return ptr.Deref(cluster.Shoot, v1alpha1.Shoot{}).TechnicalID, true
	}
	name, isParameter := strings.CutPrefix(variable, "params.")
	value, known = parameters[name]
	return value, known && isParameter
}

// validateInputs tries the names on a cluster for which every variable has a value.
func validateInputs(inputs []v1alpha1.Input, declared []v1alpha1.Parameter, at *field.Path) (errs field.ErrorList) {
	cluster, parameters := v1alpha1.Cluster{Name: "x", Namespace: "x", UID: "x", Shoot: &v1alpha1.Shoot{TechnicalID: "x"}}, map[string]string{}
	for _, parameter := range declared {
		parameters[parameter.Name] = "x"
	}
	for i, input := range inputs {
		switch _, err := InputSource(input, cluster, parameters); {
		case err != nil && input.Secret != "":
			errs = append(errs, field.Invalid(at.Index(i).Child("secret"), input.Secret, err.Error()))
		case err != nil && input.ConfigMap != "":
			errs = append(errs, field.Invalid(at.Index(i).Child("configMap"), input.ConfigMap, err.Error()))
		}
	}
	return errs
}

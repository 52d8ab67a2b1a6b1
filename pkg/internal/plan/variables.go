package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Variables are the values of ${...} for one cluster.
type Variables struct {
	Cluster    v1alpha1.Cluster
	Parameters map[string]string
	// sample gives each variable the value x.
	sample bool
}

// sampleVariables all have a value, so that a policy can be tried before there is a cluster.
func sampleVariables(declared []v1alpha1.Parameter) Variables {
	sample := Variables{Parameters: map[string]string{}, sample: true}
	for _, parameter := range declared {
		sample.Parameters[parameter.Name] = "x"
	}
	return sample
}

// HasVariable reports whether a template has a ${...}.
func HasVariable(template string) bool { return strings.Contains(template, "${") }

// IdentifiesOneCluster reports whether no two clusters expand all the templates alike. It allows no second variable
// in one, with which a tenant could make it read as another cluster's: a-b in c and a in b-c would be the same.
// A namespace has no dot or underscore.
func IdentifiesOneCluster(templates ...string) bool {
	has := func(variables ...string) bool {
		return slices.ContainsFunc(templates, func(template string) bool {
			return slices.ContainsFunc(variables, func(variable string) bool {
				return strings.Contains(template, variable) && !HasVariable(strings.Replace(template, variable, "", 1))
			})
		})
	}
	const namespace, name = "${cluster.namespace}", "${cluster.name}"
	return has("${cluster.uid}", "${cluster.technicalID}") || has(namespace) && has(name) ||
		has(namespace+"."+name, namespace+"_"+name, name+"."+namespace, name+"_"+namespace)
}

// Verbatim is the escaping for a place where any text is safe.
func Verbatim(value string) string { return value }

// Expand replaces each variable once: what a value holds is never expanded in turn.
func (v Variables) Expand(template string, escape func(string) string) (string, error) {
	var expanded strings.Builder
	values := v.byName()
	for {
		literal, rest, found := strings.Cut(template, "${")
		expanded.WriteString(literal)
		if !found {
			return expanded.String(), nil
		}
		variable, rest, closed := strings.Cut(rest, "}")
		value, known := values[variable]
		if v.sample {
			value = "x"
		}
		switch {
		case !closed:
			return "", errors.New("${ is never closed")
		case !known:
			names := strings.Join(slices.Sorted(maps.Keys(values)), "}, ${")
			return "", fmt.Errorf("${%s} is unknown; the variables are ${%s}", variable, names)
		case value == "":
			return "", fmt.Errorf("${%s} is empty for this cluster", variable)
		}
		expanded.WriteString(escape(value))
		template = rest
	}
}

func (v Variables) byName() map[string]string {
	values := map[string]string{
		"cluster.name":        v.Cluster.Name,
		"cluster.namespace":   v.Cluster.Namespace,
		"cluster.uid":         string(v.Cluster.UID),
		"cluster.technicalID": v.Cluster.TechnicalID(),
	}
	for name, value := range v.Parameters {
		values["params."+name] = value
	}
	return values
}

package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Variables are the values of ${...} for one cluster.
type Variables struct {
	Cluster    v1alpha1.Cluster
	Parameters map[string]string
	Outputs    Outputs

	// sample gives each variable the value x.
	sample bool
	// anyParameter takes each parameter for declared.
	anyParameter bool
	// onOutput, if it is set, gives the outputs in place of Outputs.
	onOutput func(OutputReference) (string, error)
}

// sampleVariables all have a value, so that a step can be tried before there is a cluster.
func sampleVariables(declared []v1alpha1.Parameter, dependencies map[string]v1alpha1.Step) Variables {
	sample := Variables{Parameters: map[string]string{}, sample: true}
	for _, parameter := range declared {
		sample.Parameters[parameter.Name] = "x"
	}
	sample.onOutput = func(reference OutputReference) (string, error) { return "x", reference.check(dependencies) }
	return sample
}

// Untrusted names the kind of variable in a template whose value a cluster's owner or another system can choose
// freely. It is empty if there is none.
func Untrusted(template string) string {
	has := func(prefix string) bool { return strings.Contains(template, "${"+prefix) }
	switch {
	case has("params."):
		return "a parameter"
	case HasOutput(template):
		return "an output"
	case has("cluster.labels"):
		return "a label"
	case has("cluster.provider"), has("cluster.region"), has("cluster.purpose"):
		return "a field of the cluster's spec"
	}
	return ""
}

// HasOutput reports whether a template has the output of a step.
func HasOutput(template string) bool { return strings.Contains(template, "${steps.") }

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
	for {
		literal, rest, found := strings.Cut(template, "${")
		expanded.WriteString(literal)
		if !found {
			return expanded.String(), nil
		}
		variable, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("${ is never closed")
		}
		value, err := v.valueOf(variable)
		switch {
		case err != nil:
			return "", err
		case v.sample:
			value = "x"
		case value == "":
			return "", fmt.Errorf("${%s} is empty for this cluster", variable)
		}
		expanded.WriteString(escape(value))
		template = rest
	}
}

var (
	labelVariable  = regexp.MustCompile(`^cluster\.labels(?:\.([\w./-]+)|\['([\w./-]+)'\])$`)
	outputVariable = regexp.MustCompile(`^steps\.([a-z0-9-]+)\.outputs\.([\w-]+)$`)
)

func (v Variables) valueOf(variable string) (string, error) {
	if match := labelVariable.FindStringSubmatch(variable); match != nil {
		return v.Cluster.Labels[match[1]+match[2]], nil
	}
	if match := outputVariable.FindStringSubmatch(variable); match != nil {
		reference := OutputReference{Step: match[1], Key: match[2]}
		if v.onOutput != nil {
			return v.onOutput(reference)
		}
		return v.Outputs[reference.Step][reference.Key], nil
	}
	values := v.byName()
	if value, known := values[variable]; known || v.anyParameter {
		return value, nil
	}
	names := append(slices.Sorted(maps.Keys(values)), "cluster.labels.KEY", "steps.STEP.outputs.KEY")
	return "", fmt.Errorf("${%s} is unknown; the variables are ${%s}", variable, strings.Join(names, "}, ${"))
}

func (v Variables) byName() map[string]string {
	provider, region := v.Cluster.Infrastructure()
	values := map[string]string{
		"cluster.name":        v.Cluster.Name,
		"cluster.namespace":   v.Cluster.Namespace,
		"cluster.uid":         string(v.Cluster.UID),
		"cluster.technicalID": v.Cluster.TechnicalID(),
		"cluster.provider":    provider,
		"cluster.region":      region,
		"cluster.purpose":     v.Cluster.Purpose(),
	}
	for name, value := range v.Parameters {
		values["params."+name] = value
	}
	return values
}

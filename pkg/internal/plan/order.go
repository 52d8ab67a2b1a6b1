package plan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
)

// ProblemAmong says why the policy is invalid, by itself or in its order with the others, which are
// sorted by name.
func (p Policy) ProblemAmong(others []Policy) string {
	return phrase.Join(p.Problem, Summarize(p.orderFaults(others), "error"))
}

// FaultsAmong is ProblemAmong as a list that is never cut.
func (p Policy) FaultsAmong(others []Policy) []string {
	return slices.Concat(p.faults, p.orderFaults(others))
}

func (p Policy) orderFaults(others []Policy) []string {
	after := map[string][]string{}
	for _, other := range others {
		after[other.Name] = other.Spec.After
	}
	at := field.NewPath("spec", "after")
	errs := findMissing(p.Spec.After, after, at, "there is no such policy")
	if cycle := cycleThrough(p.Name, p.Spec.After, after); cycle != nil {
		errs = append(errs, cycleError(at, cycle))
	}
	return describe(errs)
}

func validateDependencies(steps []v1alpha1.Step, at *field.Path) (errs field.ErrorList) {
	dependsOn := map[string][]string{}
	for _, step := range steps {
		dependsOn[step.Name] = step.DependsOn
	}
	reported := sets.New[string]()
	for i, step := range steps {
		at := at.Index(i).Child("dependsOn")
		errs = append(errs, findMissing(step.DependsOn, dependsOn, at, "this policy has no such step")...)
		if cycle := cycleThrough(step.Name, step.DependsOn, dependsOn); cycle != nil && !reported.Has(step.Name) {
			errs = append(errs, cycleError(at, cycle))
			reported.Insert(cycle...)
		}
	}
	return errs
}

func findMissing(names []string, graph map[string][]string, at *field.Path, detail string) (errs field.ErrorList) {
	for i, name := range names {
		if _, exists := graph[name]; !exists {
			errs = append(errs, field.Invalid(at.Index(i), name, detail))
		}
	}
	return errs
}

func cycleError(at *field.Path, cycle []string) *field.Error {
	return field.Forbidden(at, "this is a cycle: "+strings.Join(cycle, " -> "))
}

// cycleThrough gives a path that leads from start, by one of its first edges, back to start.
func cycleThrough(start string, first []string, edges map[string][]string) []string {
	visited := sets.New[string]()
	var walk func(path, next []string) []string
	walk = func(path, next []string) []string {
		for _, name := range next {
			if name == start {
				return append(path, start)
			}
			if !visited.Has(name) {
				visited.Insert(name)
				if cycle := walk(append(path, name), edges[name]); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	return walk([]string{start}, first)
}

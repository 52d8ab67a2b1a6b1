package plan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// ProblemAmong says why the policy is invalid, by itself or in its order with the others, which are
// sorted by name.
func (p Policy) ProblemAmong(others []Policy) string {
	problems := []string{p.Problem, Summarize(p.orderFaults(others), "error")}
	return strings.Join(slices.DeleteFunc(problems, func(problem string) bool { return problem == "" }), "; ")
}

// FaultsAmong is ProblemAmong as a list that is never cut.
func (p Policy) FaultsAmong(others []Policy) []string {
	return slices.Concat(p.faults, p.orderFaults(others))
}

func (p Policy) orderFaults(others []Policy) []string {
	at := field.NewPath("spec", "after")
	var errs field.ErrorList
	for i, name := range p.Spec.After {
		if _, exists := find(others, name); !exists {
			errs = append(errs, field.Invalid(at.Index(i), name, "there is no such policy"))
		}
	}
	after := func(name string) []string {
		other, _ := find(others, name)
		return other.Spec.After
	}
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
		for j, name := range step.DependsOn {
			if _, exists := dependsOn[name]; !exists {
				errs = append(errs, field.Invalid(at.Index(j), name, "this policy has no such step"))
			}
		}
		if cycle := cycleThrough(step.Name, step.DependsOn,
			func(name string) []string { return dependsOn[name] }); cycle != nil &&
			!reported.Has(step.Name) {
			errs = append(errs, cycleError(at, cycle))
			reported.Insert(cycle...)
		}
	}
	return errs
}

func cycleError(at *field.Path, cycle []string) *field.Error {
	return field.Forbidden(at, "this is a cycle: "+strings.Join(cycle, " -> "))
}

// cycleThrough gives a path that leads from start, by one of its first edges, back to start.
func cycleThrough(start string, first []string, edges func(string) []string) []string {
	visited := sets.New[string]()
	var walk func(next []string) []string
	walk = func(next []string) []string {
		for _, name := range next {
			if name == start {
				return []string{start}
			}
			if !visited.Has(name) {
				visited.Insert(name)
				if rest := walk(edges(name)); rest != nil {
					return slices.Insert(rest, 0, name)
				}
			}
		}
		return nil
	}
	if rest := walk(first); rest != nil {
		return slices.Insert(rest, 0, start)
	}
	return nil
}

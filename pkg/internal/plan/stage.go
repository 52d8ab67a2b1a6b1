package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// IsLate reports whether a stage is the one after the infrastructure.
func IsLate(stage v1alpha1.Stage) bool { return stage == v1alpha1.StageAfterInfrastructure }

// stageOf is empty for the default, however it is spelled.
func stageOf(step v1alpha1.Step) v1alpha1.Stage {
	if IsLate(step.Stage) {
		return step.Stage
	}
	return ""
}

// HasLateStep reports whether a policy needs the second hold.
func (p Policy) HasLateStep() bool {
	return slices.ContainsFunc(p.Spec.Steps, func(step v1alpha1.Step) bool { return IsLate(step.Stage) })
}

// MissingSecondHold says why a teardown's late steps cannot run, if they cannot.
func MissingSecondHold(spec v1alpha1.TeardownSpec) string {
	if spec.SecondHold == nil {
		return "nothing holds the cluster until its infrastructure is gone"
	}
	return spec.SecondHold.Missing
}

func validateStages(steps []v1alpha1.Step, at *field.Path) (errs field.ErrorList) {
	late := map[string]bool{}
	for _, step := range steps {
		late[step.Name] = IsLate(step.Stage)
	}
	for i, step := range steps {
		if late[step.Name] && DefinitionOf(step).InCluster() {
			errs = append(errs, field.Invalid(at.Index(i).Child("stage"), step.Stage,
				"the step works inside the cluster, which is gone by then"))
		}
		for j, name := range step.DependsOn {
			if late[name] && !late[step.Name] {
				errs = append(errs, field.Invalid(at.Index(i).Child("dependsOn").Index(j), name,
					"that step runs in a later stage; give this one stage: AfterInfrastructure too"))
			}
		}
	}
	return errs
}

package fence

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the fence step.
var Kind = builtin.NewKind("fence", read, builtin.InDyingCluster(work))

type definition struct {
	plan.Defaults
	v1alpha1.FenceStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.Fence == nil {
		return nil
	}
	return definition{FenceStep: *step.Fence}
}

func (d definition) Validate(_ plan.Variables, at *field.Path) field.ErrorList {
	return builtin.ValidateResources(d.Resources, at.Child("resources"))
}

func (d definition) Describe(plan.Variables) (string, error) {
	const defaults = "LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots"
	return "would refuse new " + cmp.Or(strings.Join(d.Resources, ", "), defaults), nil
}

func (definition) InCluster() bool { return true }

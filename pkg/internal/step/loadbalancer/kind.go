package loadbalancer

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the loadBalancers step.
var Kind = builtin.NewKind("loadBalancers", read, builtin.InDyingCluster(work))

type definition struct {
	plan.Defaults
	v1alpha1.LoadBalancersStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.LoadBalancers == nil {
		return nil
	}
	return definition{LoadBalancersStep: *step.LoadBalancers}
}

func (d definition) Validate(_ plan.Variables, at *field.Path) field.ErrorList {
	return builtin.ValidateFinalizers(d.Finalizers, at.Child("finalizers"))
}

func (definition) Describe(plan.Variables) (string, error) {
	return "would delete every LoadBalancer Service, and every Ingress and Gateway with a load balancer of its own", nil
}

func (definition) InCluster() bool { return true }

func (definition) OwnerMaySeeFindings() bool { return true }

package sweep

import (
	"fmt"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the sweep step.
var Kind = builtin.NewKind("sweep", read, work)

type definition struct {
	plan.Defaults
	v1alpha1.SweepStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.Sweep == nil {
		return nil
	}
	return definition{SweepStep: *step.Sweep}
}

func (d definition) Validate(variables plan.Variables, at *field.Path) field.ErrorList {
	_, errs := expandSelectors(d.SweepStep, variables, at)
	if d.Target == v1alpha1.SweepHost && !identifiesOneCluster(d.Selector) {
		errs = append(errs, field.Forbidden(at.Child("selector"),
			"on the Host it has to identify one cluster: by a label with ${cluster.uid} or ${cluster.technicalID}, "+
				"or by one with ${cluster.namespace} and one with ${cluster.name}"))
	}
	if d.Target == v1alpha1.SweepHost && plan.HasOutput(d.Selector.String()+d.Exclude.String()) {
		errs = append(errs, field.Forbidden(at, "an output may not choose what is swept on the Host"))
	}
	if d.Namespace != "" && d.Preset != "" {
		errs = append(errs, field.Forbidden(at.Child("preset"), "it has resources that are in no namespace"))
	}
	if d.StripFinalizers != nil {
		errs = append(errs, builtin.ValidateFinalizers(d.StripFinalizers.Names, at.Child("stripFinalizers", "names"))...)
	}
	return append(errs, builtin.ValidateResources(d.Resources, at.Child("resources"))...)
}

func (d definition) Describe(variables plan.Variables) (string, error) {
	selectors, err := selectorsOf(d.SweepStep, variables)
	if err != nil {
		return "", err
	}
	resources := d.Resources
	if d.Preset != "" {
		resources = append([]string{"what the preset " + string(d.Preset) + " covers"}, resources...)
	}
	message := fmt.Sprintf("would delete %s with %s", strings.Join(resources, ", "), selectors.Select)
	if selectors.Exclude != nil {
		message += ", but not with " + selectors.Exclude.String()
	}
	message += phrase.Optional(", in namespace %s", d.Namespace)
	if d.Target == v1alpha1.SweepHost {
		message += ", on the host"
	}
	return message, nil
}

func (d definition) InCluster() bool { return d.Target != v1alpha1.SweepHost }

func (d definition) OwnerMaySeeFindings() bool { return d.InCluster() }

package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Outline is the step as an armed Teardown shows it.
func (s Step) Outline() v1alpha1.PlannedStep {
	outline := v1alpha1.PlannedStep{Policy: s.ID.Policy, Name: s.ID.Name, Kind: string(KindOf(s.Definition))}
	for _, other := range s.DependsOn {
		if other.Policy == s.ID.Policy {
			outline.DependsOn = append(outline.DependsOn, other.Name)
		} else if !slices.Contains(outline.After, other.Policy) {
			outline.After = append(outline.After, other.Policy)
		}
	}
	return outline
}

// Expand says what is wrong with a step's variables for one cluster, if anything.
func (s Step) Expand(cluster v1alpha1.Cluster) (err error) {
	variables := Variables{Cluster: cluster, Parameters: s.Parameters}
	for _, input := range InputsOf(s.Definition) {
		if _, err := InputSource(input.Input, variables); err != nil {
			return fmt.Errorf("input %s: %w", input.Name, err)
		}
	}
	if s.Definition.Sweep != nil {
		_, err = SweepSelectors(*s.Definition.Sweep, variables)
	} else if s.Definition.HTTP != nil {
		_, err = HTTPExchange(*s.Definition.HTTP, variables)
	}
	return err
}

// Describe says what a step would do, as far as that follows from its definition. Expand has to be nil.
func (s Step) Describe(cluster v1alpha1.Cluster) string {
	variables, definition := Variables{Cluster: cluster, Parameters: s.Parameters}, s.Definition
	switch KindOf(definition) {
	case Fence:
		return "would refuse new " + cmp.Or(strings.Join(definition.Fence.Resources, ", "), "LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots")
	case LoadBalancers:
		return "would delete every LoadBalancer Service, and every Ingress and Gateway with a load balancer of its own"
	case Volumes:
		if definition.Volumes.Snapshots == v1alpha1.SnapshotsDelete {
			return "would delete every claim, the pods that use them, and the VolumeSnapshots whose deletion policy is Delete"
		}
		return "would delete every claim, and the pods that use them"
	case Sweep:
		selectors, _ := SweepSelectors(*definition.Sweep, variables)
		return describeSweep(*definition.Sweep, selectors)
	case HTTP:
		exchange, _ := HTTPExchange(*definition.HTTP, variables)
		return exchange.String()
	}
	template, _ := TemplateOf(definition) // a valid policy's can be read
	var images []string
	for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		images = append(images, container.Image)
	}
	return "would run " + strings.Join(images, ", ")
}

func describeSweep(step v1alpha1.SweepStep, selectors Selectors) string {
	resources := step.Resources
	if step.Preset != "" {
		resources = append([]string{"what the preset " + string(step.Preset) + " covers"}, resources...)
	}
	message := fmt.Sprintf("would delete %s with %s", strings.Join(resources, ", "), selectors.Select)
	if selectors.Exclude != nil {
		message += ", but not with " + selectors.Exclude.String()
	}
	if step.Target == v1alpha1.SweepHost {
		message += ", on the host"
	}
	return message
}

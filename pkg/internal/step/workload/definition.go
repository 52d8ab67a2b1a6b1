package workload

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

const helmHook = "helm.sh/hook"

// Definition is embedded in the plan.Definition of a kind that runs pods.
type Definition struct {
	plan.Defaults

	Settings v1alpha1.Workload
	// Raw is the step's template as it was written, and PodTemplate decodes that of its pods.
	Raw         json.RawMessage
	PodTemplate func() (corev1.PodTemplateSpec, error)
	// MakesJob means that a Job has to be deleted before the pods are.
	MakesJob bool
	// PrivateNetworks means that the pods have to reach them.
	PrivateNetworks bool
	// SecretEnvironment reaches the pods through a Secret of the attempt's, so that it is in no pod's spec.
	SecretEnvironment func() map[string]string
	// OmitsInventory leaves the room of /teardown/inventory.json to a file of the kind's own.
	OmitsInventory bool
}

func (d Definition) workload() Definition { return d }

// definitionOf is empty for a step that runs no pods.
func definitionOf(step v1alpha1.Step) Definition {
	if definition, ok := plan.DefinitionOf(step).(interface{ workload() Definition }); ok {
		return definition.workload()
	}
	return Definition{}
}

func settingsOf(step v1alpha1.Step) v1alpha1.Workload { return definitionOf(step).Settings }

// Warnings are about variables and Helm's hooks, neither of which works in a pod.
func (d Definition) Warnings(parameters []v1alpha1.Parameter, at *field.Path) (warnings []string) {
	var pasted struct {
		Metadata struct{ Annotations map[string]json.RawMessage }
	}
	if json.Unmarshal(d.Raw, &pasted) == nil && pasted.Metadata.Annotations[helmHook] != nil {
		warnings = append(warnings, fmt.Sprintf("%s: Helm's hook annotations have no effect here; order steps with dependsOn",
			at.Child("template", "metadata", "annotations").Key(helmHook)))
	}
	commands, _ := json.Marshal(
		v1alpha1.Workload{Verify: d.Settings.Verify, Preflight: d.Settings.Preflight}) // plain data
	return slices.Concat(warnings,
		plan.WarnOfVariables(d.Raw, parameters, at.Child("template")), plan.WarnOfVariables(commands, parameters, at))
}

// Describe names the images.
func (d Definition) Describe(plan.Variables) (string, error) {
	template, err := d.PodTemplate()
	var images []string
	for _, container := range containersOf(&template.Spec) {
		images = append(images, container.Image)
	}
	return "would run " + strings.Join(images, ", "), err
}

// MaySetOutput is true, because a pod chooses its outputs as it runs.
func (Definition) MaySetOutput(string) bool { return true }

// RunsPods is true.
func (Definition) RunsPods() bool { return true }

// outputUse is $VARIABLE, $(VARIABLE) or ${VARIABLE}, or else a shell's form that deals with its absence.
var outputUse = regexp.MustCompile(`\$[({]?(TEARDOWN_OUTPUT_\w+)(:?[-=?+])?`)

// NeededEnvironment keeps a path such as backups/$PREFIX from being used without its last part.
func (d Definition) NeededEnvironment() []string {
	verify, _ := json.Marshal(d.Settings.Verify) // plain data
	used, optional := sets.New[string](), sets.New[string]()
	for _, use := range outputUse.FindAllSubmatch(slices.Concat(d.Raw, verify), -1) {
		if used.Insert(string(use[1])); use[0][1] == '{' && len(use[2]) > 0 {
			optional.Insert(string(use[1]))
		}
	}
	return sets.List(used.Difference(optional))
}

// InCluster is true for pods that get a token for the cluster.
func (d Definition) InCluster() bool { return d.Settings.ClusterAccess != nil }

// Inputs are those that the pods mount.
func (d Definition) Inputs() (inputs []plan.Input) {
	for _, input := range d.Settings.Inputs {
		inputs = append(inputs, plan.Input{Input: input})
	}
	return inputs
}

// TimeToStop is the pods' grace period.
func (d Definition) TimeToStop() time.Duration {
	template, _ := d.PodTemplate() // one that cannot be read has the default
	seconds := ptr.Deref(template.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	return time.Duration(min(seconds, math.MaxInt32)) * time.Second
}

package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Kind is what a policy needs to know of a kind of step. Package step has the half that runs.
type Kind struct {
	// Name is spelled as the kind's field is.
	Name string
	// Read gives nil for a step of another kind.
	Read func(v1alpha1.Step) Definition
}

// Definition is one step, as its kind understands it.
type Definition interface {
	// Validate finds what the CRD's schema cannot. at is the kind's field.
	Validate(variables Variables, at *field.Path) field.ErrorList
	// Warnings say what can run, but is unlikely to do what its author meant.
	Warnings(parameters []v1alpha1.Parameter, at *field.Path) []string
	// Describe says what a valid step would do for one cluster, or why its variables do not fit that cluster.
	Describe(variables Variables) (string, error)
	// InCluster reports whether the step works inside the dying cluster.
	InCluster() bool
	// RunsPods reports whether the work is done by pods, and not by the controller.
	RunsPods() bool
	// OnlyReads reports whether the step is known to change nothing. Nobody can know that of a policy's own image.
	OnlyReads() bool
	// OwnerMaySeeFindings reports whether all that the step can find belongs to the cluster's owner.
	OwnerMaySeeFindings() bool
	// NeededEnvironment names the variables of outputs that the step's pods use without a default.
	NeededEnvironment() []string
	// NeedsInventory reports whether the step turns the inventory on.
	NeedsInventory() bool
	// Keeps gives the kinds of resource of which the step says that all are meant to stay.
	Keeps() []v1alpha1.AssetKind
	// IsApproval reports whether the step only waits for an operator. The engine ends such a step itself.
	IsApproval() bool
	// Inputs gives the Secrets and ConfigMaps that the step reads, in their order.
	Inputs() []Input
	// TimeToStop is how long an attempt may go on by design, once it is told to stop.
	TimeToStop() time.Duration
}

var kinds []Kind

// Register is called through step.Register, before any policy is read. A later kind is asked first.
func Register(kind Kind) { kinds = slices.Insert(kinds, 0, kind) }

// KindOf gives the name of a step's kind. It is empty for a step that has none.
func KindOf(step v1alpha1.Step) string {
	name, _ := read(step)
	return name
}

// DefinitionOf gives Defaults for a step that has no kind.
func DefinitionOf(step v1alpha1.Step) Definition {
	_, definition := read(step)
	return definition
}

func read(step v1alpha1.Step) (string, Definition) {
	for _, kind := range kinds {
		if definition := kind.Read(step); definition != nil {
			return kind.Name, definition
		}
	}
	return "", Defaults{}
}

// Defaults is embedded in a Definition, for the methods that its kind has no use for.
type Defaults struct{}

// Validate has nothing to say.
func (Defaults) Validate(Variables, *field.Path) field.ErrorList { return nil }

// Warnings has nothing to say.
func (Defaults) Warnings([]v1alpha1.Parameter, *field.Path) []string { return nil }

// Describe has nothing to say.
func (Defaults) Describe(Variables) (string, error) { return "", nil }

// InCluster has nothing to say.
func (Defaults) InCluster() bool { return false }

// RunsPods has nothing to say.
func (Defaults) RunsPods() bool { return false }

// OnlyReads has nothing to say.
func (Defaults) OnlyReads() bool { return false }

// OwnerMaySeeFindings has nothing to say.
func (Defaults) OwnerMaySeeFindings() bool { return false }

// NeededEnvironment has nothing to say.
func (Defaults) NeededEnvironment() []string { return nil }

// NeedsInventory has nothing to say.
func (Defaults) NeedsInventory() bool { return false }

// Keeps has nothing to say.
func (Defaults) Keeps() []v1alpha1.AssetKind { return nil }

// IsApproval has nothing to say.
func (Defaults) IsApproval() bool { return false }

// Inputs has nothing to say.
func (Defaults) Inputs() []Input { return nil }

// TimeToStop has nothing to say.
func (Defaults) TimeToStop() time.Duration { return 0 }

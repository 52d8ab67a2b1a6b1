package volume

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Kind is the volumes step.
var Kind = builtin.NewKind("volumes", read, builtin.InDyingCluster(work))

type definition struct {
	plan.Defaults
	v1alpha1.VolumesStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.Volumes == nil {
		return nil
	}
	return definition{VolumesStep: *step.Volumes}
}

func (d definition) Describe(plan.Variables) (string, error) {
	message := "would delete every PersistentVolumeClaim, and the pods that use them"
	if d.Snapshots == v1alpha1.SnapshotsDelete {
		message += ", and the VolumeSnapshots whose deletion policy is Delete"
	}
	return message, nil
}

func (definition) InCluster() bool { return true }

func (definition) OwnerMaySeeFindings() bool { return true }

func (d definition) Keeps() []v1alpha1.AssetKind {
	if d.Snapshots == v1alpha1.SnapshotsKeep {
		return []v1alpha1.AssetKind{v1alpha1.AssetSnapshot}
	}
	return nil
}

package plan

import "github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"

// Kind is a kind of step, spelled as its field is.
type Kind string

// The kinds of step.
const (
	Pod           Kind = "pod"
	Job           Kind = "job"
	Fence         Kind = "fence"
	Sweep         Kind = "sweep"
	LoadBalancers Kind = "loadBalancers"
	Volumes       Kind = "volumes"
	HTTP          Kind = "http"
)

// KindOf is empty for a step that has none.
func KindOf(step v1alpha1.Step) Kind {
	switch {
	case step.Pod != nil:
		return Pod
	case step.Job != nil:
		return Job
	case step.Fence != nil:
		return Fence
	case step.Sweep != nil:
		return Sweep
	case step.LoadBalancers != nil:
		return LoadBalancers
	case step.Volumes != nil:
		return Volumes
	case step.HTTP != nil:
		return HTTP
	}
	return ""
}

// BuiltIn reports whether the controller does the work itself, with no pod.
func (k Kind) BuiltIn() bool { return k != "" && k != Pod && k != Job }

// InCluster reports whether a step works inside the dying cluster.
func InCluster(step v1alpha1.Step) bool {
	return step.Fence != nil || step.LoadBalancers != nil || step.Volumes != nil ||
		step.Sweep != nil && step.Sweep.Target != v1alpha1.SweepHost || WorkloadOf(step).ClusterAccess != nil
}

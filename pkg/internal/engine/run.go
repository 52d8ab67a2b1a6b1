package engine

import (
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// A rerun is the same run with other inputs. This file has all that differs.

// releasePatience is how long a release waits for running attempts to stop and keep their logs. It has
// to work when nothing else does.
const releasePatience = 2 * time.Minute

// holdsDeletion is false in a rerun. No platform waits for that, so it ends by itself: a step gets one attempt, one that
// cannot start is not run, and nothing lies between the stages.
func (d *decider) holdsDeletion() bool { return !plan.IsRerun(d.Status) }

// whyClusterIsGone is empty while a step may work inside the cluster.
func (d *decider) whyClusterIsGone() string {
	if !d.holdsDeletion() {
		return "that is gone"
	} else if plan.NeverHadAPIServer(d.Teardown) {
		return ""
	}
	return d.Teardown.Spec.Unheld
}

// replaced is not nil while another cluster has this one's name, and so perhaps its inputs and resources.
func (d *decider) replaced() *v1alpha1.Cause {
	switch doubt := d.Teardown.Spec.Doubt; {
	case !d.holdsDeletion() && d.Namesake != "":
		return &v1alpha1.Cause{Reason: reason.ClusterReplaced, Message: d.Namesake}
	case d.holdsDeletion() && doubt != nil && doubt.Reason == reason.ClusterReplaced:
		return doubt
	}
	return nil
}

// abandonment is why the cluster goes without waiting, and from when on at the latest.
type abandonment struct {
	message  string
	deadline time.Time
}

func (d *decider) abandoned() *abandonment {
	if cause := d.Teardown.Spec.Abandon; cause != nil && d.holdsDeletion() {
		return &abandonment{message: cause.Message}
	}
	for _, override := range slices.Backward(d.overrides) {
		switch override.Action {
		case v1alpha1.ActionRerun:
			return nil
		case v1alpha1.ActionRelease:
			return &abandonment{
				message: "released " + describeDecision(override.Override), deadline: override.At.Add(releasePatience),
			}
		}
	}
	return d.overdueObservation()
}

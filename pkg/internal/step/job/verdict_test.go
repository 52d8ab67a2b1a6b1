package job

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func TestVerdict(t *testing.T) {
	pod := func(name string, outcome podrunner.Outcome) workload.Ending {
		return workload.Ending{Pod: name, Result: podrunner.Result{Outcome: outcome, Message: name}}
	}
	job := func(end batchv1.JobConditionType, succeeded int32) *batchv1.Job {
		return &batchv1.Job{
			Status: batchv1.JobStatus{
				Succeeded: succeeded, Conditions: []batchv1.JobCondition{{Type: end, Status: corev1.ConditionTrue}},
			},
		}
	}
	for name, test := range map[string]struct {
		job     *batchv1.Job
		endings []workload.Ending
		fatal   *workload.Ending
		outcome podrunner.Outcome
		pod     string
	}{
		"an ignored failure is no failure": {
			job(batchv1.JobComplete, 1), []workload.Ending{pod("a", podrunner.Failed), pod("b", podrunner.Succeeded)}, nil, podrunner.Succeeded, "b",
		},
		"a success that nobody saw does not count": {
			job(batchv1.JobComplete, 2), []workload.Ending{pod("a", podrunner.Succeeded)}, nil, podrunner.Lost, "",
		},
		"the pod that failed explains more than those deleted for it": {
			job(batchv1.JobFailed, 0), []workload.Ending{pod("a", podrunner.Failed), pod("b", podrunner.Interrupted)}, nil, podrunner.Failed, "a",
		},
		"even if one of those ended first, with exit 0": {
			job(batchv1.JobFailureTarget, 0), []workload.Ending{pod("b", podrunner.Interrupted), pod("a", podrunner.Failed)},
			ending(podrunner.Interrupted, podrunner.ReasonPodDeleted, ""), podrunner.Failed, "a",
		},
		"a deleted pod explains more than one stopped for it": {
			job(batchv1.JobFailed, 0), []workload.Ending{pod("a", podrunner.Interrupted), pod("b", podrunner.Interrupted)},
			&workload.Ending{Pod: "a", Result: podrunner.Result{Outcome: podrunner.Interrupted, Reason: podrunner.ReasonPodDeleted}}, podrunner.Interrupted, "a",
		},
		"a timeout between ignored failures shows the last of them": {
			&batchv1.Job{}, []workload.Ending{pod("a", podrunner.Failed)}, ending(podrunner.TimedOut, "", ""), podrunner.TimedOut, "a",
		},
	} {
		NewWithT(t).Expect(verdict(test.job, test.endings, test.fatal)).
			To(And(HaveField("Outcome", test.outcome), HaveField("Pod", test.pod)), name)
	}
}

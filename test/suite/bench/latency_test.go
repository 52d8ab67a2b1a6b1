package bench

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
)

const sampleCount = 30

var hasWholeLogs = HaveField("Status.Steps", HaveEach(HaveField("Attempts", ConsistOf(And(
	HaveField("Result.Logs.Secret", Not(BeEmpty())), HaveField("Result.Logs.Problem", BeEmpty()))))))

// BenchmarkLatency takes turns among the floor and the triggers, so that a change in the machine's mood hits all alike.
func BenchmarkLatency(b *testing.B) {
	r := newBench(b)
	s, controller, pod := r.newStopwatch(&corev1.ConfigMap{}), r.launch(), fleet.Shell("echo done")
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("two", pod, "a", "b"))).To(Succeed())
	bare, begin := s.bareLoop("floor", sampleCount, pod)
	members := map[fleet.Trigger][]*fleet.Member{}
	for _, trigger := range fleet.Triggers {
		members[trigger] = r.arm(controller, trigger, "two", string(trigger), sampleCount)
	}

	var floor, helm, helmPod samples
	start, next, release := map[fleet.Trigger]samples{}, map[fleet.Trigger]samples{}, map[fleet.Trigger]samples{}
	for i := range sampleCount {
		r.Expect(begin(bare[i])).To(Succeed())
		floor = append(floor, s.holder(bare[i], "gone").Sub(s.pod(bare[i], bareStep, "succeeded")))
		for _, trigger := range fleet.Triggers {
			member := members[trigger][i]
			r.Expect(member.Delete(r.ctx)).To(Succeed())
			release[trigger] = append(release[trigger], s.holder(member, "gone").Sub(s.pod(member, "b", "succeeded")))
			start[trigger] = append(start[trigger], s.pod(member, "a", "created").Sub(s.holder(member, "deleted")))
			next[trigger] = append(next[trigger], s.pod(member, "b", "created").Sub(s.pod(member, "a", "succeeded")))
			r.Expect(member.Teardown(r.ctx)).To(hasWholeLogs)
		}
		helm, helmPod = append(helm, s.helm("Job", i)), append(helmPod, s.helm("Pod", i))
	}
	terraformer := s.terraformer(sampleCount)

	note("Pod done to release: Gardener's Terraformer", terraformer)
	note("Pod done to release: Helm's pre-delete hook, as a Job", helm)
	note("Pod done to release: Helm's pre-delete hook, as a bare Pod", helmPod)
	note("Pod done to release: the floor", floor)
	for _, trigger := range fleet.Triggers {
		ours := release[trigger].median()
		judge(fmt.Sprintf("Pod done to release: %s trigger", trigger), "20× sooner than the Job", helm.median() >= 20*ours,
			"%s: %.1f× sooner than the Job, %.1f× the floor", release[trigger], helm.median()/ours, ours/floor.median())
		judge(fmt.Sprintf("The same, beside the bare Pod: %s trigger", trigger), "No slower", ours <= helmPod.median(),
			"%.2f× its time", ours/helmPod.median())
		nearFloor := func(what string, taken samples) {
			judge(fmt.Sprintf("%s: %s trigger", what, trigger), "At most 8× the floor", taken.median() <= 8*floor.median(),
				"%s: %.1f× the floor", taken, taken.median()/floor.median())
		}
		nearFloor("Deletion to pod created", start[trigger])
		nearFloor("A step's end to the next pod", next[trigger])
	}
}

func BenchmarkDiagnosis(b *testing.B) {
	r, pod := newBench(b), fleet.Shell("true")
	s, controller := r.newStopwatch(&v1alpha1.Teardown{}), r.launch()
	pod.Containers[0].Image = "localhost/Not A Name"
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("invalid", pod, "a"))).To(Succeed())
	var taken samples
	for _, trigger := range fleet.Triggers {
		for _, member := range r.arm(controller, trigger, "invalid", string(trigger), sampleCount/2) {
			r.Expect(member.Delete(r.ctx)).To(Succeed())
			taken = append(taken, s.when(string(member.UID), "blocked").Sub(s.pod(member, "a", "invalid")))
		}
	}
	judge("The kubelet reports an invalid image name, to `Blocked`", "1 s", taken.quantile(99) <= 1000, "%s", taken)
}

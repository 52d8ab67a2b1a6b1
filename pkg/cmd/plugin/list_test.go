package plugin

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// newFleet has three clusters that one step blocks, and one in each other state.
func newFleet(t *testing.T) client.Client {
	g, c := NewWithT(t), newClient(t)
	var list v1alpha1.TeardownList
	g.Expect(c.List(t.Context(), &list)).To(Succeed())
	for _, blocked := range list.Items {
		blocked.Status.Message, blocked.Status.Conditions[0].Reason = "dns/records failed for "+blocked.Name, "StepKeepsFailing"
		g.Expect(c.Update(t.Context(), &blocked)).To(Succeed())
	}
	condition := func(kind string, status metav1.ConditionStatus, reason string) []metav1.Condition {
		return []metav1.Condition{{Type: kind, Status: status, Reason: reason, Message: "no \x1b[2Jtoken"}}
	}
	for name, status := range map[string]v1alpha1.TeardownStatus{
		"clean":   {Phase: v1alpha1.PhaseSucceeded, Message: "all is well", Steps: []v1alpha1.StepStatus{{Phase: v1alpha1.StepSucceeded, Message: "a step is done"}}},
		"leaky":   {Phase: v1alpha1.PhaseIncomplete, Message: "left over: a disk"},
		"paused":  {Phase: v1alpha1.PhaseArmed, Message: "it is paused", Conditions: condition(v1alpha1.ConditionBlocked, metav1.ConditionTrue, "PausedOrMoving")},
		"unready": {Phase: v1alpha1.PhaseArmed, Plan: make([]v1alpha1.PlannedStep, 2), Conditions: condition(v1alpha1.ConditionReady, metav1.ConditionFalse, "InputMissing")},
	} {
		other := teardown(name+"-1", "team-c", name, start)
		other.Status, other.Spec.Cluster.Labels = status, map[string]string{"name": name}
		g.Expect(c.Create(t.Context(), other)).To(Succeed())
	}
	return c
}

func TestListPutsFirstWhatNeedsAttentionAndFilters(t *testing.T) {
	c := newFleet(t)
	for args, want := range map[string]string{
		"list -n team-c": `^CLUSTER +PHASE +STEPS +AGE +BLOCKER\nteam-c/paused +Armed .* it is paused\nteam-c/leaky +Incomplete .* a disk\n` +
			`team-c/unready +Armed +0/2 .* no \\x1b\[2Jtoken\nteam-c/clean +Succeeded +1/1 .* -\n$`,
		"list --not-ready -o wide":       `^CLUSTER +KIND +TEARDOWN .*\nteam-c/unready +Demo.example.com +unready-1 .*\n$`,
		"list --phase=blocked -n team-b": `^CLUSTER.*\nteam-b/prod +Blocked +0/1 .*\n$`,
		"list --phase=Blocked -n team-c": `^CLUSTER.*\nteam-c/paused +Armed .*\n$`,
		"status clean-1 -n team-b":       `no Teardown or cluster is named "team-b/clean-1"`,
		"list -l name=leaky -o json":     `(?s)"kind": "TeardownList".*"name": "leaky-1"`,
		"list -l name=none":              `^No Teardown matches`,
		"list --phase=Stuck":             `--phase: "Stuck" is none of`,
		"list -o table":                  `"table" .*output.* it is none of`,
	} {
		output, _ := execute(c, args)
		NewWithT(t).Expect(output).To(MatchRegexp(want), args)
	}
}

func TestListGroupsAFleetByCause(t *testing.T) {
	NewWithT(t).Expect(execute(newFleet(t), "list --by-cause")).To(Equal(`3 clusters: dns/records ContainerFailed
  team-a/prod, team-a/prod, team-b/prod
  For example: dns/records failed for prod-1

1 cluster: PausedOrMoving
  team-c/paused
  For example: it is paused
`))
}

func TestTheExitCodeSaysHowATeardownEnded(t *testing.T) {
	c := newFleet(t)
	for args, want := range map[string]struct {
		code int
		says string
	}{
		"wait clean":                    {0, "Succeeded: all is well"},
		"watch clean":                   {0, "Z a step is done\n"},
		"wait nobody":                   {1, "no Teardown or cluster is named"},
		"wait leaky":                    {2, "Incomplete: left over: a disk"},
		"wait prod-1 --fail-if-blocked": {3, "Blocked: dns/records failed"},
		"wait prod-1 --timeout=1ms":     {4, "timed out while Blocked"},
	} {
		output, err := execute(c, args)
		NewWithT(t).Expect(ExitCode(err)).To(Equal(want.code), args)
		NewWithT(t).Expect(output).To(ContainSubstring(want.says))
	}
}

func TestProgressCountsOnlyTheStepsThatSucceeded(t *testing.T) {
	status := v1alpha1.TeardownStatus{Steps: []v1alpha1.StepStatus{
		{Phase: v1alpha1.StepSucceeded}, {Phase: v1alpha1.StepAbandoned}, {Phase: v1alpha1.StepSkipped},
	}}

	NewWithT(t).Expect(progress(status)).To(Equal("1/3"))
}

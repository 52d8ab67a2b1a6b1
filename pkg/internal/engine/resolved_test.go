package engine

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestWhatAnAttemptResolvesCountsOnlyOnceItsStepHasSucceeded(t *testing.T) {
	resources := []v1alpha1.Thing{{Kind: "LoadBalancer", ID: "1"}}
	for name, test := range map[string]struct {
		second v1alpha1.Result
		left   []v1alpha1.Thing
	}{
		"given up":  {failure, resources},
		"succeeded": {success, nil},
	} {
		w := newWorld(t, "a", "b")
		w.Plan.Steps[1].Definition = v1alpha1.Step{OnFailure: v1alpha1.FailureContinues, MaxAttempts: 2}
		w.decide()
		w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeIncomplete, Details: &v1alpha1.Details{Leftovers: resources}})

		w.finish("b", v1alpha1.Result{
			Outcome: v1alpha1.OutcomeFailed, Reason: "VerifyFailed", Details: &v1alpha1.Details{Resolved: resources},
		})

		w.Expect(w.step("a").Leftovers).To(Equal(resources), name)
		w.Now = w.last.WakeAt
		w.decide()
		w.finish("b", test.second)
		w.Expect(w.step("a").Leftovers).To(Equal(test.left), name)
	}
}

func TestLeftoversBeyondTheListedOnesAreResolvedToo(t *testing.T) {
	var disks []v1alpha1.Thing
	for i := range 1000 {
		disks = append(disks, v1alpha1.Thing{Kind: "Volume", ID: strconv.Itoa(i)})
	}
	for name, test := range map[string]struct {
		order    []string
		resolved int
	}{
		"all": {[]string{"a", "b"}, 1000}, "all, beforehand": {[]string{"b", "a"}, 1000}, "all but one": {[]string{"a", "b"}, 999},
	} {
		w := newWorld(t, "a", "b")
		w.decide()
		results := map[string]v1alpha1.Result{
			"a": {Outcome: v1alpha1.OutcomeIncomplete, Details: &v1alpha1.Details{Leftovers: disks}},
			"b": {Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Resolved: disks[:test.resolved]}},
		}

		for _, step := range test.order {
			w.finish(step, results[step])
			w.Expect(len(w.step("a").Leftovers)).To(BeNumerically("<=", 51), name)
		}

		w.Expect(w.step("a").Leftovers).To(ConsistOf(disks[test.resolved:]), name)
		w.Expect(w.confirmClean().Phase == v1alpha1.PhaseSucceeded).To(Equal(test.resolved == len(disks)), name)
	}
}

func TestWhatOneRegionLacksStaysALeftoverOfAnother(t *testing.T) {
	disk, absent := []v1alpha1.Thing{
		{Kind: "Volume", ID: "1", Where: "north"},
	}, []v1alpha1.Thing{
		{Kind: "Volume", ID: "1", Where: "south"},
	}
	results := map[string]v1alpha1.Result{
		"has":   {Outcome: v1alpha1.OutcomeIncomplete, Details: &v1alpha1.Details{Leftovers: disk}},
		"lacks": {Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Resolved: absent}},
	}
	for _, order := range [][]string{{"has", "lacks"}, {"lacks", "has"}} {
		w := newWorld(t, order...)
		w.decide()

		for _, region := range order {
			w.finish(region, results[region])
		}

		w.Expect(w.step("has").Leftovers).To(Equal(disk), order[0])
	}
}

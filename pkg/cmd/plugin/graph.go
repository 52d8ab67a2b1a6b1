package plugin

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// describeGraph numbers the steps by their depth, so those with one number can run side by side. It
// counts those that would fail.
func describeGraph(out io.Writer, steps []v1alpha1.RehearsedStep, detail func(v1alpha1.RehearsedStep) string) (faults int) {
	depths := map[string]int{}
	var depthOf func(step v1alpha1.RehearsedStep) int
	depthOf = func(step v1alpha1.RehearsedStep) int {
		id := step.Policy + "/" + step.Name
		if depths[id] == 0 {
			depths[id] = 1
			for _, other := range steps {
				if slices.Contains(step.After, other.Policy) || other.Policy == step.Policy && slices.Contains(step.DependsOn, other.Name) {
					depths[id] = max(depths[id], depthOf(other)+1)
				}
			}
		}
		return depths[id]
	}
	for _, step := range slices.SortedStableFunc(slices.Values(steps), func(a, b v1alpha1.RehearsedStep) int { return cmp.Compare(depthOf(a), depthOf(b)) }) {
		fmt.Fprintf(out, "\n%d. %s/%s (%s)%s\n", depthOf(step), step.Policy, step.Name, step.Kind, describeOrder(step.PlannedStep))
		body := step.Message
		if step.Outcome != "" && step.Outcome != v1alpha1.OutcomeSucceeded {
			faults++
			body = "FAILS: " + body
		}
		for line := range strings.Lines(strings.TrimSpace(body + "\n" + detail(step))) {
			fmt.Fprintf(out, "   %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return faults
}

func describeOrder(step v1alpha1.PlannedStep) string {
	first := slices.Clone(step.DependsOn)
	for _, policy := range step.After {
		first = append(first, "policy "+policy)
	}
	if len(first) == 0 {
		return ""
	}
	return ", after " + strings.Join(first, ", ")
}

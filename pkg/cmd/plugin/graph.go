package plugin

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// describeGraph numbers the steps by their depth, so those with one number can run side by side.
func describeGraph(out io.Writer, steps []stepReport) {
	depths := map[string]int{}
	var depthOf func(step stepReport) int
	depthOf = func(step stepReport) int {
		id := step.Policy + "/" + step.Name
		if depths[id] == 0 {
			depths[id] = 1
			for _, other := range steps {
				if plan.IsLate(step.Stage) && !plan.IsLate(other.Stage) ||
					other.Stage == step.Stage && (slices.Contains(step.After, other.Policy) || other.HoldsAll && !step.HoldsAll) ||
					other.Policy == step.Policy && slices.Contains(step.DependsOn, other.Name) {
					depths[id] = max(depths[id], depthOf(other)+1)
				}
			}
		}
		return depths[id]
	}
	byDepth := func(a, b stepReport) int { return cmp.Compare(depthOf(a), depthOf(b)) }
	for _, step := range slices.SortedStableFunc(slices.Values(steps), byDepth) {
		first := slices.Clone(step.DependsOn)
		for _, policy := range step.After {
			first = append(first, "policy "+policy)
		}
		if plan.IsLate(step.Stage) {
			first = append(first, "the deletion of the infrastructure")
		}
		fmt.Fprintf(out, "\n%d. %s/%s (%s)%s\n", depthOf(step), step.Policy, step.Name, step.Kind,
			phrase.Optional(", after %s", strings.Join(first, ", ")))
		fmt.Fprint(out, phrase.Optional("   when: %s\n", strings.Join(strings.Fields(step.When), " ")))
		if step.HoldsAll {
			fmt.Fprintln(out, "   Every other step waits for this one.")
		}
		body := step.Message
		if step.Fails {
			body = "FAILS: " + body
		}
		for line := range strings.Lines(strings.TrimSpace(body + "\n" + step.Log)) {
			fmt.Fprintf(out, "   %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
}

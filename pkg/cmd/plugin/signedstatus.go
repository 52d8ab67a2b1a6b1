package plugin

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

// describeSigned gives the verdict first, and the detail below it.
func describeSigned(r signed.Receipt) string {
	var out strings.Builder
	// A value stays on its line, so that it cannot pose as another line of the receipt.
	row := func(title, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s%s\n", title, printable.Line(value, 2000))
		}
	}
	row("", string(r.Verdict.Phase)+": "+r.Verdict.Message)
	overrides := overridesIn(r)
	row("Resolved:  ", describeResolved(overrides))
	row("\nCluster:   ", fmt.Sprintf("%s (%s, UID %s)", qualifiedName(r.Cluster), r.Cluster.Kind, r.Cluster.UID))
	row("Teardown:  ", fmt.Sprintf("%s, revision %d", r.Teardown, r.Revision))
	row("Seed:      ", r.Seed)
	row("Confirmed: ", phrase.Optional("by %s", r.Cluster.DeletionConfirmedBy()))
	row("Finished:  ", receipt.Stamp(r.Verdict.FinishedAt.Time))
	for _, earlier := range r.EarlierVerdicts {
		row("Earlier:   ", fmt.Sprintf("%s at %s", earlier.Phase, receipt.Stamp(earlier.FinishedAt.Time)))
	}
	for _, policy := range r.Policies {
		row(
			"Policy:    ",
			policy.Name+phrase.Optional(" (%s)", string(policy.Mode))+phrase.Optional(" sha256:%s", policy.Digest.SHA256),
		)
	}
	if r.ForOwner {
		row("Copy:      ", "the owner's; the operators have the whole receipt")
	}
	for _, step := range r.Steps {
		row("\n", fmt.Sprintf("%s: %s", step.ID(), step.Phase)+phrase.Optional(" (%s)", step.Reason))
		row("  ", step.Message)
		if place := step.Looked; place != nil {
			row(
				"  Looked in: ",
				fmt.Sprintf("account %s, region %s, at %s", place.Account, place.Region, strings.Join(place.Kinds, ", ")),
			)
		}
	}
	if len(r.Findings)+r.Omitted.Left+r.Omitted.Other > 0 {
		fmt.Fprintln(&out)
	}
	for _, finding := range r.Findings {
		row("", fmt.Sprintf("%s: %s", finding.State, receipt.Describe(finding.Thing)))
	}
	if r.Omitted != (signed.Omitted{}) {
		row("Not named here: ", fmt.Sprintf("%d left, and %d kept or deleted", r.Omitted.Left, r.Omitted.Other))
	}
	for i, override := range overrides {
		if i == 0 {
			fmt.Fprintln(&out, "\nOverrides:")
		}
		row("  "+receipt.Stamp(override.At)+"  ", engine.DescribeOverride(override.Override, ""))
	}
	return out.String()
}

// overridesIn gives a receipt's overrides in the form that a Teardown has.
func overridesIn(r signed.Receipt) (overrides []plan.AcceptedOverride) {
	for _, override := range r.Overrides {
		overrides = append(overrides, plan.AcceptedOverride{At: override.At.Time, Override: v1alpha1.Override{
			Action: override.Action, Step: override.Step, Leftover: override.Leftover, Reason: override.Reason,
			By: cmp.Or(override.By, "an operator"),
		}})
	}
	return overrides
}

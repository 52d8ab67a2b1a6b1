package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// Summary says where the report has looked, and how much is left there. It is for a report without an error.
func (r Report) Summary() string {
	left := "nothing is left"
	if count := len(r.In(Left)); count > 0 {
		left = fmt.Sprintf("%d left", count)
	} else if len(r.NotChecked()) > 0 {
		left = "nothing could be checked"
		if slices.ContainsFunc(r.Looked, func(place Place) bool { return len(place.Kinds) > 0 }) {
			left = "nothing is left of the kinds that were checked"
		}
	} else if len(r.Unattributed) > 0 {
		left = "nothing with the cluster's ID is left"
	}
	return fmt.Sprintf("asked %s: %d deleted, %d kept, %s", r.DescribePlaces(), len(r.In(Deleted)), len(r.In(Kept)), left)
}

// DescribePlaces names a few places of one account, and counts more.
func (r Report) DescribePlaces() string {
	const maxNamed = 4
	places, accounts, regions := []string{r.String()}, map[string]bool{}, map[string]bool{}
	for _, place := range r.Looked {
		if len(place.Kinds)+len(place.NotChecked) == 0 {
			continue
		}
		if accounts[place.Account], regions[place.Region] = true, true; place.Location != r.Location {
			places = append(places, "region "+place.Region)
		}
	}
	if len(accounts) > 1 || len(places) > maxNamed {
		return phrase.Count(len(accounts), "account") + " in " + phrase.Count(len(regions), "region")
	}
	return strings.Join(places, " and ")
}

// Remarks are what a reader has to know beside the resources, one sentence each.
func (r Report) Remarks() (remarks []string) {
	for _, cluster := range r.Clusters {
		switch {
		case cluster.NoTrace:
			remarks = append(remarks, "found no trace of cluster "+cluster.ID+"; check the ID, the account and the region"+
				phrase.Optional("; similar IDs: %s", strings.Join(cluster.Similar, ", ")))
		case cluster.Life == Alive:
			remarks = append(remarks, "cluster "+cluster.ID+" is alive: "+cluster.Why)
		case cluster.Life == Unsure:
			remarks = append(remarks, "cluster "+cluster.ID+" may be alive: "+cluster.Why)
		}
	}
	return append(remarks, r.Coverage()...)
}

// Coverage says what was looked at, and what was seen and is not counted as left.
func (r Report) Coverage() (remarks []string) {
	// Hundreds of places mostly say the same.
	var sentences []string
	regions := map[string][]string{}
	for _, place := range r.Looked {
		for _, sentence := range place.describe() {
			if regions[sentence] == nil {
				sentences = append(sentences, sentence)
			}
			if !slices.Contains(regions[sentence], place.Region) {
				regions[sentence] = append(regions[sentence], place.Region)
			}
		}
	}
	for _, sentence := range sentences {
		remarks = append(remarks, strings.Replace(sentence, ":", " in "+phrase.List(regions[sentence])+":", 1))
	}
	if len(r.Platform) > 0 {
		remarks = append(remarks, "for the cluster's platform to delete: "+describeFindings(r.Platform))
	}
	if len(r.Unattributed) > 0 {
		remarks = append(remarks, "of no known cluster: "+describeFindings(r.Unattributed))
	}
	return remarks
}

func (p Place) describe() (remarks []string) {
	if len(p.Kinds) > 0 {
		remarks = append(remarks, "listed: "+JoinKinds(p.Kinds)+
			phrase.Optional("; searched for the ID: %s", strings.Join(p.Searched, ", ")))
	}
	for _, cause := range p.NotSearched {
		remarks = append(remarks, "not searched: "+cause)
	}
	return remarks
}

// describeFindings counts each kind, and names the first resources.
func describeFindings(findings []Finding) string {
	ids := map[Kind][]string{}
	for _, finding := range findings {
		ids[finding.Kind] = append(ids[finding.Kind], finding.ID)
	}
	var parts []string
	for _, kind := range allKinds {
		if len(ids[kind]) > 0 {
			parts = append(parts, phrase.Count(len(ids[kind]), string(kind))+" ("+phrase.List(ids[kind])+")")
		}
	}
	return strings.Join(parts, ", ")
}

// DescribeNotChecked names each cause once, with its kinds. Missing permissions count as one cause.
func DescribeNotChecked(all []NotChecked) string {
	var causes, permissions []string
	kinds := map[string][]Kind{}
	for _, one := range all {
		if one.Permission != "" {
			permissions = append(permissions, one.Permission)
		}
	}
	permissions = slices.Compact(slices.Sorted(slices.Values(permissions)))
	for _, one := range all {
		cause := one.Cause
		if one.Permission != "" && len(permissions) > 1 {
			cause = "the credentials lack " + strings.Join(permissions, ", ")
		}
		if kinds[cause] == nil {
			causes = append(causes, cause)
		}
		kinds[cause] = append(kinds[cause], one.Kind)
	}
	for i, cause := range causes {
		causes[i] = cause + " (not checked: " + JoinKinds(kinds[cause]) + ")"
	}
	return phrase.Join(causes...)
}

// JoinKinds names each kind once.
func JoinKinds(kinds []Kind) string {
	var names []string
	for _, kind := range slices.Compact(slices.SortedFunc(slices.Values(kinds), CompareKinds)) {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

// Table is for people. It is empty if there are no findings.
func Table(findings []Finding) string {
	const maxCell = 400
	if len(findings) == 0 {
		return ""
	}
	hasClusters := slices.ContainsFunc(findings, func(f Finding) bool { return f.ClusterID != "" })
	hasRegions := slices.ContainsFunc(findings, func(f Finding) bool { return f.Region != findings[0].Region })
	hasAccounts := slices.ContainsFunc(findings, func(f Finding) bool { return f.Account != findings[0].Account })
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	writeRow := func(cluster, account, region string, cells ...string) {
		if hasRegions {
			cells = slices.Insert(cells, 0, region)
		}
		if hasAccounts {
			cells = slices.Insert(cells, 0, account)
		}
		if hasClusters {
			cells = slices.Insert(cells, 0, cluster)
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(printable.Line(cell, maxCell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	writeRow("CLUSTER", "ACCOUNT", "REGION", "KIND", "ID", "NAME", "STATE", "REASON")
	for _, f := range findings {
		writeRow(f.ClusterID, f.Account, f.Region, string(f.Kind), f.ID, f.Name, string(f.State), f.Reason)
	}
	_ = table.Flush() // a Builder cannot fail
	return out.String()
}

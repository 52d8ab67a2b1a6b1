package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const clusterUnknown = "(cluster unknown)"

func (p *program) orphans(
	ctx context.Context,
	request api.Request,
	flags *pflag.FlagSet,
) (report api.Report, err error) {
	orphans := &api.Orphans{Before: time.Now().Add(-time.Duration(p.olderThan))}
	if flags.Changed("living") {
		if orphans.Living, err = readLiving(p.living, p.in); err != nil {
			return report, invalid("--living", err)
		}
	}
	if orphans.Match, err = readPatterns(p.match); err != nil {
		return report, invalid("--match", err)
	}
	if p.planFile != "" && orphans.Living == nil && len(orphans.Match) == 0 {
		return report, invalid("--out", errors.New("the cloud cannot show that a cluster is dead; add --living or --match"))
	}
	request.Action, request.Orphans = api.List, orphans
	job, err := p.job(request, nil)
	if err != nil {
		return report, err
	}
	report, err = p.run(ctx, job)
	// Dearest first. A cluster that has left only what is meant to stay is no orphan to show.
	report.Clusters = slices.DeleteFunc(report.Clusters, func(cluster api.Cluster) bool {
		has := func(finding api.Finding) bool { return slices.Contains(finding.ClusterIDs(), cluster.ID) }
		return cluster.Left == 0 && !slices.ContainsFunc(report.Resources, has) && !slices.ContainsFunc(report.Platform, has)
	})
	slices.SortStableFunc(report.Clusters, func(a, b api.Cluster) int {
		return cmp.Or(
			cmp.Compare(*cmp.Or(b.MonthlyCost, new(0.0)), *cmp.Or(a.MonthlyCost, new(0.0))),
			cmp.Compare(b.Left, a.Left),
		)
	})
	return report, p.writePlan(ctx, request, report, err)
}

func readPatterns(values []string) ([]string, error) {
	patterns, err := readList(values)
	if err == nil && (len(values) > 0 && len(patterns) == 0 || slices.Contains(values, "")) {
		return nil, errors.New("it is empty")
	}
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return patterns, err
}

// clusterTable has one line for each cluster, and a total.
func clusterTable(report api.Report) string {
	if len(report.Clusters)+len(report.Unattributed) == 0 {
		return ""
	}
	var out strings.Builder
	var total, unknown api.Cost
	table, places := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0), map[string][]api.Location{}
	note := func(id string, finding api.Finding) {
		if !slices.Contains(places[id], finding.Location()) {
			places[id] = append(places[id], finding.Location())
		}
	}
	for _, finding := range slices.Concat(report.Resources, report.Platform) {
		for _, id := range finding.ClusterIDs() {
			note(id, finding)
		}
	}
	for _, finding := range report.Unattributed {
		unknown.Add(finding)
		note(clusterUnknown, finding)
	}
	for _, finding := range slices.Concat(report.Resources, report.Unattributed) {
		total.Add(finding)
	}
	fmt.Fprintln(table, "CLUSTER\tWHERE\tLIFE\tAGE\tLEFT\tUSD/MONTH")
	for _, cluster := range report.Clusters {
		age := "-"
		if !cluster.Newest.IsZero() {
			age = duration.HumanDuration(max(0, time.Since(cluster.Newest)))
		}
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\t%s\t%d\t%s\n",
			printable.Line(cluster.ID, 300),
			describePlaces(places[cluster.ID]),
			cluster.Life,
			age,
			cluster.Left,
			describeCost(cluster.Cost),
		)
	}
	if unknown.Left > 0 {
		fmt.Fprintf(
			table,
			"%s\t%s\t-\t-\t%d\t%s\n",
			clusterUnknown,
			describePlaces(places[clusterUnknown]),
			unknown.Left,
			describeCost(unknown),
		)
	}
	fmt.Fprintf(table, "TOTAL\t\t\t\t%d\t%s\n", total.Left, describeCost(total))
	_ = table.Flush() // it writes to memory
	return out.String()
}

func describePlaces(places []api.Location) string {
	if len(places) != 1 {
		return phrase.Count(len(places), "place")
	}
	return printable.Line(places[0].Account+"/"+places[0].Region, 100)
}

func describeCost(cost api.Cost) string {
	switch {
	case cost.Left == 0:
		return "-"
	case cost.MonthlyCost == nil:
		return "no price"
	case cost.Unpriced > 0:
		return fmt.Sprintf("%.2f + %d without a price", *cost.MonthlyCost, cost.Unpriced)
	}
	return fmt.Sprintf("%.2f", *cost.MonthlyCost)
}

// orphansRemarks are short, because the table is the answer.
func orphansRemarks(report api.Report) (remarks []string) {
	if len(report.UnmatchedLiving) > 0 {
		remarks = append(remarks, "these entries of --living match nothing here: "+strings.Join(report.UnmatchedLiving, ", "))
	}
	var kinds []api.Kind
	for _, place := range report.Looked {
		kinds = append(kinds, place.Kinds...)
	}
	if len(kinds) == 0 {
		return remarks
	}
	remarks = append(remarks, "asked "+report.DescribePlaces()+" for: "+api.JoinKinds(kinds))
	if len(report.Clusters)+len(report.Unattributed) > 0 {
		return append(remarks, "costs are estimates"+phrase.Optional(": %s", report.Prices), "for each resource, add -o csv")
	} else if report.Error == "" {
		return append(remarks, "no dead cluster has left any of these")
	}
	return remarks
}

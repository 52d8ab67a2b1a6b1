package plugin

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

const leftoversVersion = 1

// leftoversReport is read by scripts, so fields may only be added.
type leftoversReport struct {
	Version   int           `json:"version"`
	Leftovers []leftoverRow `json:"leftovers"`
}

type leftoverRow struct {
	Namespace   string    `json:"namespace"`
	Cluster     string    `json:"cluster"`
	ClusterKind string    `json:"clusterKind"`
	ClusterUID  types.UID `json:"clusterUID"`
	Teardown    string    `json:"teardown"`
	// FinishedAt is when the teardown first ended.
	FinishedAt time.Time `json:"finishedAt"`
	Step       string    `json:"step"`
	Kind       string    `json:"kind"`
	ID         string    `json:"id"`
	Note       string    `json:"note"`
	// Seed is set for a row that is not from the current cluster's own Teardowns.
	Seed string `json:"seed,omitempty"`
}

func leftoversCommand(src sources) *cobra.Command {
	var since model.Duration
	output := choice{allowed: []string{"json", "csv"}}
	command := &cobra.Command{
		Use:   "leftovers",
		Short: "List all that finished teardowns have left behind",
		Long: "List all that finished teardowns have left behind, newest first. A step that was not done is listed with the\n" +
			"kind Step, because what it had to remove is unknown. \"rerun\" and \"resolve\" take entries off the list.",
		Args: cobra.NoArgs,
		RunE: src.run(func(_ context.Context, s *session, entries []entry) error {
			rows := slices.DeleteFunc(leftoverRows(entries), func(row leftoverRow) bool {
				return since != 0 && s.now().Sub(row.FinishedAt) > time.Duration(since)
			})
			switch {
			case output.value == "json":
				return printJSON(s.Out, leftoversReport{Version: leftoversVersion, Leftovers: rows})
			case output.value == "csv":
				return printLeftoversAsCSV(s.Out, rows, comeFromElsewhere(entries))
			case len(rows) == 0:
				_, err := fmt.Fprintln(s.ErrOut, "No receipt has an open leftover.")
				return err
			}
			return printLeftovers(s.Out, rows, s.now(), comeFromElsewhere(entries))
		}),
	}
	command.Flags().Var(&since, "since", "Only teardowns that ended within this time, such as 12h or 30d")
	output.addTo(command)
	src.addTo(command)
	return command
}

func (e entry) openLeftovers() (open []engine.Leftover) {
	if e.signed == nil {
		return engine.OpenLeftovers(&e.Teardown)
	}
	for _, finding := range e.signed.Findings {
		if finding.State == signed.Left {
			open = append(open, engine.Leftover{Thing: finding.Thing, Step: finding.Step})
		}
	}
	if omitted := e.signed.Omitted.Left; omitted > 0 {
		more := statuslist.More
		more.Note = "this receipt does not name " + phrase.Count(omitted, "leftover")
		open = append(open, engine.Leftover{Thing: more})
	}
	return open
}

func leftoverRows(entries []entry) []leftoverRow {
	rows := []leftoverRow{}
	for _, teardown := range entries {
		cluster, finishedAt := teardown.Spec.Cluster, cmp.Or(teardown.Status.FinishedAt, &teardown.CreationTimestamp)
		if earlier := teardown.Status.EarlierVerdicts; len(earlier) > 0 {
			finishedAt = &earlier[0].FinishedAt
		}
		for _, leftover := range teardown.openLeftovers() {
			rows = append(rows, leftoverRow{
				Namespace: cluster.Namespace, Cluster: cluster.Name, ClusterKind: cluster.Kind, ClusterUID: cluster.UID,
				Teardown: teardown.Name, FinishedAt: finishedAt.UTC(),
				Step: leftover.Step, Kind: leftover.Kind, ID: leftover.ID, Note: leftover.Note, Seed: teardown.where(),
			})
		}
	}
	slices.SortStableFunc(rows,
		func(a, b leftoverRow) int {
			return cmp.Or(b.FinishedAt.Compare(a.FinishedAt), cmp.Compare(a.Teardown, b.Teardown))
		})
	return rows
}

func printLeftovers(out io.Writer, rows []leftoverRow, now time.Time, withSeeds bool) error {
	table := printers.GetNewTabWriter(out)
	printSeed := func(seed string) {
		if withSeeds {
			fmt.Fprint(table, cmp.Or(printable.Line(seed, 253), "-"), "\t")
		}
	}
	printSeed("SEED")
	fmt.Fprintln(table, "CLUSTER\tAGE\tSTEP\tKIND\tID\tNOTE")
	for _, row := range rows {
		printSeed(row.Seed)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			printable.Line(qualifiedName(v1alpha1.Cluster{Namespace: row.Namespace, Name: row.Cluster}), 320),
			duration.HumanDuration(now.Sub(row.FinishedAt)), cmp.Or(printable.Line(row.Step, 127), "-"),
			printable.Line(row.Kind, 63), printable.Line(row.ID, 1024), cmp.Or(printable.Line(row.Note, 100), "-"))
	}
	return table.Flush()
}

func printLeftoversAsCSV(out io.Writer, rows []leftoverRow, withSeeds bool) error {
	records := [][]string{
		{"namespace", "cluster", "clusterKind", "clusterUID", "teardown", "finishedAt", "step", "kind", "id", "note"},
	}
	if withSeeds {
		records[0] = append(records[0], "seed")
	}
	for _, row := range rows {
		record := []string{
			row.Namespace, row.Cluster, row.ClusterKind, string(row.ClusterUID), row.Teardown, receipt.Stamp(row.FinishedAt),
			row.Step, row.Kind, row.ID, row.Note, row.Seed,
		}[:len(records[0])]
		for i, cell := range record {
			record[i] = printable.CSVCell(cell)
		}
		records = append(records, record)
	}
	return csv.NewWriter(out).WriteAll(records)
}

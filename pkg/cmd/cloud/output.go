package cloud

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const maxLogLine = 1000

// log keeps standard output for the report.
func (p *program) log(line string) { fmt.Fprintln(p.errOut, printable.Line(line, maxLogLine)) }

// printers are by the value of --output.
var printers = map[string]func(p *program, command string, report api.Report) error{
	"": (*program).printTable, "table": (*program).printTable, "json": (*program).printJSON, "csv": (*program).printCSV,
}

func (p *program) printJSON(_ string, report api.Report) error {
	encoded, err := json.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintln(p.out, printable.JSON(string(encoded)))
	}
	return errors.Join(err, printSentences(p.errOut, p.afterword))
}

// printCSV has a row for each resource, and one for each place that was not checked.
func (p *program) printCSV(_ string, report api.Report) error {
	rows := [][]string{
		{
			"clusterID",
			"account",
			"region",
			"kind",
			"id",
			"name",
			"created",
			"size",
			"monthlyCost",
			"state",
			"deletable",
			"reason",
		},
	}
	for _, f := range slices.Concat(report.Resources, report.Platform, report.Unattributed) {
		var created, size, cost string
		if !f.Created.IsZero() {
			created = f.Created.Format(time.RFC3339)
		}
		if f.Size > 0 {
			size = strconv.FormatInt(f.Size, 10)
		}
		if f.MonthlyCost != nil {
			cost = strconv.FormatFloat(*f.MonthlyCost, 'f', 2, 64)
		}
		rows = append(rows, []string{
			f.ClusterID, f.Account, f.Region, string(f.Kind), f.ID, f.Name, created, size, cost, string(f.State),
			strconv.FormatBool(f.Deletable), f.Reason,
		})
	}
	for _, place := range report.Looked {
		if place.Error != "" {
			rows = append(rows, []string{1: place.Account, 2: place.Region, 9: "NotChecked", 11: place.Error})
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable.CSVCell(cell)
		}
	}
	return errors.Join(csv.NewWriter(p.out).WriteAll(rows), printSentences(p.errOut, p.afterword))
}

func (p *program) printTable(command string, report api.Report) error {
	// After Ctrl-C there may be thousands of these.
	rows := slices.DeleteFunc(
		slices.Clone(report.Resources),
		func(f api.Finding) bool { return f.Reason == api.NotReached },
	)
	table, sentences := api.Table(rows), report.Remarks()
	if rest := len(report.Resources) - len(rows); rest > 0 {
		sentences = append(
			sentences,
			"not yet asked to be deleted: "+phrase.Count(rest, "resource")+"; run the command again",
		)
	}
	switch {
	case command == "account":
		for _, place := range report.Looked {
			if place.Error == "" {
				sentences = append(sentences, "the credentials are for "+place.String())
			}
		}
	case command == "orphans":
		table, sentences = clusterTable(report), orphansRemarks(report)
	case p.network != "" && report.Error == "":
		sentences = append(
			sentences,
			fmt.Sprintf("in %s, %s is held by %s", report.Location, p.network, phrase.Count(len(rows), "resource")),
		)
	case report.IsFinished() && report.Account != "":
		sentences = append(sentences, report.Summary())
	}
	_, err := fmt.Fprint(p.out, table)
	return errors.Join(err, printSentences(p.out, slices.Concat(sentences, failedPlaces(report), p.afterword)))
}

// failedPlaces names all of them, by account. With one place, the command's error says it.
func failedPlaces(report api.Report) (sentences []string) {
	for i := 0; i < len(report.Looked) && len(report.Looked) > 1; {
		var regions []string
		account, cause := report.Looked[i].Account, ""
		for ; i < len(report.Looked) && report.Looked[i].Account == account; i++ {
			if place := report.Looked[i]; place.Error != "" {
				regions, cause = append(regions, cmp.Or(place.Region, "any region")), cmp.Or(cause, place.Error)
			}
		}
		if cause != "" {
			sentences = append(sentences, fmt.Sprintf("not checked in %s%s: %s", strings.Join(regions, ", "),
				phrase.Optional(" of account %s", account), printable.Line(cause, 200)))
		}
	}
	return sentences
}

func printSentences(out io.Writer, sentences []string) error {
	var all string
	for _, sentence := range sentences {
		all += printable.Line(strings.ToUpper(sentence[:1])+sentence[1:], maxLogLine) + ".\n"
	}
	_, err := fmt.Fprint(out, all)
	return err
}

// progressBar is nil unless out is a terminal. The bar goes when the listing is whole.
func progressBar(out io.Writer) func(done, total int) {
	const width, clearLine = 30, "\r\x1b[K"
	if file, isFile := out.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return func(done, total int) {
		if fmt.Fprint(out, clearLine); done < total {
			fmt.Fprintf(out, "[%-*s] %d of %d places", width, strings.Repeat("#", width*done/total), done, total)
		}
	}
}

func (p *program) confirm(ctx context.Context, request api.Request, plan api.Plan) bool {
	var clusters []string
	for _, deletion := range plan.Deletions {
		clusters = append(clusters, deletion.ClusterIDs()...)
	}
	if clusters = provider.SortedSet(clusters); len(clusters) == 0 {
		clusters = request.ClusterIDs
	}
	fmt.Fprintf(
		p.errOut,
		"%sDelete %s of cluster %s from %s? This cannot be undone. [y/N] ",
		api.Table(plan.Deletions),
		phrase.Count(
			len(plan.Deletions),
			"resource",
		),
		printable.Line(phrase.List(clusters), maxLogLine),
		printable.Line(phrase.List(plan.Places()), maxLogLine),
	)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(p.in).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

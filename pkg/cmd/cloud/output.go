package cloud

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxLogLine = 1000

// log keeps standard output for the report.
func (p *program) log(line string) { fmt.Fprintln(p.errOut, text.Line(line, maxLogLine)) }

func (p *program) print(command string, report api.Report) error {
	if p.output == "json" {
		encoded, err := json.MarshalIndent(report, "", "  ")
		if err == nil {
			_, err = fmt.Fprintln(p.out, text.PrintableJSON(string(encoded)))
		}
		return err
	}
	// After Ctrl-C there may be thousands of these.
	rows := slices.DeleteFunc(
		slices.Clone(report.Resources),
		func(f api.Finding) bool { return f.Reason == api.NotReached },
	)
	sentences := report.Remarks()
	if rest := len(report.Resources) - len(rows); rest > 0 {
		sentences = append(sentences, "not yet asked to be deleted: "+text.Count(rest, "resource")+"; run the command again")
	}
	if command == "account" && report.Error == "" {
		sentences = []string{"the credentials are for " + report.Location.String()}
	} else if report.IsFinished() {
		sentences = append(sentences, report.Summary())
	}
	out := api.Table(rows)
	for _, sentence := range sentences {
		out += text.Line(strings.ToUpper(sentence[:1])+sentence[1:], maxLogLine) + ".\n"
	}
	_, err := fmt.Fprint(p.out, out)
	return err
}

func (p *program) confirm(ctx context.Context, request api.Request, plan api.Plan) bool {
	var places []string
	for _, deletion := range plan.Deletions {
		if place := (api.Location{Account: deletion.Account, Region: deletion.Region}).String(); !slices.Contains(
			places,
			place,
		) {
			places = append(places, place)
		}
	}
	fmt.Fprintf(p.errOut, "%sDelete %s of cluster %s from %s? This cannot be undone. [y/N] ", api.Table(plan.Deletions),
		text.Count(len(plan.Deletions), "resource"), text.List(request.ClusterIDs), text.Line(text.List(places), maxLogLine))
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

package cloud

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxLogLine, maxPodMessage = 1000, 500

// log keeps standard output for the report. In a pod there is one stream, so that lines stay whole and in order.
func (p *program) log(line string) {
	out := p.errOut
	if p.terminationLog != "" {
		out = p.out
	}
	fmt.Fprintln(out, text.Line(line, maxLogLine))
}

func (p *program) print(command string, report cloud.Report) error {
	summary := report.Summary()
	if command == "account" {
		summary = "the credentials are for " + p.location.String()
	}
	switch {
	case p.terminationLog != "":
		return p.printForController(report, cmp.Or(report.Error, summary))
	case p.output == "json":
		encoded, err := json.MarshalIndent(report, "", "  ")
		if err == nil {
			_, err = fmt.Fprintln(p.out, text.PrintableJSON(string(encoded)))
		}
		return err
	case report.Error != "":
		summary = "" // the error follows
	default:
		summary = text.Line(strings.ToUpper(summary[:1])+summary[1:], maxLogLine) + ".\n"
	}
	_, err := fmt.Fprint(p.out, cloud.Table(report.Resources), summary)
	return err
}

func (p *program) printForController(report cloud.Report, message string) error {
	p.log(message)
	digest, err := cloud.PrintForController(p.out, report)
	if err != nil {
		return err
	}
	ending, err := json.Marshal(cloud.PodEnding{Message: text.Line(message, maxPodMessage), Digest: digest})
	if err != nil {
		return err
	}
	return os.WriteFile(p.terminationLog, ending, 0o644)
}

func (p *program) confirm(ctx context.Context, deletable []cloud.Finding) bool {
	fmt.Fprintf(p.errOut, "%sDelete %s of cluster %s from %s? This cannot be undone. [y/N] ", cloud.Table(deletable),
		text.Count(len(deletable), "resource"), p.clusterID, text.Line(p.location.String(), maxLogLine))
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

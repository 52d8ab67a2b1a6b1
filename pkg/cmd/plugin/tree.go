package plugin

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
)

// The marks of a timeline bar differ without colour too.
const (
	markSucceeded = "█"
	markFailed    = "▒"
	markRunning   = "►"
	markIdle      = "·"

	barWidth = 24
)

// describeTree has each policy's steps below it and, if wide, each step's attempts below that.
func describeTree(out io.Writer, status v1alpha1.TeardownStatus, now time.Time, wide bool) {
	if len(status.Steps) == 0 {
		return
	}
	var laidOut strings.Builder
	table, timeline := printers.GetNewTabWriter(&laidOut), receipt.TimelineOf(status, now)
	fmt.Fprintf(table, "STEP\tPHASE\tATTEMPTS\tTIMELINE (%s)\tLAST RESULT\n", timeline.Length())
	for i, step := range status.Steps {
		if i == 0 || status.Steps[i-1].Policy != step.Policy {
			fmt.Fprintf(table, "%s\t\t\t\t\n", step.Policy)
		}
		branch, stem := "├─ ", "│  "
		if i == len(status.Steps)-1 || status.Steps[i+1].Policy != step.Policy {
			branch, stem = "└─ ", "   "
		}
		fmt.Fprintf(table, "%s%s\t%s\t%d\t%s\t%s\n", branch, step.Name, step.Phase, engine.AttemptCount(step),
			bar(timeline, step.Attempts...), describeResult(engine.LastEnded(step)))
		for _, attempt := range step.Attempts {
			if wide {
				fmt.Fprintf(table, "%s  attempt %d\t\t\t%s\t%s\n", stem, attempt.Number, bar(timeline, attempt),
					describeResult(&attempt))
			}
		}
	}
	table.Flush()
	fmt.Fprintln(out)
	for line := range strings.Lines(laidOut.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

// bar gives every attempt at least one mark.
func bar(timeline receipt.Timeline, attempts ...v1alpha1.Attempt) string {
	marks := slices.Repeat([]string{markIdle}, barWidth)
	for _, attempt := range attempts {
		span, mark := timeline.Span(attempt), markFailed
		switch span.Outcome {
		case "":
			mark = markRunning
		case v1alpha1.OutcomeSucceeded:
			mark = markSucceeded
		}
		from := min(int(math.Round(span.From*barWidth)), barWidth-1)
		for i := from; i < max(from+1, int(math.Round(span.To*barWidth))); i++ {
			marks[i] = mark
		}
	}
	return strings.Join(marks, "")
}

func describeResult(attempt *v1alpha1.Attempt) string {
	if attempt == nil || attempt.Result == nil {
		return "-"
	}
	return fmt.Sprintf("%s after %s", attempt.Result.Reason, receipt.Took(*attempt))
}

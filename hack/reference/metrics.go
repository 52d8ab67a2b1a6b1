package main

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// nameHelpLabels follows the beginning of a declaration. The labels are strings, a slice of strings or a variable.
const nameHelpLabels = `"(?:teardown_)?(\w+)",\s+(?:Help: +)?"(.+?)",(?:\s+Buckets:.*)?(?:\s+\},)?([^)]*)\)`

// declarations are the forms in which pkg/internal/metrics declares each type of metric.
var declarations = []struct{ metricType, beginning string }{
	{"Counter", `counter\(\s*`},
	{"Gauge", `NewDesc\(\s*`},
	{"Gauge", `GaugeOpts\{[^}]*?Name: +`},
	{"Histogram", `HistogramOpts\{[^}]*?Name: +`},
}

func printMetrics(out io.Writer) {
	var source string
	for _, file := range must(filepath.Glob("pkg/internal/metrics/*.go")) {
		source += read(file)
	}
	for _, variable := range regexp.MustCompile(`(\w+Labels) += (\[\]string\{.*\})`).FindAllStringSubmatch(source, -1) {
		source = strings.ReplaceAll(source, variable[1], variable[2])
	}
	rows, quoted := map[string][]string{}, regexp.MustCompile(`"(\w+)"`)
	for _, declaration := range declarations {
		for _, match := range regexp.MustCompile(declaration.beginning+nameHelpLabels).FindAllStringSubmatch(source, -1) {
			var labels []string
			for _, label := range quoted.FindAllStringSubmatch(match[3], -1) {
				labels = append(labels, label[1])
			}
			rows[match[1]] = []string{code("teardown_" + match[1]), declaration.metricType, code(labels...), match[2]}
		}
	}
	printColumns(out, "Metric", "Type", "Labels", "Meaning")
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		printRow(out, rows[name]...)
	}
}

// printAlerts takes the comment above an alert for its meaning.
func printAlerts(out io.Writer) {
	printColumns(out, "Alert", "Severity", "Fires when")
	var name, severity, meaning string
	for _, line := range commentedLines(chart + "files/monitoring/alerts.yaml") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line.text), ": "); key {
		case "- alert":
			name, meaning = value, strings.Join(line.comment, " ")
		case "labels":
			severity = strings.TrimSuffix(strings.TrimPrefix(value, "{severity: "), "}")
		case "runbook_url":
			runbook := strings.Replace(value, "RUNBOOK", "../operations.md", 1)
			printRow(out, fmt.Sprintf("[%s](%s)", code(name), runbook), severity, meaning)
		}
	}
}

package receipt

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

//go:embed page.html
var pageSource string

type page struct {
	Receipt
	findings

	Timeline      Timeline
	OverrideLines []Override
}

// WriteHTML writes one page that loads nothing and runs no script.
func (r Receipt) WriteHTML(out io.Writer) error {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"stamp": Stamp, "took": Took, "id": plan.IDOf, "join": strings.Join,
		"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
		"width":   func(span Span) float64 { return span.To - span.From },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	var rendered strings.Builder
	status := r.Teardown.Status
	if err := layout.Execute(&rendered, page{
		Receipt:       r,
		findings:      findingsOf(r.Teardown),
		Timeline:      TimelineOf(status, r.ExportedAt.Time),
		OverrideLines: OverridesOf(r.Teardown),
	}); err != nil {
		return err
	}
	_, err = io.WriteString(out, printable.Text(rendered.String()))
	return err
}

// StateOf does not call a resource kept that the platform destroys.
func (p page) StateOf(resource v1alpha1.Asset) string {
	if cloudresource.IsDestroyed(p.Teardown.Spec.Cluster, resource) {
		return "Destroyed"
	}
	return string(resource.State)
}

// LogsOf gives the logs of an attempt.
func (p page) LogsOf(step v1alpha1.StepStatus, attempt v1alpha1.Attempt) []Log {
	return slices.DeleteFunc(slices.Clone(p.Logs),
		func(log Log) bool { return log.Step != plan.IDOf(step).String() || log.Attempt != attempt.Number })
}

// StrayLogs gives those of no attempt.
func (p page) StrayLogs() []Log {
	return slices.DeleteFunc(slices.Clone(p.Logs), func(log Log) bool { return log.Step != "" })
}

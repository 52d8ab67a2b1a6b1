package plugin

import (
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/offline"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const planVersion = 1

// planReport is what plan and rehearse find. Scripts read its JSON, so fields may only be added.
type planReport struct {
	Version  int             `json:"version"`
	Faults   []offline.Fault `json:"faults,omitempty"`
	Policies []policyReport  `json:"policies,omitempty"`
	Clusters []clusterReport `json:"clusters,omitempty"`
	Skipped  []string        `json:"skipped,omitempty"`
}

type policyReport struct {
	Name     string   `json:"name"`
	File     string   `json:"file"`
	Valid    bool     `json:"valid"`
	Steps    int      `json:"steps"`
	Faults   []string `json:"faults,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

type clusterReport struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Teardown  string `json:"teardown,omitempty"`
	// Fault says why the cluster's config cannot be read.
	Fault    string       `json:"fault,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
	Steps    []stepReport `json:"steps"`
}

type stepReport struct {
	v1alpha1.PlannedStep `json:",inline"`

	Fails   bool   `json:"fails"`
	Message string `json:"message,omitempty"`
	Log     string `json:"log,omitempty"`
}

func newClusterReport(cluster v1alpha1.Cluster) clusterReport {
	return clusterReport{Kind: cluster.Kind, Namespace: cluster.Namespace, Name: cluster.Name, Steps: []stepReport{}}
}

func (r planReport) countFaults() int {
	faults := len(r.Faults)
	for _, policy := range r.Policies {
		faults += len(policy.Faults)
	}
	for _, cluster := range r.Clusters {
		if cluster.Fault != "" {
			faults++
		}
		for _, step := range cluster.Steps {
			if step.Fails {
				faults++
			}
		}
	}
	return faults
}

func (r planReport) describe(out io.Writer) {
	for _, fault := range r.Faults {
		fmt.Fprintf(out, "%s: %s\n", fault.File, fault.Message)
	}
	for _, policy := range r.Policies {
		if policy.Valid {
			fmt.Fprintf(out, "Policy %s is valid: %s\n", policy.Name, phrase.Count(policy.Steps, "step"))
		} else {
			fmt.Fprintf(out, "Policy %s is invalid: %s in %s\n", policy.Name, phrase.Count(len(policy.Faults), "fault"),
				policy.File)
		}
		printEach(out, "  ", policy.Faults)
		printEach(out, "  Warning: ", policy.Warnings)
	}
	for _, cluster := range r.Clusters {
		name := path.Join(cluster.Namespace, cluster.Name)
		fmt.Fprintf(out, "\n%s (%s): %s\n", name, cluster.Kind, phrase.Count(len(cluster.Steps), "step"))
		fmt.Fprint(out, phrase.Optional("Fault: %s\n", cluster.Fault))
		printEach(out, "Warning: ", cluster.Warnings)
		describeGraph(out, cluster.Steps)
	}
	if len(r.Skipped) > 0 {
		fmt.Fprintf(out, "\nNot taken for clusters: %s. To plan one, name its kind in a policy's kinds.\n",
			phrase.Count(len(r.Skipped), "other object"))
	}
}

func printEach(out io.Writer, prefix string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(out, prefix+line)
	}
}

func planFormats() *choice { return &choice{allowed: []string{"json"}} }

// printPlan prints the report as JSON, or else what describe writes.
func (c *choice) printPlan(out io.Writer, report planReport, describe func(io.Writer)) error {
	if c.isData() {
		report.Version = planVersion
		return printJSON(out, report)
	}
	var printed strings.Builder
	describe(&printed)
	_, err := io.WriteString(out, printable.Text(printed.String()))
	return err
}

func printJSON[Report planReport | leftoversReport](out io.Writer, report Report) error {
	var printed strings.Builder
	encoder := json.NewEncoder(&printed)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(out, printable.JSON(printed.String()))
	return err
}

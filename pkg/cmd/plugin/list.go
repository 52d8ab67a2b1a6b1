package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// phases are in the order of their need for attention.
var phases = []v1alpha1.Phase{
	v1alpha1.PhaseBlocked, v1alpha1.PhaseRunning, v1alpha1.PhaseIncomplete, v1alpha1.PhaseAbandoned,
	v1alpha1.PhaseArmed, v1alpha1.PhaseSucceeded,
}

type listOptions struct {
	phases            []string
	selector          string
	output            choice
	notReady, byCause bool

	chosen labels.Selector
}

func listCommand(src sources) *cobra.Command {
	o := listOptions{output: kubectlFormats()}
	o.output.allowed = append(o.output.allowed, "name")
	command := &cobra.Command{
		Use:   "list",
		Short: "List teardowns, those that need attention first",
		Args: func(command *cobra.Command, args []string) error {
			return cmp.Or(cobra.NoArgs(command, args), o.complete())
		},
		RunE: src.run(o.run),
	}
	flags := command.Flags()
	flags.StringSliceVar(&o.phases, "phase", nil, "Only these phases, such as Blocked,Running")
	flags.StringVarP(&o.selector, "selector", "l", "", "Only clusters with these labels")
	flags.BoolVar(&o.notReady, "not-ready", false, "Only living clusters whose teardown would fail")
	flags.BoolVar(&o.byCause, "by-cause", false, "Group the blocked clusters by what blocks them")
	flags.BoolP("all-namespaces", "A", false, "As in kubectl; it is the default here")
	o.output.addTo(command)
	src.addTo(command)
	return command
}

func (o *listOptions) complete() (err error) {
	for _, name := range o.phases {
		if !slices.ContainsFunc(phases, func(phase v1alpha1.Phase) bool { return strings.EqualFold(name, string(phase)) }) {
			return fmt.Errorf("--phase: %q is none of %v", name, phases)
		}
	}
	if o.byCause && o.output.value != "" {
		return errors.New("--by-cause has only one form; leave out --output")
	}
	if o.chosen, err = labels.Parse(o.selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	return nil
}

func (o *listOptions) run(_ context.Context, s *session, entries []entry) error {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !o.matches(e.Teardown) })
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(urgency(a.Status), urgency(b.Status)),
			cmp.Compare(qualifiedName(a.Spec.Cluster), qualifiedName(b.Spec.Cluster)), cmp.Compare(a.Name, b.Name))
	})
	list := v1alpha1.TeardownList{Items: []v1alpha1.Teardown{}}
	for _, e := range entries {
		if where := e.where(); where != "" {
			metav1.SetMetaDataAnnotation(&e.ObjectMeta, v1alpha1.LabelSeed, where)
		}
		list.Items = append(list.Items, e.Teardown)
	}
	list.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TeardownList"))
	switch {
	case o.output.isData():
		return o.output.printData(s.Out, &list)
	case len(list.Items) == 0:
		_, err := fmt.Fprintln(s.ErrOut, "No Teardown matches.")
		return err
	case o.output.value == "name":
		for _, teardown := range list.Items {
			fmt.Fprintln(s.Out, namePrefix+printable.Line(teardown.Name, 253))
		}
		return nil
	case o.byCause:
		return printCauses(s.Out, list.Items)
	}
	return printTable(s.Out, entries, o.output.value == "wide")
}

func (o *listOptions) matches(teardown v1alpha1.Teardown) bool {
	cluster, status := teardown.Spec.Cluster, teardown.Status
	// An armed Teardown that is in doubt holds a deletion too.
	isIn := func(phase string) bool {
		return strings.EqualFold(phase, string(status.Phase)) ||
			status.Blocked() && strings.EqualFold(phase, string(v1alpha1.PhaseBlocked))
	}
	return o.chosen.Matches(labels.Set(cluster.Labels)) &&
		(len(o.phases) == 0 || slices.ContainsFunc(o.phases, isIn)) &&
		(!o.notReady || meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionReady)) &&
		(!o.byCause || status.Blocked())
}

// urgency puts an armed Teardown that is in doubt among the blocked.
func urgency(status v1alpha1.TeardownStatus) int {
	if status.Blocked() {
		return 0
	}
	return slices.Index(phases, cmp.Or(status.Phase, v1alpha1.PhaseArmed))
}

func printTable(out io.Writer, entries []entry, wide bool) error {
	table, limit, withSeeds := printers.GetNewTabWriter(out), 100, comeFromElsewhere(entries)
	row := func(seed string, always []string, ifWide ...string) {
		if wide {
			always = slices.Insert(always, 1, ifWide...)
		}
		if withSeeds {
			always = slices.Insert(always, 0, cmp.Or(seed, "-"))
		}
		for i, cell := range always {
			always[i] = printable.Line(cell, 1024) // a file may say anything
		}
		fmt.Fprintln(table, strings.Join(always, "\t"))
	}
	if wide {
		limit = 1024
	}
	row("SEED", []string{"CLUSTER", "PHASE", "STEPS", "AGE", "BLOCKER"}, "KIND", "TEARDOWN")
	for _, teardown := range entries {
		status := teardown.Status
		since := cmp.Or(status.FinishedAt, status.StartedAt, &teardown.CreationTimestamp)
		row(teardown.where(), []string{
			printable.Line(qualifiedName(teardown.Spec.Cluster), 320), string(cmp.Or(status.Phase, "New")), progress(status),
			duration.HumanDuration(time.Since(since.Time)), printable.Line(blocker(status), limit),
		}, teardown.Spec.Cluster.Kind, teardown.Name)
	}
	return table.Flush()
}

// progress counts only the steps that have succeeded.
func progress(status v1alpha1.TeardownStatus) string {
	succeeded := 0
	for _, step := range status.Steps {
		if step.Phase == v1alpha1.StepSucceeded {
			succeeded++
		}
	}
	return fmt.Sprintf("%d/%d", succeeded, len(status.Steps)+len(status.Plan))
}

// blocker is what keeps a teardown from a clean end, or would.
func blocker(status v1alpha1.TeardownStatus) string {
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready != nil && ready.Reason != reason.Ready:
		return ready.Message
	case status.Blocked() || status.Phase != v1alpha1.PhaseArmed && status.Phase != v1alpha1.PhaseSucceeded:
		return status.Message
	}
	return "-"
}

// printCauses goes by reasons, because messages differ from cluster to cluster. One stands for each group.
func printCauses(out io.Writer, blocked []v1alpha1.Teardown) error {
	clusters, examples := map[string][]string{}, map[string]string{}
	for _, teardown := range blocked {
		cause := engine.BlockerOf(teardown.Status).String()
		clusters[cause] = append(clusters[cause], qualifiedName(teardown.Spec.Cluster))
		examples[cause] = cmp.Or(examples[cause], teardown.Status.Message)
	}
	var parts []string
	largestFirst := func(a, b string) int { return cmp.Or(len(clusters[b])-len(clusters[a]), cmp.Compare(a, b)) }
	for _, cause := range slices.SortedFunc(maps.Keys(clusters), largestFirst) {
		names := clusters[cause]
		parts = append(parts, fmt.Sprintf("%s: %s\n  %s\n  For example: %s\n",
			phrase.Count(len(names), "cluster"), cause, phrase.List(names), examples[cause]))
	}
	_, err := io.WriteString(out, printable.Text(strings.Join(parts, "\n")))
	return err
}

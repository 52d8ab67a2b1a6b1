package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const parallelOverrides = 20

// fleetSelection chooses teardowns. All of its flags have to hold.
type fleetSelection struct {
	all, dryRun                 bool
	selector, policy, blockedBy string
}

func (f *fleetSelection) addTo(flags *pflag.FlagSet, whatAllMeans string) {
	flags.BoolVar(&f.all, "all", false, whatAllMeans)
	flags.StringVarP(&f.selector, "selector", "l", "", "Only clusters with these labels")
	flags.StringVar(&f.policy, "policy", "", "Only the steps of this policy")
	flags.BoolVar(&f.dryRun, "dry-run", false, "Only show the clusters that were chosen")
}

func (f *fleetSelection) isSet() bool {
	return f != nil && (f.all || f.selector+f.policy+f.blockedBy != "")
}

// target is a teardown, and the steps or the leftovers of it that an override is for.
type target struct {
	teardown  *v1alpha1.Teardown
	steps     []v1alpha1.StepStatus
	leftovers []engine.Leftover
}

// runForMany names each step, so that nothing is overridden which the preview has not shown.
func (o *overrideCommand) runForMany(ctx context.Context, s *session) error {
	targets, err := o.many.chooseTargets(ctx, s, false, func(t *target) {
		t.steps = slices.DeleteFunc(slices.Clone(t.teardown.Status.Steps), func(step v1alpha1.StepStatus) bool {
			return !o.isChosen(t.teardown.Status, step) || !o.appliesTo(t.teardown, step)
		})
	})
	if err != nil {
		return err
	} else if len(targets) == 0 {
		return fmt.Errorf("nothing was changed: no teardown that matches has a step to %s", o.verb())
	}
	table := printers.GetNewTabWriter(s.Out)
	fmt.Fprintln(table, "CLUSTER\tSTEP\tSTATE"+o.headOfConsequences())
	for _, target := range targets {
		for _, step := range target.steps {
			fmt.Fprintf(
				table,
				"%s\t%s\t%s%s\n",
				printable.Line(qualifiedName(target.teardown.Spec.Cluster), 320),
				plan.IDOf(step),
				printable.Line(
					strings.TrimPrefix(step.Message, plan.IDOf(step).String()),
					100,
				),
				o.cellOfConsequences(target.teardown.Status, step),
			)
		}
	}
	if err := table.Flush(); err != nil || o.many.dryRun {
		return err
	}
	return s.recordForMany(ctx, targets, o.confirmed, o.verb()+" these steps", func(t target, by string) (failure error) {
		for _, step := range t.steps {
			failure = cmp.Or(o.recordFor(ctx, s, t.teardown, plan.IDOf(step), by), failure)
		}
		return failure
	})
}

func (o *overrideCommand) headOfConsequences() string {
	if o.action == v1alpha1.ActionRetry {
		return ""
	} else if o.withDependents {
		return "\tALSO SKIPS"
	}
	return "\tLETS START"
}

func (o *overrideCommand) cellOfConsequences(status v1alpha1.TeardownStatus, step v1alpha1.StepStatus) string {
	if o.action == v1alpha1.ActionRetry {
		return ""
	}
	return "\t" + cmp.Or(strings.Join(stepIDs(startedBy(o.action, status, []v1alpha1.StepStatus{step})), ", "), "-")
}

func (o *overrideCommand) verb() string { return strings.ToLower(string(o.action)) }

// chooseTargets gives the running or the finished teardowns in which pick finds something, sorted by their clusters.
func (f *fleetSelection) chooseTargets(
	ctx context.Context, s *session, finished bool, pick func(*target),
) (targets []target, _ error) {
	selector, err := labels.Parse(f.selector)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	teardowns, err := s.list(ctx)
	for i := range teardowns {
		t := target{teardown: &teardowns[i]}
		if t.teardown.Status.Phase.Ended() != finished || !selector.Matches(labels.Set(t.teardown.Spec.Cluster.Labels)) {
			continue
		}
		if pick(&t); len(t.steps)+len(t.leftovers) > 0 {
			targets = append(targets, t)
		}
	}
	slices.SortFunc(targets, func(a, b target) int {
		return cmp.Compare(qualifiedName(a.teardown.Spec.Cluster), qualifiedName(b.teardown.Spec.Cluster))
	})
	return targets, err
}

func (o *overrideCommand) isChosen(status v1alpha1.TeardownStatus, step v1alpha1.StepStatus) bool {
	if o.step != "" && o.step != step.Name && o.step != plan.IDOf(step).String() ||
		o.many.policy != "" && o.many.policy != step.Policy {
		return false
	}
	// A step that keeps failing has that reason in the condition, and the reason of its failure in the blocker.
	return o.many.blockedBy == "" || blocks(status, step) &&
		(strings.EqualFold(o.many.blockedBy, engine.BlockerOf(status).Reason) ||
			strings.EqualFold(o.many.blockedBy, meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBlocked).Reason))
}

func blocks(status v1alpha1.TeardownStatus, step v1alpha1.StepStatus) bool {
	return status.Blocked() && engine.BlockerOf(status).Step == plan.IDOf(step)
}

// appliesTo lets a skip that names no step take only the one that blocks, unless that asks for an approval. An approval
// that names neither a step nor a cause is for a teardown's first request only.
func (o *overrideCommand) appliesTo(teardown *v1alpha1.Teardown, step v1alpha1.StepStatus) bool {
	switch status := teardown.Status; {
	case o.action == v1alpha1.ActionApprove:
		isNamed := o.step != "" || o.many.blockedBy != "" && !step.Approval
		return step.AwaitsApproval &&
			(isNamed || engine.RefusalOfApproval(v1alpha1.Override{}, status, plan.AcceptedOverrides(teardown)) == "")
	case o.action == v1alpha1.ActionRetry:
		return engine.IsRetriable(step) || blocks(status, step) && len(step.Attempts) > 0
	case o.step != "":
		return engine.IsReached(step)
	default:
		return blocks(status, step) && !step.Approval && !step.AwaitsApproval
	}
}

// recordForMany asks first. It goes on after an error, and names each cluster that had one.
func (s *session) recordForMany(
	ctx context.Context, targets []target, confirmed bool, what string, record func(t target, by string) error,
) error {
	by, err := s.whoAmI(ctx)
	if err == nil && !confirmed {
		err = s.confirm(fmt.Sprintf("\nThis will %s of %s. ", what, phrase.Count(len(targets), "cluster")))
	}
	if err != nil {
		return err
	}
	errs := make([]error, len(targets))
	var group errgroup.Group
	group.SetLimit(parallelOverrides)
	for i, target := range targets {
		group.Go(func() error {
			if err := record(target, by); err != nil {
				errs[i] = fmt.Errorf("%s: %w", printable.Text(qualifiedName(target.teardown.Spec.Cluster)), err)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	fmt.Fprintf(s.Out, "Recorded for %d of %s.\n", len(targets)-len(errs), phrase.Count(len(targets), "cluster"))
	return errors.Join(errs...)
}

func (o *overrideCommand) recordFor(
	ctx context.Context,
	s *session,
	teardown *v1alpha1.Teardown,
	id plan.StepID,
	by string,
) error {
	// An earlier override may have settled it, as one approval does for all steps that a limit holds.
	if step := engine.Find(
		teardown.Status,
		id,
	); step.Phase.Ended() ||
		o.action == v1alpha1.ActionApprove && !step.AwaitsApproval {
		return nil
	}
	// The list may be minutes old, and a retry must not stop an attempt that has begun since.
	overrides, err := o.expand(teardown, v1alpha1.Override{
		Action: o.action, Step: id.String(), Reason: o.reason, By: by, KeepRunning: o.action == v1alpha1.ActionRetry,
	})
	for _, override := range overrides {
		if err == nil {
			err = s.record(ctx, teardown, override)
		}
	}
	return err
}

package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// rerunMany leaves out a step about which an operator has decided, even if it is named. That takes the cluster's name.
func (o *overrideCommand) rerunMany(ctx context.Context, s *session) error {
	named := map[*v1alpha1.Teardown]string{}
	targets, err := o.many.chooseTargets(ctx, s, true, func(t *target) {
		status, accepted := t.teardown.Status, plan.AcceptedOverrides(t.teardown)
		all, _ := engine.ChooseRerun(status, accepted, "")
		wanted := slices.DeleteFunc(
			slices.Clone(all),
			func(step v1alpha1.StepStatus) bool { return !o.isChosen(status, step) },
		)
		switch {
		case !engine.WasDeleted(t.teardown) || len(wanted) == 0:
		case len(wanted) == len(all):
			t.steps = all
		case len(wanted) == 1 && !engine.WasNotApplicable(wanted[0]):
			named[t.teardown] = plan.IDOf(wanted[0]).String()
			t.steps, _ = engine.ChooseRerun(status, accepted, named[t.teardown])
		default:
			fmt.Fprintf(s.ErrOut, "%s is left out: a rerun takes one step or all, so name one of %s.\n",
				printable.Line(qualifiedName(t.teardown.Spec.Cluster), 320), phrase.List(stepIDs(wanted)))
		}
	})
	if err != nil {
		return err
	} else if len(targets) == 0 {
		return errors.New("nothing was changed: no finished teardown that matches has a step to rerun")
	}
	table := printers.GetNewTabWriter(s.Out)
	fmt.Fprintln(table, "CLUSTER\tPHASE\tRUNS AGAIN")
	for _, t := range targets {
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\n",
			printable.Line(qualifiedName(t.teardown.Spec.Cluster), 320),
			t.teardown.Status.Phase,
			strings.Join(stepIDs(t.steps), ", "),
		)
	}
	if err := table.Flush(); err != nil || o.many.dryRun {
		return err
	}
	return s.recordForMany(ctx, targets, o.confirmed, "rerun these steps", func(t target, by string) error {
		return s.recordIfUnchanged(ctx, t.teardown,
			v1alpha1.Override{Action: o.action, Step: named[t.teardown], Reason: o.reason, By: by, Rerun: &o.rerun})
	})
}

// resolveMany resolves only the leftovers that it has shown.
func (o *resolveOptions) resolveMany(ctx context.Context, s *session) error {
	targets, err := o.many.chooseTargets(ctx, s, true, func(t *target) {
		t.leftovers = slices.DeleteFunc(engine.OpenLeftovers(t.teardown), func(leftover engine.Leftover) bool {
			return o.kind != "" && leftover.Kind != o.kind ||
				o.many.policy != "" && !strings.HasPrefix(leftover.Step, o.many.policy+"/")
		})
	})
	if err != nil {
		return err
	} else if len(targets) == 0 {
		return errors.New("nothing was changed: no finished teardown that matches has such a leftover")
	}
	table := printers.GetNewTabWriter(s.Out)
	fmt.Fprintln(table, "CLUSTER\tKIND\tID")
	for _, t := range targets {
		for _, leftover := range t.leftovers {
			fmt.Fprintf(table, "%s\t%s\t%s\n", printable.Line(qualifiedName(t.teardown.Spec.Cluster), 320),
				printable.Line(leftover.Kind, 63), printable.Line(leftover.ID, 1024))
		}
	}
	if err := table.Flush(); err != nil || o.many.dryRun {
		return err
	}
	return s.recordForMany(ctx, targets, o.confirmed, "resolve these leftovers", func(t target, by string) error {
		override := v1alpha1.Override{Action: v1alpha1.ActionResolve, Reason: o.reason, By: by}
		if len(t.leftovers) == len(engine.OpenLeftovers(t.teardown)) {
			return s.recordIfUnchanged(ctx, t.teardown, override)
		}
		for _, leftover := range t.leftovers {
			override.Leftover = &v1alpha1.Thing{Kind: leftover.Kind, ID: leftover.ID, Where: leftover.Where}
			// Two steps may have found the same resource.
			if !slices.ContainsFunc(
				engine.OpenLeftovers(t.teardown),
				func(open engine.Leftover) bool { return open.Is(leftover.Thing) },
			) {
				continue
			}
			if err := s.recordIfUnchanged(ctx, t.teardown, override); err != nil {
				return err
			}
		}
		return nil
	})
}

// recordIfUnchanged is for an override whose reach depends on the earlier ones. The answer to the question may come an hour
// after the list.
func (s *session) recordIfUnchanged(ctx context.Context, shown *v1alpha1.Teardown, override v1alpha1.Override) error {
	fresh := &v1alpha1.Teardown{}
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(shown), fresh); err != nil {
		return err
	} else if len(fresh.Spec.Overrides) != len(shown.Spec.Overrides) {
		return errors.New("somebody has overridden it since it was shown, so it is left alone")
	}
	return s.record(ctx, shown, override)
}

package plugin

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const answerTimeout = time.Minute

// overrideCommand is one way to override a teardown.
type overrideCommand struct {
	action     v1alpha1.Action
	use, short string
	args       cobra.PositionalArgs
	// warning, if there is one, has to be confirmed.
	warning string
	// many is nil for a command that takes only a name.
	many *fleetSelection

	step, reason string
	confirmed    bool
	// withDependents is for a skip.
	withDependents bool
	rerun          v1alpha1.Rerun
}

func overrideCommands(open opener) (commands []*cobra.Command) {
	for _, o := range []*overrideCommand{
		{
			action: v1alpha1.ActionRetry, use: "retry NAME [STEP]", args: cobra.RangeArgs(1, 2), many: &fleetSelection{},
			short: "Try again now; a step that is named is stopped first if it is running",
		},
		{
			action: v1alpha1.ActionSkip, use: "skip NAME STEP --reason TEXT", args: cobra.ExactArgs(2), many: &fleetSelection{},
			short: "Stop a step and go on without it; the teardown ends Incomplete",
		},
		{
			action: v1alpha1.ActionApprove, use: "approve NAME [STEP] --reason TEXT", args: cobra.RangeArgs(1, 2),
			many: &fleetSelection{}, short: "Let a teardown go on that waits for approval",
		},
		{
			action: v1alpha1.ActionRelease, use: "release NAME --reason TEXT", args: exactlyOneName,
			short:   "Stop all steps and let the cluster go; the teardown ends Abandoned",
			warning: "This lets %s go without its cleanup. What is left stays behind.",
		},
		{
			action: v1alpha1.ActionStart, use: "start NAME --reason TEXT", args: exactlyOneName,
			short:   "Start a teardown that is in doubt, such as that of a vanished cluster",
			warning: "This runs the cleanup of %s. If the cluster still lives somewhere, it loses what it needs.",
		},
		{
			action: v1alpha1.ActionRerun, use: "rerun NAME [STEP]", args: cobra.RangeArgs(1, 2), many: &fleetSelection{},
			short: "Try the unfinished steps of a finished teardown once more, after its cluster has gone",
		},
	} {
		commands = append(commands, o.command(open))
	}
	return commands
}

func (o *overrideCommand) command(open opener) *cobra.Command {
	command := &cobra.Command{Use: o.use, Short: o.short, Args: o.complete}
	command.RunE = func(command *cobra.Command, args []string) error {
		if o.many.isSet() && o.action == v1alpha1.ActionRerun {
			return open.run(o.rerunMany)(command, args)
		} else if o.many.isSet() {
			return open.run(o.runForMany)(command, args)
		}
		return open.bind(o.run)(command, args)
	}
	flags := command.Flags()
	flags.StringVar(&o.reason, "reason", "", "Why, for whoever reads the receipt")
	flags.BoolVarP(&o.confirmed, "yes", "y", false, "Do not ask first")
	if o.action == v1alpha1.ActionSkip {
		flags.BoolVar(&o.withDependents, "with-dependents", false, "Also skip the steps that wait for it")
	}
	if o.action == v1alpha1.ActionRerun {
		command.Long = o.short + ".\n\nFor many clusters, leave out NAME, and choose them with --all, -l or --policy."
		o.many.addTo(flags, "Every finished teardown that has a step to run again")
	} else if o.many != nil {
		command.Long = o.short + ".\n\nFor many clusters, leave out NAME, and choose them with --all, -l, --policy or --blocked-by."
		o.many.addTo(flags, "Every running teardown that the command applies to")
		flags.StringVar(&o.many.blockedBy, "blocked-by", "",
			`Only the step that blocks a teardown for this reason; see "list --by-cause"`)
	}
	if o.action == v1alpha1.ActionRerun {
		flags.StringToStringVar(&o.rerun.Inputs, "input", nil,
			"INPUT=NAME: take this input from the Secret or ConfigMap NAME in the work namespace; repeatable")
	}
	return command
}

func (o *overrideCommand) complete(command *cobra.Command, args []string) error {
	switch {
	case o.many.isSet() && len(args) > 1:
		return errors.New("give a name, or choose clusters with flags; with those, the only argument is a step")
	case o.many.isSet():
		o.step = strings.Join(args, "")
	case o.args(command, args) != nil:
		return errors.New("usage: kubectl teardown " + o.use)
	case o.many != nil && o.many.dryRun:
		return errors.New("--dry-run needs --all, -l, --policy or --blocked-by")
	default:
		o.step = strings.Join(args[1:], "")
	}
	if o.action == v1alpha1.ActionRetry || o.action == v1alpha1.ActionRerun {
		return nil
	}
	return requireReason(o.reason)
}

func requireReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("--reason is required; it goes on the receipt")
	}
	return nil
}

func (o *overrideCommand) run(ctx context.Context, s *session, teardown *v1alpha1.Teardown) (err error) {
	override := v1alpha1.Override{Action: o.action, Reason: o.reason}
	if o.action == v1alpha1.ActionRerun {
		override.Rerun = &o.rerun
	}
	if refusal := engine.RefusalWhileArmed(o.action, teardown.Spec.Doubt); refusal != "" && !teardown.Started() {
		return fmt.Errorf("nothing was changed: %s", printable.Text(refusal))
	}
	if o.step != "" {
		steps, err := selectSteps(teardown, o.step)
		if err != nil {
			return err
		}
		override.Step = plan.IDOf(steps[0]).String()
		if len(steps) > 1 {
			return fmt.Errorf("several policies have a step %q; name it in full, such as %s", o.step, override.Step)
		}
	}
	if override.By, err = s.whoAmI(ctx); err != nil {
		return err
	}
	overrides, err := o.expand(teardown, override)
	if err != nil {
		return fmt.Errorf("nothing was changed: %s", printable.Text(err.Error()))
	}
	switch consequences := printable.Text(o.describeConsequences(teardown, overrides)); {
	case consequences == "":
	case o.confirmed:
		fmt.Fprintln(s.ErrOut, consequences)
	default:
		if err := s.confirm(headline(teardown.Status) + "\n\n" + consequences + "\n"); err != nil {
			return err
		}
	}
	return s.recordAndReport(ctx, teardown, overrides...)
}

// expand gives overrides that name their steps, so that none reaches a step which was not shown.
func (o *overrideCommand) expand(
	teardown *v1alpha1.Teardown,
	override v1alpha1.Override,
) (all []v1alpha1.Override, _ error) {
	add := func(step v1alpha1.StepStatus) {
		named := override
		named.Step = plan.IDOf(step).String()
		all = append(all, named)
	}
	status := teardown.Status
	switch {
	case o.action == v1alpha1.ActionApprove:
		if refusal := engine.RefusalOfApproval(override, status, plan.AcceptedOverrides(teardown)); refusal != "" {
			return nil, errors.New(refusal)
		}
		for _, step := range engine.ApprovalRequests(status) {
			if override.Step == "" {
				add(step)
			}
		}
	case o.withDependents:
		// They come first, so that none starts in between. A step that is skipped still waits for those before it.
		for _, step := range openDependents(status, stepsNamedIn(status, override)...) {
			add(step)
		}
	}
	if len(all) == 0 || o.withDependents {
		all = append(all, override)
	}
	return all, nil
}

func (s *session) whoAmI(ctx context.Context) (string, error) {
	review := &authenticationv1.SelfSubjectReview{}
	if err := s.client.Create(ctx, review); err != nil {
		return "", fmt.Errorf("finding out who you are: %w", err)
	}
	return review.Status.UserInfo.Username, nil
}

// confirm is nil only after a yes.
func (s *session) confirm(warning string) error {
	fmt.Fprintf(s.ErrOut, "%sGo on? [y/N] ", warning)
	answer, _ := bufio.NewReader(s.In).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed; answer yes, or pass --yes")
	}
	return nil
}

func (s *session) recordAndReport(
	ctx context.Context,
	teardown *v1alpha1.Teardown,
	overrides ...v1alpha1.Override,
) error {
	for _, override := range overrides {
		if err := s.record(ctx, teardown, override); err != nil {
			return err
		}
		fmt.Fprintln(s.Out, "Recorded:", engine.DescribeOverride(override, ""))
	}
	_, err := fmt.Fprintln(s.Out, headline(teardown.Status))
	return err
}

// record adds the override, and returns nil once the controller has accepted it.
func (s *session) record(ctx context.Context, teardown *v1alpha1.Teardown, override v1alpha1.Override) error {
	const add = `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/spec/overrides/-","value":%s}]`
	entry, _ := json.Marshal(override) // plain data always encodes
	patch := fmt.Appendf(nil, add, teardown.UID, entry)
	if err := s.client.Patch(ctx, teardown, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return err
	}
	index := len(teardown.Spec.Overrides) - 1
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, answerTimeout, true,
		func(ctx context.Context) (bool, error) {
			// A field that is no longer set would keep its value in the old object.
			answered := &v1alpha1.Teardown{}
			if s.client.Get(ctx, client.ObjectKeyFromObject(teardown), answered) == nil {
				*teardown = *answered
			}
			return len(teardown.Status.Overrides) > index, nil
		})
	if err != nil {
		return errors.New(
			"the override is recorded, but the controller has not answered; it takes effect once the controller runs")
	}
	if refusal := teardown.Status.Overrides[index].Refusal; refusal != "" {
		return errors.New("the override was refused: " + printable.Text(refusal))
	}
	return nil
}

package cloud

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

var errStopped = errors.New("stopped")

type runner struct{ workload.Runner }

// task is one call of the step.
type task struct {
	workload.Runner
	step.Attempt

	// settings are the step's, for this cluster.
	settings v1alpha1.CloudStep
	// namesakes are the inventories of deleted clusters that have the same ID.
	namesakes []v1alpha1.Inventory
}

// answer is what a pod of teardown-cloud has said.
type answer struct {
	workload.Ending

	report cloud.Report
	// unreadable says why there is no report.
	unreadable error
}

func (r runner) newTask(attempt step.Attempt) (*task, error) {
	settings, err := settingsFor(*attempt.Definition.Cloud, attempt.Variables())
	if err != nil {
		return nil, step.Block(reason.InvalidStep, "%v", err)
	}
	return &task{Runner: r.Runner, Attempt: attempt, settings: settings}, nil
}

// Run has the account recorded before the pod starts that may delete.
func (r runner) Run(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	t, err := r.newTask(attempt)
	if err != nil {
		return step.Failed(err), nil
	}
	if err := t.prepare(ctx); errors.Is(err, errStopped) {
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeInterrupted, Reason: reason.Stopped, Message: "stopped before the cloud was asked",
		}, nil
	} else if _, failed := errors.AsType[step.Failure](err); failed {
		return step.Failed(err), nil
	} else if err != nil {
		return v1alpha1.Result{}, err
	}
	result, said, err := t.ask(ctx, t.work)
	if err != nil || said == nil {
		return result, err
	}
	t.judge(&result, *said)
	return result, t.Journal.Save(ctx, recordOf(t.Record, *said))
}

// prepare lets a pod go on that was launched before a restart.
func (t *task) prepare(ctx context.Context) error {
	// Only the pod that asks for the account has a suffix.
	launched := slices.ContainsFunc(
		t.Saved.Objects,
		func(pod v1alpha1.Object) bool { return pod.Name == t.Meta("", "").Name },
	)
	if err := t.refresh(ctx, t.APIReader); err != nil || launched {
		return err
	}
	if err := t.awaitInventory(ctx); err != nil {
		return err
	}
	return t.checkNamesakes(ctx)
}

func (t *task) work(ctx context.Context, session *workload.Session) (answer, error) {
	var location cloud.Location
	if account := accountOf(t.Teardown, t.Step); account != nil {
		location = locationOf(*account)
	} else {
		said, err := t.runPod(ctx, session, "-account", "account", nil)
		if err != nil || !said.isWhole() {
			return said, err
		}
		if location, err = t.recordAccount(ctx, said.report.Location, ""); err != nil {
			return said, err
		}
	}
	command, args := "list", t.clusterFlags(location)
	if t.settings.Action == v1alpha1.CloudDelete {
		command = "delete"
		args.add("yes", "true")
		args.add("max-deletions", strconv.Itoa(int(t.settings.MaxDeletions)))
		// The rest of the attempt is for the pod's start, and for its report.
		args.add("wait", (plan.Timeout(t.Definition) * 3 / 4).String())
	}
	return t.runPod(ctx, session, "", command, args)
}

func (t *task) clusterFlags(expected cloud.Location) flags {
	// A Teardown of an earlier release lacks the cluster's age. Its own spares more.
	created := cmp.Or(t.Teardown.Spec.Cluster.CreationTimestamp, &t.Teardown.CreationTimestamp)
	args := selectionFlags(t.settings)
	args.add("cluster-created", created.UTC().Format(time.RFC3339))
	args.add("inventory", workload.InventoryPath)
	args.add("expect-account", expected.Account)
	args.add("expect-region", expected.Region)
	return args
}

// ask gives no answer if the attempt has ended before any pod.
func (t *task) ask(
	ctx context.Context, work func(context.Context, *workload.Session) (answer, error),
) (result v1alpha1.Result, said *answer, err error) {
	attempt := t.Attempt
	attempt.Teardown = withStepsAssets(t.Teardown, t.namesakes)
	result, err = t.Execute(ctx, attempt, func(ctx context.Context, session *workload.Session) (workload.Work, error) {
		answered, err := work(ctx, session)
		said = &answered
		return workload.Work{Ending: said.Ending, Attachments: said.attachments()}, err
	})
	return result, said, err
}

func (t *task) runPod(
	ctx context.Context, session *workload.Session, suffix, command string, args flags,
) (answer, error) {
	args = slices.Concat(flags{command}, connectionFlags(t.settings), args)
	args.add("credentials", workload.InputPath(inputCredentials))
	args.add("termination-log", corev1.TerminationMessagePathDefault)
	pod := session.Pod(suffix)
	for _, arg := range args {
		pod.Spec.Containers[0].Args = append(pod.Spec.Containers[0].Args, workload.Literal(arg))
	}
	reader := &cloud.ReportReader{}
	ending, err := session.RunFiltered(ctx, session.LaterRequest(pod), func(container string, log io.Writer) io.Writer {
		if container != pod.Spec.Containers[0].Name {
			return log // a webhook has added it
		}
		reader = &cloud.ReportReader{Log: log}
		return reader
	})
	said := answer{Ending: ending}
	said.report, said.unreadable = reader.Report(ending.TerminationMessage)
	// The cloud's errors may quote the credentials. Its IDs stay as they are, or they would resolve nothing.
	if said.report.Reason != reason.DifferentAccount {
		said.report.Error = session.Mask(said.report.Error)
	}
	for i, finding := range said.report.Resources {
		if finding.Deletable {
			said.report.Resources[i].Reason = session.Mask(finding.Reason)
		}
	}
	return said, err
}

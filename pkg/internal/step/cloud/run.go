package cloud

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// The suffixes of an attempt's pods. The first one only reads, and is left out if the account is known.
const accountPod, mainPod = "-account", ""

type runner struct {
	workload.Runner

	execute  executeFunc
	resolver resolver
}

// task is one call of the step.
type task struct {
	runner
	step.Attempt

	// settings are the step's, for this cluster.
	settings v1alpha1.CloudStep
	// mayBeStrangers means that only the ID speaks for the account, because its volumes cannot be listed.
	mayBeStrangers bool
}

func (r runner) newTask(attempt step.Attempt) (*task, error) {
	settings, err := settingsFor(*attempt.Definition.Cloud, attempt.Variables())
	if err != nil {
		return nil, step.Block(reason.InvalidStep, "%v", err)
	}
	return &task{runner: r, Attempt: attempt, settings: settings}, nil
}

// Run has the account recorded before the pod starts that may delete.
func (r runner) Run(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	t, err := r.newTask(attempt)
	if err != nil {
		return step.Failed(err), nil
	}
	result, err := t.askCloud(ctx)
	if err == nil && (result.Outcome == v1alpha1.OutcomeSucceeded || result.Outcome == v1alpha1.OutcomeIncomplete) {
		t.addDNSNames(ctx, &result)
		err = ctx.Err()
	}
	return result, err
}

func (t *task) askCloud(ctx context.Context) (v1alpha1.Result, error) {
	switch result := t.withoutCloud(); result.Outcome {
	case v1alpha1.OutcomeSucceeded:
		return result, nil
	case v1alpha1.OutcomeIncomplete:
		err := t.addUnconfirmed(ctx, &result)
		return result, err
	}
	result, said, err := t.execute(ctx, t.Attempt, t.work)
	if err != nil || said == nil {
		return result, err
	}
	t.judge(&result, *said)
	return result, t.Journal.Save(ctx, recordOf(t.Record, *said))
}

// work lets a pod go on that was launched before a restart.
func (t *task) work(ctx context.Context, tool tool) (said answer, err error) {
	known, err := t.gatherEvidence(ctx)
	if err != nil {
		return said, err
	}
	if !t.hasLaunched(mainPod) {
		if t.hasLaunched(accountPod) || t.needsAccountCheck(known) {
			if said, err = t.checkAccount(ctx, tool, accountPod, known); err != nil || !said.isFinished() {
				return said, err
			}
			if known, err = t.gatherEvidence(ctx); err != nil {
				return said, err
			}
		}
		if known.namesake != nil {
			//nolint:nilerr // A refusal is an answer.
			return answer{Ending: said.Ending, refusal: known.namesake, awaitsNamesake: t.deletes()}, nil
		}
	}
	if t.deletes() {
		said, err = t.askWhileCurrent(ctx, tool, known)
	} else {
		said, err = tool.ask(ctx, mainPod, t.request(api.List, known), t.Journal.Stop())
	}
	if err != nil || !said.hasReport() {
		return said, err
	}
	said.refusal, err = t.recordAccount(ctx, said.report, seenIn(said.report), false)
	return said, err
}

func (t *task) deletes() bool { return t.settings.Action == v1alpha1.CloudDelete }

func (t *task) hasLaunched(suffix string) bool {
	return slices.ContainsFunc(
		t.Saved.Objects,
		func(pod v1alpha1.Object) bool { return pod.Name == t.Meta("", suffix).Name },
	)
}

func (t *task) refresh(ctx context.Context, reader client.Reader) error {
	teardown := &v1alpha1.Teardown{}
	if err := reader.Get(ctx, client.ObjectKeyFromObject(t.Teardown), teardown); err != nil {
		return err
	}
	t.Teardown = teardown
	return nil
}

func inventoryOf(teardown *v1alpha1.Teardown) v1alpha1.Inventory {
	return ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{})
}

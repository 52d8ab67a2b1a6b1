package compat

// This file is the only one that imports internal packages. When those change, change it and no test.

import (
	"context"
	"encoding/json"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/chartvalues"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/fence"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // the stored policies have real steps
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
)

const extensionFinalizer = gardener.Finalizer

func compilePolicy(policy *v1alpha1.TeardownPolicy) (revision string, snapshot []byte, problem string) {
	compiled := policystore.Compile(policy)
	return compiled.Revision, compiled.Snapshot, compiled.Problem
}

func readSnapshot(ctx context.Context, c client.Client, policy, revision string) (v1alpha1.TeardownPolicySpec, error) {
	snapshot, err := (&policystore.Store{Client: c, APIReader: c, Namespace: workNamespace}).Snapshot(ctx, policy,
		revision)
	return snapshot.Spec, err
}

func syncPoliciesFromValues(ctx context.Context, c client.Client, specs map[string]json.RawMessage) error {
	return chartvalues.Sync(ctx, c, specs)
}

func inputStore(c client.Client) inputs.Store {
	return inputs.Store{Client: c, APIReader: c, Namespace: workNamespace}
}

func createTeardown(ctx context.Context, c client.Client, spec v1alpha1.TeardownSpec) (*v1alpha1.Teardown, error) {
	return trigger.UncachedTeardownStore(c, inputStore(c)).Record(ctx, spec)
}

func parseConfig(annotation string) ([]v1alpha1.PolicyChoice, error) {
	return plan.ParseConfig([]byte(annotation))
}

func saveInput(ctx context.Context, c client.Client, teardown *v1alpha1.Teardown, source v1alpha1.InputSource) error {
	_, err := inputStore(c).Save(ctx, teardown, []v1alpha1.InputSource{source})
	return err
}

func readInput(ctx context.Context, c client.Client, teardown *v1alpha1.Teardown, input v1alpha1.Input) (
	map[string][]byte, *v1alpha1.Cause,
) {
	resolved := inputStore(c).Resolve(ctx, teardown, []plan.Input{{Input: input}}, nil)
	return resolved.Found[0].Data, resolved.Problem
}

func scopeOf(teardown *v1alpha1.Teardown, status v1alpha1.StepStatus) step.Scope {
	return step.Scope{Teardown: teardown, Step: plan.IDOf(status), Number: status.Attempts[0].Number}
}

// workloadMeta is that of the pod or Job of a step's first attempt.
func workloadMeta(teardown *v1alpha1.Teardown, status v1alpha1.StepStatus) metav1.ObjectMeta {
	return scopeOf(teardown, status).Meta(workNamespace, "")
}

// rewriteArchive reads an archive, and stores its logs as those of a step's first attempt.
func rewriteArchive(
	ctx context.Context, c client.Client, teardown *v1alpha1.Teardown, status v1alpha1.StepStatus, archive *corev1.Secret,
) error {
	logs, err := logarchive.Decode(archive.Data)
	if err == nil {
		store := step.Archive{Client: c, Namespace: workNamespace}
		_, err = store.Keep(ctx, scopeOf(teardown, status), logs, func(string) {})
	}
	return err
}

// resumeFence runs a fence step from its saved record, against the dying cluster at a URL.
func resumeFence(
	ctx context.Context, c client.Client, url string,
	teardown *v1alpha1.Teardown, status v1alpha1.StepStatus, definition v1alpha1.Step,
) (v1alpha1.Result, error) {
	environment := step.Environment{
		Archive: step.Archive{Client: c, Namespace: workNamespace},
		Routes:  clusteraccess.Routes{teardown.Spec.Holder.Kind: routeTo{url: url}},
	}
	runner, err := fence.Kind.NewRunner(ctx, environment)
	if err != nil {
		return v1alpha1.Result{}, err
	}
	return runner.Run(ctx, step.Attempt{
		Scope: scopeOf(teardown, status), Definition: definition, Record: *status.Record, Journal: unsavedJournal{},
		Saved: v1alpha1.Attempt{StartedAt: metav1.NewMicroTime(time.Now())},
	})
}

type routeTo struct {
	clusteraccess.Route

	url string
}

func (r routeTo) Config(context.Context, *v1alpha1.Teardown) (*rest.Config, error) {
	return &rest.Config{Host: r.url}, nil
}

type unsavedJournal struct{ step.Journal }

func (unsavedJournal) Note(v1alpha1.Record)                                   {}
func (unsavedJournal) Save(context.Context, v1alpha1.Record) error            { return nil }
func (unsavedJournal) Pin(_ context.Context, id types.UID) (types.UID, error) { return id, nil }
func (unsavedJournal) Obstacle(string)                                        {}
func (unsavedJournal) Progress(string)                                        {}
func (unsavedJournal) Stop() <-chan struct{}                                  { return nil }

// countTeardowns registers the metrics, and counts all that has happened to the client's Teardowns.
func countTeardowns(ctx context.Context, registry prometheus.Registerer, c client.Client) error {
	counters := metrics.New(c)
	if err := registry.Register(counters); err != nil {
		return err
	}
	var list v1alpha1.TeardownList
	err := c.List(ctx, &list)
	for _, teardown := range list.Items {
		for _, status := range teardown.Status.Steps {
			counters.StepChanged(v1alpha1.StepStatus{}, status)
			for _, attempt := range status.Attempts {
				if attempt.Result != nil {
					counters.AttemptEnded(plan.IDOf(status), attempt)
				}
			}
		}
		if teardown.Status.Phase.Ended() {
			counters.Ended(teardown.Status)
		}
	}
	return err
}

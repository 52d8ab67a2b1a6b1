package plugin

import (
	"context"
	"fmt"
	"path"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

const receiptsPerPage = 500

func (s *session) readKeys(ctx context.Context) ([]signed.Key, error) {
	var list v1alpha1.TeardownKeyList
	err := s.client.List(ctx, &list)
	return signed.KeysOf(list), err
}

// readSigned gives only the receipts that verify: a project's members may be able to make others.
func (s *session) readSigned(ctx context.Context, options ...client.ListOption) (found answer, _ error) {
	keys, err := s.readKeys(ctx)
	if err != nil {
		return found, err
	}
	objects, err := s.listReceipts(ctx, options...)
	if apierrors.IsForbidden(err) && s.projectNamespace != "" {
		objects, err = s.listReceipts(ctx, append(options, client.InNamespace(s.projectNamespace))...)
	}
	for _, object := range objects {
		statement, _, err := signed.Verify(ctx, object.Spec.Envelope, keys)
		if err != nil {
			found.missing = append(found.missing,
				fmt.Errorf("TeardownReceipt %s is left out: %w", path.Join(object.Namespace, object.Name), err))
			continue
		}
		e := entryOf(statement.Predicate, object.Spec.Envelope)
		e.from = s
		found.entries = append(found.entries, e)
	}
	return found, err
}

func (s *session) listReceipts(
	ctx context.Context,
	options ...client.ListOption,
) (all []v1alpha1.TeardownReceipt, _ error) {
	for next := ""; ; {
		var page v1alpha1.TeardownReceiptList
		if err := s.client.List(
			ctx,
			&page,
			append(options, client.Limit(receiptsPerPage), client.Continue(next))...); err != nil {
			return nil, err
		}
		if all, next = append(all, page.Items...), page.Continue; next == "" {
			return all, nil
		}
	}
}

// entryOf outlines a signed receipt as a Teardown, so that it is listed and found like one.
func entryOf(r signed.Receipt, envelope v1alpha1.Envelope) entry {
	teardown := v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: r.Teardown, UID: r.TeardownUID, CreationTimestamp: r.Verdict.FinishedAt},
		Spec:       v1alpha1.TeardownSpec{Cluster: r.Cluster, Holder: v1alpha1.Holder{Released: true}},
		Status: v1alpha1.TeardownStatus{
			Phase: r.Verdict.Phase, Message: r.Verdict.Message, StartedAt: r.StartedAt, FinishedAt: &r.Verdict.FinishedAt,
			EarlierVerdicts: r.EarlierVerdicts,
		},
	}
	for _, step := range r.Steps {
		status := v1alpha1.StepStatus{
			Policy: step.Policy, Name: step.Name, Kind: step.Kind, Phase: step.Phase, Reason: step.Reason, Message: step.Message,
		}
		for _, finding := range r.Findings {
			if finding.State == signed.Left && finding.Step == step.ID() {
				status.Leftovers = append(status.Leftovers, finding.Thing)
			}
		}
		teardown.Status.Steps = append(teardown.Status.Steps, status)
	}
	return entry{Teardown: teardown, signed: &r, envelope: envelope}
}

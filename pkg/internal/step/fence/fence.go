// Package fence is the step that makes the dying cluster refuse new objects, so that what is removed
// after it stays removed.
package fence

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	defaultGracePeriod = time.Minute
	// A new admission policy takes about a second to bite.
	firstProbeDelay, maxProbeDelay = 200 * time.Millisecond, 5 * time.Second
)

// work shuts the fence, and waits out the requests that were in flight.
func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	cluster, err := session.Dying(ctx)
	if err != nil {
		return builtin.Done{}, err
	}
	defer cluster.Close()
	admissionPolicy, err := newAdmissionPolicy(ctx, session, cluster)
	if err != nil {
		return builtin.Done{}, err
	}
	if session.Checking {
		return builtin.Done{Message: "would refuse every " + admissionPolicy.subject}, nil
	}
	grace := cmp.Or(plan.Duration(session.Definition.Fence.GracePeriod), defaultGracePeriod)
	for {
		// The saved time counts only for a fence that is still shut.
		if saved := session.Record.Fence; saved == nil || saved.Policy != admissionPolicy.name ||
			admissionPolicy.probe(ctx) != nil {
			if err := enforce(ctx, session, admissionPolicy); err != nil {
				return builtin.Done{}, err
			}
		}
		record := session.Record.Fence
		quietAt := record.ShutAt.Add(grace)
		if !time.Now().Before(quietAt) {
			record.QuietSince = new(metav1.NewMicroTime(quietAt))
			return builtin.Done{
				Reason: reason.Fenced,
				Message: fmt.Sprintf("the cluster has admitted no %s since %s", admissionPolicy.subject,
					quietAt.UTC().Format(time.RFC3339)),
			}, nil
		}
		session.Waiting("draining: the fence is shut, and requests in flight have until "+text.Clock(quietAt), nil)
		if err := builtin.Sleep(ctx, time.Until(quietAt)); err != nil {
			return builtin.Done{}, err
		}
	}
}

func enforce(ctx context.Context, session *builtin.Session, admissionPolicy *admissionPolicy) error {
	session.Record.Fence = nil
	if err := session.Save(ctx); err != nil {
		return err
	}
	if err := admissionPolicy.install(ctx); err != nil {
		return fmt.Errorf("ValidatingAdmissionPolicy %s cannot be installed: %w", admissionPolicy.name, err)
	}
	session.Logf("installed ValidatingAdmissionPolicy %s, which refuses every %s", admissionPolicy.name,
		admissionPolicy.subject)
	for delay := firstProbeDelay; ; delay = min(delay*3/2, maxProbeDelay) {
		open := admissionPolicy.probe(ctx)
		if open == nil {
			break
		}
		if ctx.Err() == nil {
			session.Waiting("the fence is not shut yet: "+open.Error(), nil)
		}
		if err := builtin.Sleep(ctx, delay); err != nil {
			return err
		}
	}
	session.Record.Fence = &v1alpha1.FenceRecord{
		Policy: admissionPolicy.name, ShutAt: metav1.NewMicroTime(time.Now().Truncate(time.Microsecond)),
	}
	return session.Save(ctx)
}

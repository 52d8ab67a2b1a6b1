// Package fence is the step that makes the dying cluster refuse new objects, so that what is removed
// after it stays removed.
package fence

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

const (
	defaultGracePeriod = time.Minute
	// A new admission policy takes about a second to bite.
	firstProbeDelay, maxProbeDelay = 200 * time.Millisecond, 5 * time.Second
)

func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	policy, err := newAdmissionPolicy(ctx, session)
	if err != nil {
		return builtin.Done{}, err
	}
	if session.Checking {
		return builtin.Done{Message: "would refuse every " + policy.subject}, nil
	}

	quietAt, err := policy.shutAndDrain(ctx)
	since := quietAt.UTC().Format(time.RFC3339)
	message := fmt.Sprintf("the cluster has admitted no %s since %s", policy.subject, since)
	return builtin.Done{Reason: reason.Fenced, Message: message}, err
}

// shutAndDrain shuts the fence, and waits out the requests that were in flight.
func (d *admissionPolicy) shutAndDrain(ctx context.Context) (quietAt time.Time, err error) {
	for err == nil {
		// The saved time counts only for a fence that is still shut.
		if saved := d.Record.Fence; saved == nil || saved.Policy != d.name || d.probe(ctx) != nil {
			if err := d.enforce(ctx); err != nil {
				return quietAt, err
			}
		}

		quietAt = d.Record.Fence.ShutAt.Add(plan.DurationOr(d.Definition.Fence.GracePeriod, defaultGracePeriod))
		if !time.Now().Before(quietAt) {
			d.Record.Fence.QuietSince = new(metav1.NewMicroTime(quietAt))
			break
		}
		d.Waiting("draining: the fence is shut, and requests in flight have until "+phrase.Clock(quietAt), nil)
		err = sleep.For(ctx, time.Until(quietAt))
	}
	return quietAt, err
}

func (d *admissionPolicy) enforce(ctx context.Context) error {
	d.Record.Fence = nil
	if err := d.Save(ctx); err != nil {
		return err
	}
	if err := d.install(ctx); err != nil {
		return fmt.Errorf("ValidatingAdmissionPolicy %s cannot be installed: %w", d.name, err)
	}
	d.Logf("installed ValidatingAdmissionPolicy %s, which refuses every %s", d.name, d.subject)

	for delay := firstProbeDelay; ; delay = min(delay*3/2, maxProbeDelay) {
		open := d.probe(ctx)
		if open == nil {
			break
		}
		if ctx.Err() == nil {
			d.Waiting("the fence is not shut yet: "+open.Error(), nil)
		}
		if err := sleep.For(ctx, delay); err != nil {
			return err
		}
	}

	shutAt := metav1.NewMicroTime(time.Now().Truncate(time.Microsecond))
	d.Record.Fence = &v1alpha1.FenceRecord{Policy: d.name, ShutAt: shutAt}
	return d.Save(ctx)
}

package loadbalancer

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
)

var (
	deletedAt = time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)
	cleanup   = []string{inventory.CleanupFinalizer}
)

func newLedger() ledger {
	return ledger{record: &v1alpha1.Record{}, log: func(string, ...any) {}, finalizers: cleanup, deletedAt: deletedAt, within: 2 * time.Hour}
}

func after(duration time.Duration) time.Time { return deletedAt.Add(duration) }

func TestWhatConfirmsALoadBalancer(t *testing.T) {
	gone, terminating := reap.Object{Gone: true}, reap.Object{TerminatingSince: deletedAt, Finalizers: cleanup}
	for name, test := range map[string]struct {
		finalizers             []string
		foundAt, now           time.Duration
		earlierEvent, newEvent time.Time
		then                   reap.Object
		want                   v1alpha1.AssetState
	}{
		"the Service with the finalizer has gone": {finalizers: cleanup, then: gone, want: v1alpha1.AssetGone},
		"only another finalizer is left":          {finalizers: cleanup, then: reap.Object{TerminatingSince: deletedAt, Finalizers: []string{"a/b"}}, want: v1alpha1.AssetGone},
		"the finalizer came after the list":       {then: reap.Object{Gone: true, Finalizers: cleanup}, want: v1alpha1.AssetGone},
		"an event":                                {newEvent: after(time.Second), then: gone, want: v1alpha1.AssetGone},
		"not a Service that has merely gone":      {then: gone, want: v1alpha1.AssetAwaited},
		"not a finalizer lost while it lived":     {finalizers: cleanup, want: v1alpha1.AssetAwaited},
		"not an event from before":                {earlierEvent: deletedAt, newEvent: deletedAt, then: gone, want: v1alpha1.AssetAwaited},
		"not an event beside the finalizer":       {finalizers: cleanup, newEvent: after(time.Second), then: terminating, want: v1alpha1.AssetAwaited},
		"nothing by the limit":                    {now: 2 * time.Hour, finalizers: cleanup, then: terminating, want: v1alpha1.AssetUnconfirmed},
		"one that is found late gets some time":   {foundAt: 3 * time.Hour, now: 3*time.Hour + time.Minute, then: gone, want: v1alpha1.AssetAwaited},
		"the limit never excuses a living one":    {now: 9 * time.Hour, want: v1alpha1.AssetAwaited},
	} {
		l := newLedger()
		l.enter(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Finalizers: test.finalizers}}, test.earlierEvent, after(test.foundAt))

		settled := l.review(&test.then, test.newEvent, after(test.now))

		NewWithT(t).Expect(l.record.Assets).To(ConsistOf(HaveField("State", test.want)), name)
		NewWithT(t).Expect(settled).To(Equal(test.want != v1alpha1.AssetAwaited), name)
	}
}

func TestAFullLedgerForgetsOnlyWhatIsGone(t *testing.T) {
	g, l := NewWithT(t), newLedger()
	enter := func(number int) *v1alpha1.Asset {
		return l.enter(&corev1.Service{ObjectMeta: metav1.ObjectMeta{UID: types.UID(fmt.Sprint(number)), Finalizers: cleanup}}, time.Time{}, deletedAt)
	}
	for i := range inventory.MaxAssets {
		enter(i)
	}
	g.Expect(enter(inventory.MaxAssets)).To(BeNil())

	l.review(&reap.Object{UID: "7", Gone: true}, time.Time{}, deletedAt)

	g.Expect(enter(inventory.MaxAssets)).NotTo(BeNil())
	g.Expect(l.record.Assets).To(And(HaveLen(inventory.MaxAssets), HaveEach(HaveField("State", v1alpha1.AssetAwaited))))
}

func TestAServiceThatIsStillHeldAtTheLimitIsNamedWithItsFinalizer(t *testing.T) {
	l := newLedger()
	l.enter(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Finalizers: cleanup}}, time.Time{}, deletedAt)

	l.review(&reap.Object{TerminatingSince: deletedAt, Finalizers: cleanup}, time.Time{}, after(l.within))

	NewWithT(t).Expect(l.describeHeld()).To(HaveSuffix("Service shop/web (finalizer " + inventory.CleanupFinalizer + ")"))
}

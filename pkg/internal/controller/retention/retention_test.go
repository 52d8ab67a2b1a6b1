package retention

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
)

var now = time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC)

func receipt(name string, age time.Duration) *v1alpha1.Teardown {
	attempt := v1alpha1.Attempt{Revision: name, Result: &v1alpha1.Result{Logs: &v1alpha1.Logs{Bytes: 100_000}}}
	return &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.TeardownStatus{
		FinishedAt: &metav1.Time{Time: now.Add(-age)}, Steps: []v1alpha1.StepStatus{{Attempts: []v1alpha1.Attempt{attempt}}},
	}}
}

func sweeper(g *WithT, limits Limits, objects ...client.Object) *Sweeper {
	scheme := runtime.NewScheme()
	g.Expect(errors.Join(appsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
	return &Sweeper{Client: c, PolicyStore: &policystore.Store{Client: c, Namespace: "work"}, Limits: limits}
}

func TestEachLimitRemovesTheOldestReceiptsAndNothingElse(t *testing.T) {
	for name, limits := range map[string]Limits{
		"age":   {MaxAge: 150 * time.Minute, MaxCount: 99, MaxBytes: 1 << 30},
		"count": {MaxAge: time.Hour * 99, MaxCount: 2, MaxBytes: 1 << 30},
		"bytes": {MaxAge: time.Hour * 99, MaxCount: 99, MaxBytes: 250_000},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			unreleased, deletedByHand := receipt("unreleased", 9*time.Hour), receipt("deleted-by-hand", 9*time.Hour)
			unreleased.Finalizers, deletedByHand.Finalizers = []string{v1alpha1.Finalizer}, []string{v1alpha1.Finalizer}
			deletedByHand.DeletionTimestamp, deletedByHand.Spec.Holder.Released = &metav1.Time{Time: now}, true
			s := sweeper(g, limits, receipt("a", 3*time.Hour), receipt("b", time.Hour), receipt("c", 2*time.Hour),
				unreleased, deletedByHand, &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: "armed"}})

			g.Expect(s.sweep(t.Context(), now)).To(Succeed())

			var left v1alpha1.TeardownList
			g.Expect(s.Client.List(t.Context(), &left)).To(Succeed())
			g.Expect(left.Items).
				To(ConsistOf(HaveField("Name", "b"), HaveField("Name", "c"), HaveField("Name", "unreleased"), HaveField("Name", "armed")))
		})
	}
}

func TestASnapshotGoesWhenTwoSweepsFindItUnused(t *testing.T) {
	g := NewWithT(t)
	snapshot := func(name string) *appsv1.ControllerRevision {
		return &appsv1.ControllerRevision{
			ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: name, Labels: map[string]string{v1alpha1.LabelPolicy: "p"}},
		}
	}
	foreign := &appsv1.ControllerRevision{ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "foreign"}}
	s := sweeper(g, Limits{MaxAge: time.Hour, MaxCount: 9, MaxBytes: 1 << 30}, receipt("used", 0), snapshot("used"),
		snapshot("unused"), foreign)
	sweep := func() []appsv1.ControllerRevision {
		var left appsv1.ControllerRevisionList
		g.Expect(errors.Join(s.sweep(t.Context(), now), s.Client.List(t.Context(), &left))).To(Succeed())
		return left.Items
	}

	g.Expect(sweep()).To(HaveLen(3))
	g.Expect(sweep()).To(ConsistOf(HaveField("Name", "used"), HaveField("Name", "foreign")))
}

func TestAReceiptWithOpenLeftoversOutlivesItsAgeButNotTheCaps(t *testing.T) {
	leaking := func(name string, age time.Duration) v1alpha1.Teardown {
		teardown := receipt(name, age)
		teardown.Status.Phase, teardown.Status.Steps[0].Phase = v1alpha1.PhaseIncomplete, v1alpha1.StepSkipped
		return *teardown
	}
	receipts := []v1alpha1.Teardown{
		*receipt("new", time.Minute),
		*receipt("old", 2*time.Hour),
		leaking("leaking", 3*time.Hour),
		leaking("oldest", 4*time.Hour),
	}

	expired := Limits{MaxAge: time.Hour, MaxCount: 2, MaxBytes: 1 << 30}.expired(receipts, now)

	NewWithT(t).Expect(expired).To(ConsistOf(HaveField("Name", "old"), HaveField("Name", "oldest")))
}

package inventory

import (
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

func TestAnEventIsNotMissedWhenTheWatchExpires(t *testing.T) {
	g, client, watches := NewWithT(t), fake.NewClientset(), atomic.Int32{}
	client.PrependWatchReactor("events", func(clienttesting.Action) (bool, watch.Interface, error) {
		if watches.Add(1) > 1 {
			return true, watch.NewEmptyWatch(), nil
		}
		expired := watch.NewFakeWithChanSize(1, false)
		expired.Error(&apierrors.NewResourceExpired("compacted").ErrStatus)
		return true, expired, client.Tracker().Add(&corev1.Event{
			InvolvedObject: corev1.ObjectReference{UID: "web"}, Reason: cloudresource.DeletedEvent, LastTimestamp: *after(0),
		})
	})
	vanished := v1alpha1.Asset{Kind: v1alpha1.AssetLoadBalancer, UID: "web", State: v1alpha1.AssetUnconfirmed}
	tracker := &Tracker{set: cloudresource.NewSet(cloudresource.Rules{}, []v1alpha1.Asset{vanished}, "")}
	tracker.endList(cloudresource.List{ObjectKind: cloudresource.Service})

	follow, err := tracker.listEvents(t.Context(), &clusteraccess.Cluster{Interface: client}, cloudresource.Service)

	g.Expect(err).NotTo(HaveOccurred())
	go func() { _ = follow(t.Context()) }()
	g.Eventually(watches.Load, "1m").Should(BeNumerically(">", 1))
	tracker.Use(func(set *cloudresource.Set, _ time.Time) {
		g.Expect(set.All()).To(ConsistOf(HaveField("State", v1alpha1.AssetGone)))
	})
}

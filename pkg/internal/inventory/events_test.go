package inventory

import (
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
)

func TestAnEventIsNotMissedWhenTheWatchExpires(t *testing.T) {
	g, client, watches := NewWithT(t), fake.NewClientset(), atomic.Int32{}
	client.PrependWatchReactor("events", func(clienttesting.Action) (bool, watch.Interface, error) {
		if watches.Add(1) > 1 {
			return true, watch.NewEmptyWatch(), nil
		}
		expired := watch.NewFakeWithChanSize(1, false)
		expired.Error(&apierrors.NewResourceExpired("compacted").ErrStatus)
		return true, expired, client.Tracker().Add(&corev1.Event{InvolvedObject: corev1.ObjectReference{UID: "web"}, LastTimestamp: metav1.NewTime(deletedAt)})
	})
	seen := &Events{}

	follow, err := seen.List(t.Context(), &reach.Cluster{Interface: client})

	g.Expect(err).NotTo(HaveOccurred())
	go func() { _ = follow(t.Context()) }()
	g.Eventually(watches.Load, "1m").Should(BeNumerically(">", 1))
	g.Expect(seen.Latest("web")).To(Equal(deletedAt))
}

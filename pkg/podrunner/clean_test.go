package podrunner

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
)

func TestCleaningWithABrokenWatchListsSoonAndThenRarely(t *testing.T) {
	for _, c := range []struct {
		goneAfter, cleanAfter time.Duration
		lists                 int
	}{
		{goneAfter: time.Second, cleanAfter: 2 * time.Second, lists: 2},
		{goneAfter: 10 * time.Second, cleanAfter: 16 * time.Second, lists: 5},
		{goneAfter: 10 * time.Minute, cleanAfter: 10*time.Minute + 4*time.Second, lists: 16},
	} {
		labels := map[string]string{"step": "a"}
		client := fake.NewClientset(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "a", Labels: labels}})
		synctest.Test(t, func(t *testing.T) {
			g, began := NewWithT(t), time.Now()
			runner, err := New(client, brokenInformer{})
			g.Expect(err).NotTo(HaveOccurred())
			// The pod is terminating: its deletion is accepted, and takes effect later.
			client.PrependReactor("delete", "pods", func(clienttesting.Action) (bool, runtime.Object, error) {
				return true, nil, nil
			})
			time.AfterFunc(c.goneAfter,
				func() { _ = client.Tracker().Delete(corev1.SchemeGroupVersion.WithResource("pods"), "work", "a") })

			g.Expect(runner.Clean(t.Context(), CleanRequest{Namespaces: []string{"work"}, Labels: labels})).
				To(HaveField("Clean", true))

			g.Expect(time.Since(began)).To(Equal(c.cleanAfter))
			g.Expect(client.Actions()).To(HaveLen(c.lists+1), "the lists, and one deletion")
		})
	}
}

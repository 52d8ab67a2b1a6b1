package podrunner

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/cache"
)

type brokenInformer struct{}

func (brokenInformer) AddEventHandler(cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	return nil, nil
}

func TestAPodThatComesAndGoesWhileTheWatchIsBrokenIsLostBeforeItsDeadline(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "a", UID: "1"}}
	pod.Spec.Containers = []corev1.Container{{Name: "main"}}
	client := fake.NewClientset(pod)
	synctest.Test(t, func(t *testing.T) {
		g, began := NewWithT(t), time.Now()
		runner, err := New(client, brokenInformer{})
		g.Expect(err).NotTo(HaveOccurred())
		time.AfterFunc(2*time.Second,
			func() { _ = client.CoreV1().Pods("work").Delete(t.Context(), "a", metav1.DeleteOptions{}) })

		result, err := runner.Run(t.Context(), Request{Pod: pod, UID: pod.UID})

		g.Expect(result, err).To(HaveField("Outcome", Lost))
		g.Expect(time.Since(began)).To(BeNumerically("<", 2*uncachedInterval))
	})
}

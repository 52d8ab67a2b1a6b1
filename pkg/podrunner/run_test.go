package podrunner

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"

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

// lateRun adopts a pod on a node just before its creation deadline. The kubelet reports its end three seconds later.
func lateRun(t *testing.T, gates []corev1.PodSchedulingGate) (result Result, log string) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "a", UID: "1"}}
	pod.Spec.Containers, pod.Spec.NodeName, pod.Spec.SchedulingGates = []corev1.Container{{Name: "main"}}, "node", gates
	client := fake.NewClientset(pod)
	synctest.Test(t, func(t *testing.T) {
		runner, err := New(client, brokenInformer{})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		time.AfterFunc(3*time.Second, func() {
			ended, _ := client.CoreV1().Pods("work").Get(t.Context(), "a", metav1.GetOptions{})
			ended.Status = corev1.PodStatus{Phase: corev1.PodSucceeded, ContainerStatuses: []corev1.ContainerStatus{
				{Name: "main", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: "c"}}},
			}}
			ended, _ = client.CoreV1().Pods("work").Update(t.Context(), ended, metav1.UpdateOptions{})
			runner.dispatcher.OnUpdate(nil, ended)
		})
		var logs strings.Builder
		result, err = runner.Run(t.Context(), Request{
			Pod: pod, UID: pod.UID, StartedAt: time.Now().Add(time.Second - DefaultCreationTimeout),
			SaveUID: func(context.Context, types.UID) error { return nil },
			Logs:    func(*corev1.Pod, string) io.Writer { logs.WriteString("kept"); return io.Discard },
		})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		log = logs.String()
	})
	return result, log
}

func TestAPodThatIsLaunchedJustBeforeItsDeadlineGetsTimeToStart(t *testing.T) {
	result, _ := lateRun(t, []corev1.PodSchedulingGate{{Name: gateName}})

	NewWithT(t).Expect(result.Outcome).To(Equal(Succeeded))
}

func TestAPodThatStartsJustAsItsDeadlinePassesKeepsItsLog(t *testing.T) {
	result, log := lateRun(t, nil)

	NewWithT(t).Expect(result.Outcome).To(Equal(CreationTimedOut))
	NewWithT(t).Expect(log).To(Equal("kept"))
}

package podrunner

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

func TestADeletedPodsLogIsWholeOnlyIfItsStreamOutlastedTheContainer(t *testing.T) {
	for name, test := range map[string]struct {
		ranOn    time.Duration
		problems int
	}{
		"the stream ended with the container": {ranOn: -time.Second},
		"the stream ended early":              {ranOn: time.Minute, problems: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, start := NewWithT(t), time.Now()
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) > 1 {
					http.NotFound(w, r)
					return
				}
				_, _ = io.WriteString(w, serve([]stampedLine{{start, "saved\n"}}, start))
			}))
			defer server.Close()
			var got bytes.Buffer
			pods := corev1client.NewForConfigOrDie(&rest.Config{Host: server.URL}).Pods("work")
			logs := newCollector(pods, "pod", func(*corev1.Pod, string) io.Writer { return &got })
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.Now())}}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{
				{Name: "main", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
			}

			logs.observe(t.Context(), pod)
			g.Eventually(requests.Load).WithTimeout(time.Minute).Should(BeNumerically(">", 1), "the stream is opened again")
			pod.Status.ContainerStatuses[0].State = corev1.ContainerState{
				Terminated: &corev1.ContainerStateTerminated{FinishedAt: metav1.NewTime(start.Add(test.ranOn))},
			}

			g.Expect(logs.finish(t.Context(), pod)).To(HaveLen(test.problems))
			g.Expect(got.String()).To(Equal("saved\n"))
		})
	}
}

package e2e

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// faultyAPI stands between a Runner and the real API server.
type faultyAPI struct {
	next     http.RoundTripper
	requests atomic.Int32
	// refuse keeps a request from arriving. loseReply lets it take effect.
	refuse, loseReply func(*http.Request) bool
}

func (f *faultyAPI) RoundTrip(request *http.Request) (*http.Response, error) {
	f.requests.Add(1)
	if f.refuse != nil && f.refuse(request) {
		return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody}, nil
	}
	response, err := f.next.RoundTrip(request)
	if err == nil && f.loseReply != nil && f.loseReply(request) {
		return nil, errors.Join(errors.New("the reply was lost"), response.Body.Close())
	}
	return response, err
}

func runner(s *Scenario, api *faultyAPI) *podrunner.Runner {
	factory := informers.NewSharedInformerFactoryWithOptions(kubernetes.NewForConfigOrDie(s.Env.Admin), 0,
		informers.WithNamespace(s.Name))
	config := rest.CopyConfig(s.Env.Admin)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		api.next = next
		return api
	})
	runner, err := podrunner.New(kubernetes.NewForConfigOrDie(config), factory.Core().V1().Pods().Informer())
	s.Expect(err).NotTo(HaveOccurred())
	factory.Start(s.Ctx.Done())
	s.Eventually(s.Get(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: "default"}})).
		Should(Succeed())
	return runner
}

func barePod(s *Scenario, script string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: "pod", Labels: s.Labels()},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{Shell("main", script)}},
	}
}

func into(log *bytes.Buffer) podrunner.LogSink {
	return func(*corev1.Pod, string) io.Writer { return log }
}

func TestPodrunnerAsksTheAPINothingWhileAPodRuns(t *testing.T) {
	s, api := parallel(t), &faultyAPI{}
	runner, pod := runner(s, api), barePod(s, "echo started; "+untilSignalled)
	results, output := make(chan podrunner.Result, 1), gbytes.NewBuffer()
	go func() {
		result, _ := runner.Run(s.Ctx,
			podrunner.Request{Pod: pod, Logs: func(*corev1.Pod, string) io.Writer { return output }})
		results <- result
	}()
	s.Eventually(output).Should(gbytes.Say("started"))

	s.Consistently(api.requests.Load).WithTimeout(8 * time.Second).Should(Equal(api.requests.Load()))

	(&Cluster{Scenario: s}).Signal(pod)
	s.Eventually(results).Should(Receive(HaveField("Outcome", podrunner.Succeeded)))
}

func TestPodrunnerRidesOutAPIErrors(t *testing.T) {
	s := parallel(t)
	// Of each method, the first call is refused and the second loses its reply.
	calls := map[string]*atomic.Int32{http.MethodGet: {}, http.MethodPost: {}, http.MethodPatch: {}, http.MethodDelete: {}}
	runner := runner(s, &faultyAPI{
		refuse:    func(request *http.Request) bool { return calls[request.Method].Add(1) == 1 },
		loseReply: func(request *http.Request) bool { return calls[request.Method].Load() == 2 },
	})
	var saved []types.UID
	var log bytes.Buffer

	result, err := runner.Run(s.Ctx, podrunner.Request{Pod: barePod(s, "echo once; sleep 2; echo done"), Logs: into(&log),
		SaveUID: func(_ context.Context, uid types.UID) error {
			saved = append(saved, uid)
			return nil
		}})

	s.Expect(result, err).To(HaveField("Outcome", podrunner.Succeeded))
	s.Expect(saved).To(HaveLen(1))
	s.Expect(log.String()).To(Equal("once\ndone\n"))
	s.Expect(runner.Clean(s.Ctx, podrunner.CleanRequest{Namespaces: []string{s.Name}, Labels: s.Labels()})).
		To(HaveField("Clean", true))
	s.Expect(s.Get(barePod(s, ""))()).To(MatchError(ContainSubstring("not found")))
}

func TestPodrunnerRecordsAFailedLogFetchAndGoesOn(t *testing.T) {
	s := parallel(t)
	runner := runner(s,
		&faultyAPI{refuse: func(request *http.Request) bool { return strings.HasSuffix(request.URL.Path, "/log") }})

	result, err := runner.Run(s.Ctx, podrunner.Request{Pod: barePod(s, "echo lost; exit 2"), Logs: into(&bytes.Buffer{})})

	s.Expect(result, err).
		To(And(HaveField("Outcome", podrunner.Failed), HaveField("LogErrors", ConsistOf(HaveField("Container", "main")))))
}

func TestPromise4_APodWhoseUIDWasNotSavedNeverRuns(t *testing.T) {
	s := parallel(t)
	pod, deposed := barePod(s, "true"), errors.New("deposed")

	_, err := runner(
		s,
		&faultyAPI{},
	).Run(s.Ctx, podrunner.Request{Pod: pod, SaveUID: func(context.Context, types.UID) error { return deposed }})

	s.Expect(err).To(MatchError(deposed))
	s.Consistently(func() (string, error) {
		err := s.Get(pod)()
		return pod.Spec.NodeName, err
	}).Should(BeEmpty())
}

func TestPodrunnerGivesTheSameVerdictWhenCalledAgain(t *testing.T) {
	s := parallel(t)
	runner, stop, output := runner(s, &faultyAPI{}), make(chan struct{}), gbytes.NewBuffer()
	pod := barePod(s, "trap 'exit 0' TERM; echo started; sleep 3600 & wait")
	go func() {
		select {
		case <-output.Detect("started"):
			close(stop)
		case <-s.Ctx.Done():
		}
	}()
	stopped := And(HaveField("Outcome", podrunner.Interrupted), HaveField("Reason", podrunner.ReasonStopped),
		HaveField("ExitCode", HaveValue(BeZero())))

	s.Expect(runner.Run(s.Ctx, podrunner.Request{Pod: pod, Stop: stop, Logs: func(*corev1.Pod, string) io.Writer { return output }})).
		To(stopped)
	s.Expect(runner.Run(s.Ctx, podrunner.Request{Pod: pod})).To(stopped)
}

func TestPodrunnerNamesTheObstacleEvenIfTheDeadlinePassedWhileItWasAway(t *testing.T) {
	s := parallel(t)
	pod := barePod(s, "true")
	pod.Spec.ServiceAccountName = "absent"

	s.Expect(runner(s, &faultyAPI{}).Run(s.Ctx, podrunner.Request{Pod: pod, StartedAt: time.Now().Add(-time.Hour)})).
		To(And(HaveField("Outcome", podrunner.CreationTimedOut),
			HaveField("Message", ContainSubstring(`serviceaccount "absent" not found`))))
}

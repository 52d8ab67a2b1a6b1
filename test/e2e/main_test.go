// Package e2e tests the shipped chart and image on a real node. Tests that stop the controller are
// serial; the rest run side by side after them.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

const (
	workNamespace = "teardown-work"
	// patience is generous, because it is used up only by a test that fails.
	patience = 3 * time.Minute
)

var shared *environment

type environment struct {
	*localcluster.Cluster
	config *rest.Config
	client client.WithWatch
	ledger *podLedger
}

func TestMain(m *testing.M) {
	code, err := runWithCluster(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		code = 1
	}
	os.Exit(code)
}

func runWithCluster(m *testing.M) (code int, err error) {
	logf.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	root, err := localcluster.Root(ctx)
	if err != nil {
		return 0, err
	}
	cluster := localcluster.Test(root, os.Stdout)
	cluster.Values = []string{"hostSweep.rules[0].apiGroups[0]=", "hostSweep.rules[0].resources={configmaps,namespaces}"}
	if shared, err = start(ctx, cluster); err != nil {
		return 0, err
	}
	if err := startDying(ctx, cluster.Dying()); err != nil {
		return 0, err
	}
	code = m.Run()
	if exit := shared.controllerExit(ctx); exit != "" {
		fmt.Println("FAIL: the controller ended by itself during the tests:", exit)
		code = 1
	}
	if code != 0 {
		log, _ := cluster.Command(ctx, "kubectl", "-n", localcluster.Namespace, "logs", "deployment/"+localcluster.Release).CombinedOutput()
		fmt.Println("The controller's log is in .dev/controller.log")
		err = os.WriteFile(filepath.Join(root, ".dev", "controller.log"), log, 0o600)
	}
	cancel()
	return code, errors.Join(err, cluster.Down(context.Background()), dying.Down(context.Background()))
}

func start(ctx context.Context, cluster *localcluster.Cluster) (*environment, error) {
	cluster.Values = append(cluster.Values, "backoff.delay=2s", "backoff.maxDelay=5s", "backoff.blockedAfter=10s", "inputs.copyInterval=3s", "inventory.interval=2s", "readiness.checksPerSecond=20")
	env, err := connect(ctx, cluster)
	if err == nil {
		env.ledger, err = watchPods(ctx, env.config)
	}
	return env, err
}

func connect(ctx context.Context, cluster *localcluster.Cluster) (*environment, error) {
	env, err := &environment{Cluster: cluster}, cluster.Up(ctx)
	if err != nil {
		return nil, err
	}
	if env.config, err = cluster.Config(); err != nil {
		return nil, err
	}
	env.client, err = localcluster.NewClient(env.config)
	return env, err
}

// controllerExit catches a crash or a lost lease, which the tests would otherwise outlast unnoticed.
func (e *environment) controllerExit(ctx context.Context) string {
	const killedByATest = 137
	var pods corev1.PodList
	if err := e.client.List(ctx, &pods, client.InNamespace(localcluster.Namespace)); err != nil {
		return err.Error()
	}
	for _, pod := range pods.Items {
		for _, status := range pod.Status.ContainerStatuses {
			if ended := status.LastTerminationState.Terminated; ended != nil && ended.ExitCode != killedByATest {
				return fmt.Sprintf("exit %d at %s", ended.ExitCode, ended.FinishedAt)
			}
		}
	}
	return ""
}

func newGomega(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(patience)
	g.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(3 * time.Second)
	g.SetDefaultConsistentlyPollingInterval(250 * time.Millisecond)
	return g
}

// try runs kubectl or helm, and gives all that it printed.
func (s *scenario) try(stdin, program string, args ...string) (string, error) {
	cmd := s.env.Command(context.WithoutCancel(s.ctx), program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return string(output), fmt.Errorf("%s %v: %w: %s", program, args, err, output)
	}
	return string(output), nil
}

// refusal gives the error of a kubectl command.
func (s *scenario) refusal(stdin string, args ...string) error {
	_, err := s.try(stdin, "kubectl", args...)
	return err
}

func (s *scenario) kubectl(args ...string) string {
	s.t.Helper()
	output, err := s.try("", "kubectl", args...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

func (s *scenario) controllerPods() []corev1.Pod {
	var pods corev1.PodList
	s.Expect(s.env.client.List(context.WithoutCancel(s.ctx), &pods, client.InNamespace(localcluster.Namespace))).To(Succeed())
	return pods.Items
}

func (s *scenario) controllerLog() string {
	return s.kubectl("-n", localcluster.Namespace, "logs", "deployment/"+localcluster.Release)
}

func (s *scenario) metrics() string {
	return s.kubectl("get", "--raw", "/api/v1/namespaces/"+localcluster.Namespace+"/pods/"+s.controllerPods()[0].Name+":8080/proxy/metrics")
}

// killController gives it no chance to tidy up. The kubelet starts it again.
func (s *scenario) killController() {
	s.t.Helper()
	status := s.controllerPods()[0].Status.ContainerStatuses[0]
	s.Expect(s.env.Node.Ctr(s.ctx, "tasks", "kill", "--signal", "SIGKILL", strings.TrimPrefix(status.ContainerID, "containerd://"))).To(Succeed())
	s.Eventually(func() int32 { return s.controllerPods()[0].Status.ContainerStatuses[0].RestartCount }).Should(BeNumerically(">", status.RestartCount))
}

func (s *scenario) whileControllerIsDown(do func()) {
	s.t.Helper()
	scale := func(replicas int) {
		deployment := &appsv1.Deployment{}
		deployment.Namespace, deployment.Name = localcluster.Namespace, localcluster.Release
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
		s.Expect(s.env.client.Patch(s.ctx, deployment, patch)).To(Succeed())
		s.Eventually(s.controllerPods).Should(HaveLen(replicas))
	}
	scale(0)
	defer scale(1)
	do()
}

// Package e2e tests the shipped chart and image on a real node. Tests that stop the controller are
// serial; the rest run side by side after them.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// node is a local cluster with the chart installed.
type node struct {
	*localcluster.Cluster

	env *Environment
}

// shared runs most tests. bare has no Gardener. It plays the dying cluster, and has the tests that uninstall.
var shared, bare node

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
	if shared, err = start(ctx, localcluster.Test(root, os.Stdout)); err != nil {
		return 0, err
	}
	if bare, err = start(ctx, localcluster.Bare(root, io.Discard), "policies.first.selector.matchLabels.test=none",
		"policies.first.steps[0].name=a", "policies.first.steps[0].fence.gracePeriod=1s"); err != nil {
		return 0, err
	}
	if err := bare.env.StartCloud(ctx); err != nil {
		return 0, err
	}
	code = m.Run()
	if exit := shared.controllerExit(ctx); exit != "" {
		fmt.Println("FAIL: the controller ended by itself during the tests:", exit)
		code = 1
	}
	if code != 0 {
		log, _ := shared.Command(ctx, "kubectl", "-n", localcluster.Namespace, "logs", "deployment/"+localcluster.Release).
			CombinedOutput()
		fmt.Println("The controller's log is in .dev/controller.log")
		err = os.WriteFile(filepath.Join(root, ".dev", "controller.log"), log, 0o600)
	}
	cancel()
	return code, errors.Join(err, shared.Down(context.Background()), bare.Down(context.Background()))
}

func start(ctx context.Context, cluster *localcluster.Cluster, values ...string) (node, error) {
	cluster.Values = append(QuickValues(), values...)
	if err := cluster.Up(ctx); err != nil {
		return node{}, err
	}
	env, err := Connect(ctx, cluster.Endpoint)
	if err == nil {
		env.Listen = cluster.Node.Listen
	}
	return node{Cluster: cluster, env: env}, err
}

// controllerExit catches a crash or a lost lease, which the tests would otherwise outlast unnoticed.
func (n node) controllerExit(ctx context.Context) string {
	const killedByATest = 137
	var pods corev1.PodList
	if err := n.env.Client.List(ctx, &pods, client.InNamespace(localcluster.Namespace)); err != nil {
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

func controllerPods(s *Scenario) []corev1.Pod {
	var pods corev1.PodList
	s.Expect(s.Env.Client.List(context.WithoutCancel(s.Ctx), &pods, client.InNamespace(localcluster.Namespace))).
		To(Succeed())
	return pods.Items
}

func controllerLog(s *Scenario) string {
	return s.Kubectl("-n", localcluster.Namespace, "logs", "deployment/"+localcluster.Release)
}

func metrics(s *Scenario) string {
	return s.Kubectl("get", "--raw",
		"/api/v1/namespaces/"+localcluster.Namespace+"/pods/"+controllerPods(s)[0].Name+":8080/proxy/metrics")
}

// killController gives it no chance to tidy up. The kubelet starts it again.
func killController(s *Scenario) {
	s.T.Helper()
	status := controllerPods(s)[0].Status.ContainerStatuses[0]
	s.Expect(shared.Node.Ctr(s.Ctx, "tasks", "kill", "--signal", "SIGKILL", strings.TrimPrefix(status.ContainerID, "containerd://"))).
		To(Succeed())
	s.Eventually(func() int32 { return controllerPods(s)[0].Status.ContainerStatuses[0].RestartCount }).
		Should(BeNumerically(">", status.RestartCount))
}

func whileControllerIsDown(s *Scenario, do func()) {
	s.T.Helper()
	scale := func(replicas int) {
		deployment := &appsv1.Deployment{}
		deployment.Namespace, deployment.Name = localcluster.Namespace, localcluster.Release
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
		s.Expect(s.Env.Client.Patch(s.Ctx, deployment, patch)).To(Succeed())
		s.Eventually(func() []corev1.Pod { return controllerPods(s) }).Should(HaveLen(replicas))
	}
	scale(0)
	defer scale(1)
	do()
}

func serial(t *testing.T) *Scenario { return New(t, shared.env) }

func parallel(t *testing.T) *Scenario {
	t.Parallel()
	return serial(t)
}

func paired(t *testing.T) *Pair { return NewPair(serial(t), bare.env) }

// sideBySide starts its subtests at once. With t.Parallel they would queue behind all other tests.
func sideBySide(t *testing.T, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

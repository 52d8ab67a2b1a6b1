// Command importer is another project's use of podrunner.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, labels := context.Background(), map[string]string{"purpose": "destroy"}
	client := kubernetes.NewForConfigOrDie(must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))))
	factory := informers.NewSharedInformerFactory(client, 0)
	runner := must(podrunner.New(client, factory.Core().V1().Pods().Informer()))
	factory.Start(ctx.Done())
	result := must(runner.Run(ctx, podrunner.Request{
		Pod: &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "destroy", Labels: labels},
			Spec: corev1.PodSpec{Containers: []corev1.Container{
				{
					Name:    "main",
					Image:   "localhost/busybox:dev",
					Command: []string{"sh", "-c", "echo hello; printf 'the state is locked' >/dev/termination-log; exit 3"},
				},
			}},
		},
		Timeout: 3 * time.Minute,
		Logs:    func(*corev1.Pod, string) io.Writer { return os.Stdout },
	}))
	fmt.Printf("%s, exit %d: %s\n", result.Outcome, *result.ExitCode, result.TerminationMessage)
	fmt.Println(
		"clean:",
		must(runner.Clean(ctx, podrunner.CleanRequest{Namespaces: []string{"default"}, Labels: labels})).Clean,
	)
}

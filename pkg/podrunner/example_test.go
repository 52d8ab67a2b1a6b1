package podrunner_test

import (
	"context"
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if err := destroy(ctx, simulatedCluster()); err != nil {
		log.Print(err)
	}
	// Output:
	// Failed: container main exited 3: the state is locked
	// clean: true
}

func destroy(ctx context.Context, client kubernetes.Interface) error {
	// One watch serves every pod. With controller-runtime, pass the informer of the manager's cache.
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace("work"))
	runner, err := podrunner.New(client, factory.Core().V1().Pods().Informer())
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())

	labels := map[string]string{"purpose": "destroy"}
	result, err := runner.Run(ctx, podrunner.Request{
		Pod: &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "work", Name: "destroy-1", Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "registry.example/destroy:1"}}},
		},
		Timeout: 10 * time.Minute,
	})
	if err != nil {
		return err // There is no outcome yet. Call Run again, and it adopts the pod.
	}
	// Save the result here, while the pod still exists.
	fmt.Printf("%s: %s: %s\n", result.Outcome, result.Message, result.TerminationMessage)

	cleaned, err := runner.Clean(ctx, podrunner.CleanRequest{Namespaces: []string{"work"}, Labels: labels})
	fmt.Println("clean:", cleaned.Clean)
	return err
}

// simulatedCluster lets the example run anywhere. Its pods fail as soon as they are created.
func simulatedCluster() kubernetes.Interface {
	client := fake.NewClientset()
	client.PrependReactor("create", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
		pod := action.(clienttesting.CreateAction).GetObject().(*corev1.Pod)
		ended := &corev1.ContainerStateTerminated{ContainerID: "1", ExitCode: 3, Message: "the state is locked"}
		pod.UID, pod.Status.Phase = "1", corev1.PodFailed
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{
			{Name: "main", State: corev1.ContainerState{Terminated: ended}},
		}
		return false, nil, nil
	})
	return client
}

package scenario

import (
	"context"
	"fmt"
	"slices"
	"sync"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// PodHistory sees every teardown pod come and go, so tests need not take the controller's word.
type PodHistory struct {
	mu       sync.Mutex
	created  map[types.UID][]*corev1.Pod
	gone     map[types.UID]bool
	overlaps map[types.UID][]string
	// beside holds, for each pod, the pods that existed when it was created.
	beside map[types.UID][]*corev1.Pod
}

func watchPods(ctx context.Context, config *rest.Config) (*PodHistory, error) {
	history := &PodHistory{
		created:  map[types.UID][]*corev1.Pod{},
		gone:     map[types.UID]bool{},
		overlaps: map[types.UID][]string{},
		beside:   map[types.UID][]*corev1.Pod{},
	}
	informer := informers.NewSharedInformerFactoryWithOptions(kubernetes.NewForConfigOrDie(config), 0,
		informers.WithTweakListOptions(
			func(options *metav1.ListOptions) { options.LabelSelector = v1alpha1.LabelClusterUID },
		)).Core().V1().Pods().Informer()
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: history.add, DeleteFunc: history.remove})
	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return history, err
}

func (h *PodHistory) add(object any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	pod := object.(*corev1.Pod)
	cluster := types.UID(pod.Labels[v1alpha1.LabelClusterUID])
	for _, other := range h.created[cluster] {
		same := func(label string) bool { return other.Labels[label] == pod.Labels[label] }
		isAttempt := !slices.Contains([]string{"rehearsal", "readiness"}, other.Labels[v1alpha1.LabelAttempt])
		if isAttempt && !h.gone[other.UID] && same(v1alpha1.LabelPolicy) && same(v1alpha1.LabelStep) &&
			!same(v1alpha1.LabelAttempt) {
			h.overlaps[cluster] = append(h.overlaps[cluster],
				fmt.Sprintf("%s was created while %s existed", pod.Name, other.Name))
		}
	}
	for _, pods := range h.created {
		h.beside[pod.UID] = append(
			h.beside[pod.UID],
			slices.DeleteFunc(slices.Clone(pods), func(other *corev1.Pod) bool { return h.gone[other.UID] })...)
	}
	h.created[cluster] = append(h.created[cluster], pod)
}

func (h *PodHistory) remove(object any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	h.gone[object.(*corev1.Pod).UID] = true
}

// of gives a cluster's pods as they were created, in order, and any breach of the promise that two
// attempts never have pods together.
func (h *PodHistory) of(cluster types.UID) (created []*corev1.Pod, overlaps []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.created[cluster]), slices.Clone(h.overlaps[cluster])
}

// Companions gives the pods of the same policy that existed when the pod was created.
func (h *PodHistory) Companions(pod *corev1.Pod) []*corev1.Pod {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.beside[pod.UID]), func(other *corev1.Pod) bool {
		return other.Labels[v1alpha1.LabelPolicy] != pod.Labels[v1alpha1.LabelPolicy]
	})
}

// Pods gives those that exist.
func (v *Cluster) Pods() []corev1.Pod {
	var list corev1.PodList
	v.Expect(v.Env.Client.List(v.Ctx, &list, v.Selector())).To(Succeed())
	return list.Items
}

// Jobs gives those that exist.
func (v *Cluster) Jobs() []batchv1.Job {
	var list batchv1.JobList
	v.Expect(v.Env.Client.List(v.Ctx, &list, v.Selector())).To(Succeed())
	return list.Items
}

// EverCreated gives the cluster's pods as they were created, in order.
func (v *Cluster) EverCreated() []*corev1.Pod {
	created, _ := v.Env.Pods.of(v.UID)
	return created
}

// EverCreatedFor is EverCreated for one step.
func (v *Cluster) EverCreatedFor(step string) []*corev1.Pod {
	return slices.DeleteFunc(v.EverCreated(), func(pod *corev1.Pod) bool { return pod.Labels[v1alpha1.LabelStep] != step })
}

// RunningPod waits until the controller has seen a pod of the step run.
func (v *Cluster) RunningPod(step string) (found *corev1.Pod) {
	v.T.Helper()
	v.Eventually(func() string { return v.Step(step).Message }).Should(ContainSubstring("is running"))
	v.Eventually(func() *corev1.Pod {
		for _, pod := range v.Pods() {
			if pod.Labels[v1alpha1.LabelStep] == step && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
				found = &pod
			}
		}
		return found
	}).ShouldNot(BeNil())
	return found
}

// Signal ends the script that waits for it.
func (v *Cluster) Signal(pod *corev1.Pod) {
	v.T.Helper()
	// The container may end before the command has, which fails the command.
	v.Kubectl("-n", pod.Namespace, "exec", pod.Name, "-c", "main", "--", "sh", "-c",
		"(sleep 0.5; touch /tmp/go) >/dev/null 2>&1 &")
}

// LaunchedPod waits until a pod of the step has left its scheduling gate. Without a node it gets no further.
func (v *Cluster) LaunchedPod(step string) (found *corev1.Pod) {
	v.T.Helper()
	v.Eventually(func() *corev1.Pod {
		for _, pod := range v.Pods() {
			if pod.Labels[v1alpha1.LabelStep] == step && len(pod.Spec.SchedulingGates) == 0 {
				found = &pod
			}
		}
		return found
	}).ShouldNot(BeNil())
	return found
}

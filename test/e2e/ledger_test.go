package e2e

import (
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// podLedger sees every teardown pod come and go, so tests need not take the controller's word.
type podLedger struct {
	mu       sync.Mutex
	created  map[types.UID][]*corev1.Pod
	gone     map[types.UID]bool
	overlaps map[types.UID][]string
	// beside holds, for each pod, the pods that existed when it was created.
	beside map[types.UID][]*corev1.Pod
}

func watchPods(ctx context.Context, config *rest.Config) (*podLedger, error) {
	ledger := &podLedger{created: map[types.UID][]*corev1.Pod{}, gone: map[types.UID]bool{}, overlaps: map[types.UID][]string{}, beside: map[types.UID][]*corev1.Pod{}}
	informer := informers.NewSharedInformerFactoryWithOptions(kubernetes.NewForConfigOrDie(config), 0,
		informers.WithTweakListOptions(func(options *metav1.ListOptions) { options.LabelSelector = v1alpha1.LabelClusterUID }),
	).Core().V1().Pods().Informer()
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: ledger.add, DeleteFunc: ledger.remove})
	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return ledger, err
}

func (l *podLedger) add(object any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	pod := object.(*corev1.Pod)
	cluster := types.UID(pod.Labels[v1alpha1.LabelClusterUID])
	for _, other := range l.created[cluster] {
		same := func(label string) bool { return other.Labels[label] == pod.Labels[label] }
		isAttempt := other.Labels[v1alpha1.LabelAttempt] != "rehearsal"
		if isAttempt && !l.gone[other.UID] && same(v1alpha1.LabelPolicy) && same(v1alpha1.LabelStep) && !same(v1alpha1.LabelAttempt) {
			l.overlaps[cluster] = append(l.overlaps[cluster], fmt.Sprintf("%s was created while %s existed", pod.Name, other.Name))
		}
	}
	for _, pods := range l.created {
		l.beside[pod.UID] = append(l.beside[pod.UID], slices.DeleteFunc(slices.Clone(pods), func(other *corev1.Pod) bool { return l.gone[other.UID] })...)
	}
	l.created[cluster] = append(l.created[cluster], pod)
}

func (l *podLedger) remove(object any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	l.gone[object.(*corev1.Pod).UID] = true
}

// of gives a cluster's pods as they were created, in order, and any breach of the promise that two
// attempts never have pods together.
func (l *podLedger) of(cluster types.UID) (created []*corev1.Pod, overlaps []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.created[cluster]), slices.Clone(l.overlaps[cluster])
}

// companions gives the pods of the same policy that existed when the pod was created.
func (l *podLedger) companions(pod *corev1.Pod) []*corev1.Pod {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.beside[pod.UID]), func(other *corev1.Pod) bool {
		return other.Labels[v1alpha1.LabelPolicy] != pod.Labels[v1alpha1.LabelPolicy]
	})
}

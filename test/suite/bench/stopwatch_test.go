package bench

import (
	"path"
	"slices"
	"sync"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// stopwatch notes when a watch first shows something, so that all times are from one clock.
type stopwatch struct {
	*bench

	mu    sync.Mutex
	times map[moment]time.Time
	// onSuccess is told of each pod once.
	onSuccess func(*corev1.Pod)
}

type moment struct{ subject, event string }

func (r *bench) newStopwatch(more ...client.Object) *stopwatch {
	s := &stopwatch{bench: r, times: map[moment]time.Time{}, onSuccess: func(*corev1.Pod) {}}
	informers, err := cache.New(r.Admin, cache.Options{Scheme: r.Client.Scheme()})
	r.Expect(err).NotTo(HaveOccurred())
	for _, kind := range append(more, &corev1.Pod{}, localcluster.DemoCluster("", ""), &extensionsv1alpha1.Extension{}) {
		informer, err := informers.GetInformer(r.ctx, kind)
		r.Expect(err).NotTo(HaveOccurred())
		r.Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { s.see(object, "created") },
			UpdateFunc: func(_, object any) { s.see(object, "changed") },
			DeleteFunc: func(object any) { s.see(object, "gone") },
		})).Error().NotTo(HaveOccurred())
	}
	go func() { _ = informers.Start(r.ctx) }()
	r.Expect(informers.WaitForCacheSync(r.ctx)).To(BeTrue())
	return s
}

func (s *stopwatch) see(seen any, event string) {
	now, object := time.Now(), seen.(client.Object)
	s.mu.Lock()
	defer s.mu.Unlock()
	subject := client.ObjectKeyFromObject(object).String()
	first := func(event string, happened bool) bool {
		key := moment{subject: subject, event: event}
		if happened = happened && s.times[key].IsZero(); happened {
			s.times[key] = now
		}
		return happened
	}
	switch object := object.(type) {
	case *corev1.Pod:
		// A peer's pod has its namespace to itself, or a label like ours.
		if subject = path.Join(object.Labels[v1alpha1.LabelClusterUID], object.Labels[v1alpha1.LabelStep]); subject == "" {
			subject = object.Namespace
		}
		if first("succeeded", object.Status.Phase == corev1.PodSucceeded) {
			go s.onSuccess(object)
		}
		first("invalid", slices.ContainsFunc(object.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
			return status.State.Waiting != nil && status.State.Waiting.Reason == "InvalidImageName"
		}))
	case *v1alpha1.Teardown:
		subject = string(object.Spec.Cluster.UID)
		first("blocked", object.Status.Blocked())
	}
	first(event, true)
	first("deleted", object.GetDeletionTimestamp() != nil)
}

func (s *stopwatch) when(subject, event string) (at time.Time) {
	s.Eventually(func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		at = s.times[moment{subject: subject, event: event}]
		return at.IsZero()
	}).Should(BeFalse(), "%s %s", subject, event)
	return at
}

func (s *stopwatch) holder(member *fleet.Member, event string) time.Time {
	return s.when(client.ObjectKeyFromObject(member.Holder).String(), event)
}

func (s *stopwatch) pod(member *fleet.Member, step, event string) time.Time {
	return s.when(path.Join(string(member.UID), step), event)
}

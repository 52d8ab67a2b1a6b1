package bench

import (
	"errors"
	"fmt"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

const bareStep = "bare"

// bareLoop is the least that any controller has to do: make a pod, see it succeed, delete it, list, and
// remove a finalizer. It keeps no status and no logs. The function that it returns deletes a member.
func (s *stopwatch) bareLoop(
	prefix string, count int, pod corev1.PodSpec,
) (members []*fleet.Member, begin func(*fleet.Member) error) {
	s.afterLoopPod(func(pod *corev1.Pod) error { return errors.Join(s.removePod(pod), s.releaseHolderOf(pod)) })
	return s.heldMembers(prefix, count), func(member *fleet.Member) error {
		return errors.Join(member.Delete(s.ctx), s.Client.Create(s.ctx, loopPod(member, pod)))
	}
}

// recordingLoop adds to the bare loop the writes that make a crash harmless, and the log. It decides nothing,
// verifies nothing and posts no event, so no controller that makes those writes can be faster.
// What it saves is cut from a real receipt.
func (s *stopwatch) recordingLoop(
	prefix string, count int, pod corev1.PodSpec, receipt v1alpha1.Teardown,
) (members []*fleet.Member, begin func(*fleet.Member) error) {
	asController, err := localcluster.NewClient(s.AsController)
	s.Expect(err).NotTo(HaveOccurred())
	pods := kubernetes.NewForConfigOrDie(s.Admin).CoreV1().Pods(metav1.NamespaceDefault)
	members = s.heldMembers(prefix, count)
	teardowns := map[string]*v1alpha1.Teardown{}
	for _, member := range members {
		teardown := &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: member.Name}, Spec: *receipt.Spec.DeepCopy()}
		teardown.Spec.Holder.Released = false
		teardowns[member.Name] = teardown
	}
	s.each(count, func(i int) error { return asController.Create(s.ctx, teardowns[members[i].Name]) })
	save := func(name string, status *v1alpha1.TeardownStatus) error {
		teardowns[name].Status = *status.DeepCopy()
		return asController.Status().Update(s.ctx, teardowns[name])
	}
	patch := func(name, body string) error { return asController.Patch(s.ctx, teardowns[name], mergePatch(body)) }

	ended := receipt.Status.DeepCopy()
	ended.Phase, ended.FinishedAt, ended.FinalCleaning = v1alpha1.PhaseRunning, nil, nil
	launched := ended.DeepCopy()
	launched.Steps[0].Attempts[0].Result, launched.Steps[0].Attempts[0].Cleaning = nil, nil
	started := launched.DeepCopy()
	started.Steps[0].Attempts[0].Objects = nil

	s.afterLoopPod(func(pod *corev1.Pod) error {
		log, err := pods.GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(s.ctx)
		return errors.Join(
			err,
			s.Client.Create(s.ctx, &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}, Data: map[string][]byte{"log": log},
			}),
			save(pod.Name, ended),
			s.removePod(pod),
			save(pod.Name, &receipt.Status),
			s.releaseHolderOf(pod),
			patch(pod.Name, `{"metadata":{"finalizers":null},"spec":{"holder":{"released":true}}}`),
		)
	})
	pod.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/bare"}}
	return members, func(member *fleet.Member) error {
		gated := loopPod(member, pod)
		return errors.Join(
			member.Delete(s.ctx),
			patch(member.Name, `{"metadata":{"finalizers":["example.com/bare"],"managedFields":[{}]}}`),
			save(member.Name, started),
			s.Client.Create(s.ctx, gated),
			save(member.Name, launched),
			s.Client.Patch(s.ctx, gated, mergePatch(`{"spec":{"schedulingGates":null}}`)),
		)
	}
}

func (s *stopwatch) heldMembers(prefix string, count int) []*fleet.Member {
	members := make([]*fleet.Member, count)
	s.each(count, func(i int) error {
		members[i] = s.Member(fleet.Resource, fmt.Sprint(prefix, i), "none")
		members[i].Holder.SetFinalizers([]string{"example.com/bare"})
		return members[i].Create(s.ctx)
	})
	return members
}

func loopPod(member *fleet.Member, spec corev1.PodSpec) *corev1.Pod {
	spec.AutomountServiceAccountToken = new(false)
	labels := map[string]string{v1alpha1.LabelClusterUID: string(member.UID), v1alpha1.LabelStep: bareStep}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: member.Name, Labels: labels},
		Spec:       *spec.DeepCopy(),
	}
}

func (s *stopwatch) afterLoopPod(finish func(*corev1.Pod) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onSuccess = func(pod *corev1.Pod) {
		if pod.Labels[v1alpha1.LabelStep] == bareStep {
			s.Expect(finish(pod)).To(Succeed())
		}
	}
}

func (s *stopwatch) removePod(pod *corev1.Pod) error {
	return errors.Join(
		s.Client.Delete(s.ctx, pod),
		s.Client.List(s.ctx, &corev1.PodList{}, client.InNamespace(pod.Namespace), client.MatchingLabels(pod.Labels)),
	)
}

func (s *stopwatch) releaseHolderOf(pod *corev1.Pod) error {
	holder := s.Member(fleet.Resource, pod.Name, "").Holder
	return s.Client.Patch(s.ctx, holder, mergePatch(`{"metadata":{"finalizers":null}}`))
}

func mergePatch(body string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(body)) }

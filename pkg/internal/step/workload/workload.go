// Package workload is what the steps that run pods have in common: how a pod is made from a template,
// what is kept of it, and how it is removed.
package workload

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// Environment is where pods run.
type Environment struct {
	Runner *podrunner.Runner
	// Client must not cache Secrets.
	Client  client.Client
	Archive step.Archive
	// WorkNamespace takes the pods that do not run in a control plane.
	WorkNamespace string
}

// Session is one call of a step.
type Session struct {
	Environment
	step.Attempt

	// Namespace is where the attempt's pods run.
	Namespace string
	// Template is the step's, with all that the controller adds.
	Template corev1.PodTemplateSpec

	settings v1alpha1.Workload
	evidence *evidence
}

// Open prepares an attempt's pods.
func (e Environment) Open(ctx context.Context, attempt step.Attempt, settings v1alpha1.Workload, template corev1.PodTemplateSpec) (*Session, error) {
	s := &Session{Environment: e, Attempt: attempt, Namespace: e.WorkNamespace, settings: settings, evidence: e.newEvidence()}
	if attempt.Teardown.Spec.Cluster.Shoot != nil && settings.RunIn != v1alpha1.RunInWorkNamespace {
		s.Namespace = attempt.Teardown.Spec.Holder.Namespace
	}
	var err error
	if s.Template, err = s.render(template); err != nil {
		return nil, err
	}
	s.evidence.expect(ctx, s.Namespace, s.Template.Spec)
	return s, nil
}

// SavedUID gives the UID under which an object of the attempt was launched, if it was.
func (s *Session) SavedUID(name string) types.UID {
	if i := slices.IndexFunc(s.Saved.Objects, func(object v1alpha1.Object) bool { return object.Name == name }); i >= 0 {
		return s.Saved.Objects[i].UID
	}
	return ""
}

// Request has the attempt's deadlines and write order.
func (s *Session) Request(pod *corev1.Pod) podrunner.Request {
	return podrunner.Request{
		Pod:             pod,
		Container:       s.settings.Container,
		StartedAt:       s.Saved.StartedAt.Time,
		CreationTimeout: plan.Duration(s.Definition.CreationTimeout),
		Timeout:         plan.Duration(s.Definition.Timeout),
		UID:             s.SavedUID(pod.Name),
		SaveUID: func(ctx context.Context, uid types.UID) error {
			return s.Journal.Launched(ctx, v1alpha1.Object{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: uid})
		},
		Stop:     s.Journal.Stop(),
		Progress: s.Journal.Progress,
	}
}

// Pod makes a pod from the template.
func (s *Session) Pod(suffix string) *corev1.Pod {
	template := s.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: s.Meta(s.Namespace, suffix), Spec: template.Spec}
	pod.Labels, pod.Annotations, pod.Finalizers = template.Labels, template.Annotations, template.Finalizers
	return pod
}

// Ending is how one pod ended.
type Ending struct {
	podrunner.Result

	Pod string
}

// Run runs one pod of the attempt, and records its logs. It is safe for concurrent use.
func (s *Session) Run(ctx context.Context, request podrunner.Request) (Ending, error) {
	request.Logs = s.evidence.sink(ctx)
	result, err := s.Runner.Run(ctx, request)
	s.evidence.noteFailures(result.LogErrors)
	return Ending{Result: result, Pod: request.Pod.Name}, err
}

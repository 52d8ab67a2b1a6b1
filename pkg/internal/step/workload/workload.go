// Package workload is what the steps that run pods have in common: how a pod is made from a template,
// what is kept of it, and how it is removed.
package workload

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// Runner is the step.Runner for one pod. A kind that makes pods in another way replaces Run.
type Runner struct {
	step.Environment

	lifetime context.Context
}

// NewRunner takes a context that ends with the controller.
func NewRunner(ctx context.Context, environment step.Environment) Runner {
	return Runner{Environment: environment, lifetime: ctx}
}

// Run runs the step's template as one pod.
func (r Runner) Run(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	return r.Execute(ctx, attempt, func(ctx context.Context, session *Session) (Work, error) {
		ending, err := session.Run(ctx, session.Request(session.Pod("")))
		return Work{Ending: ending}, err
	})
}

// Session is one call of a step.
type Session struct {
	Runner
	step.Attempt

	// Namespace is where the attempt's pods run.
	Namespace string
	// Template is the step's, with all that the controller adds.
	Template corev1.PodTemplateSpec

	settings v1alpha1.Workload
	evidence *evidence
	inputs   inputs.Resolved
}

// Execute carries out an attempt: inputs, then the work, then the proof, and last the logs.
func (r Runner) Execute(
	ctx context.Context, attempt step.Attempt, do func(context.Context, *Session) (Work, error),
) (v1alpha1.Result, error) {
	template, err := definitionOf(attempt.Definition).PodTemplate()
	if err != nil {
		return v1alpha1.Result{}, err
	}
	s := r.newSession(attempt)
	if len(s.Saved.Objects) > 0 {
		s.evidence.runningSince = s.Saved.Objects[0].LaunchedAt.Time
	}
	s.inputs = s.resolve(ctx)
	// What was launched has its inputs, and must not be given up because one has gone since.
	if problem := s.stage(ctx, s.inputs); problem != nil && len(s.Saved.Objects) == 0 {
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeFailed, Reason: problem.Reason, Message: problem.Message, Inputs: s.inputs.Digest,
		}, ctx.Err()
	}
	if err := errors.Join(s.stagePullSecrets(ctx), s.stageEnvironment(ctx)); err != nil && len(s.Saved.Objects) == 0 {
		return step.Failed(step.Fail(reason.InputUnavailable, "%v", err)), ctx.Err()
	}
	if ended := s.grant(ctx); ended != nil {
		return *ended, ctx.Err()
	}
	if s.Template, err = s.render(ctx, template); err != nil {
		return v1alpha1.Result{}, err
	}
	s.evidence.expect(ctx, s.Namespace, s.Template.Spec)

	var renewing sync.WaitGroup
	defer renewing.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	renewing.Go(func() { s.renew(ctx) })

	work, err := do(ctx, s)
	if err != nil {
		return v1alpha1.Result{}, err
	}
	proof, err := s.verify(ctx, work.Ending)
	if err != nil {
		return v1alpha1.Result{}, err
	}
	return s.close(ctx, work, proof)
}

func (r Runner) newSession(attempt step.Attempt) *Session {
	settings := settingsOf(attempt.Definition)
	return &Session{
		Runner:    r,
		Attempt:   attempt,
		Namespace: r.namespace(attempt.Teardown, settings),
		settings:  settings,
		evidence:  r.newEvidence(),
	}
}

func (r Runner) namespace(teardown *v1alpha1.Teardown, settings v1alpha1.Workload) string {
	if settings.RunIn == v1alpha1.RunInWorkNamespace || plan.IsRerun(teardown.Status) {
		return r.WorkNamespace
	}
	return cmp.Or(r.Routes.For(teardown).PodNamespace(teardown), r.WorkNamespace)
}

// verify runs after a failure too: a cleanup may fail because its target is already gone. The work's
// pods stay meanwhile, so a restart finds how they ended.
func (s *Session) verify(ctx context.Context, work Ending) (*Ending, error) {
	pod := s.Pod("-verify")
	main := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == work.Container })
	exited := main >= 0 && work.ExitCode != nil &&
		(work.Outcome == podrunner.Succeeded || work.Outcome == podrunner.Failed)
	if s.settings.Verify == nil || !exited {
		return nil, nil //nolint:nilnil // There is nothing to prove.
	}
	pod.Spec.Containers[main].Command, pod.Spec.Containers[main].Args = s.settings.Verify.Command, s.settings.Verify.Args
	request := s.LaterRequest(pod)
	request.Progress = func(waitingFor string) { s.Journal.Progress("verifying: " + waitingFor) }
	proof, err := s.Run(ctx, request)
	return &proof, err
}

// SavedObject gives an object that the attempt has launched. It is empty if there is none of that name.
func (s *Session) SavedObject(name string) v1alpha1.Object {
	if i := slices.IndexFunc(s.Saved.Objects, func(object v1alpha1.Object) bool { return object.Name == name }); i >= 0 {
		return s.Saved.Objects[i]
	}
	return v1alpha1.Object{}
}

// Request has the attempt's deadlines and write order.
func (s *Session) Request(pod *corev1.Pod) podrunner.Request {
	return podrunner.Request{
		Pod:             pod,
		Container:       s.settings.Container,
		StartedAt:       s.Saved.StartedAt.Time,
		CreationTimeout: plan.CreationTimeout(s.Definition),
		Timeout:         plan.Timeout(s.Definition),
		UID:             s.SavedObject(pod.Name).UID,
		SaveUID: func(ctx context.Context, uid types.UID) error {
			return s.Journal.Launched(ctx,
				v1alpha1.Object{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: uid, LaunchedAt: metav1.NowMicro()})
		},
		Stop:     s.Journal.Stop(),
		Progress: s.Journal.Progress,
	}
}

// LaterRequest is for a pod that may not be the attempt's first. Its creation deadline counts from its own launch.
func (s *Session) LaterRequest(pod *corev1.Pod) podrunner.Request {
	request := s.Request(pod)
	request.LaunchedAt = cmp.Or(s.SavedObject(pod.Name).LaunchedAt.Time, time.Now())
	return request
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
	return s.RunFiltered(ctx, request, func(_ string, log io.Writer) io.Writer { return log })
}

// RunFiltered is Run with a writer in front of each container's log.
func (s *Session) RunFiltered(
	ctx context.Context, request podrunner.Request, filter func(container string, log io.Writer) io.Writer,
) (Ending, error) {
	sink := s.evidence.sink(ctx)
	request.Logs = func(pod *corev1.Pod, container string) io.Writer { return filter(container, sink(pod, container)) }
	result, err := s.Pods.Run(ctx, request)
	s.evidence.noteFailures(result.LogErrors)
	return Ending{Result: result, Pod: request.Pod.Name}, err
}

// Mask hides the values of the pods' Secrets in a message. If one of those is unknown, it hides the message.
func (s *Session) Mask(message string) string {
	if message != "" && len(s.evidence.unmasked()) > 0 {
		return "the cause is only in the logs, because a Secret could not be masked"
	}
	return s.evidence.Mask(message)
}

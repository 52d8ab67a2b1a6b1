package cloud

import (
	"context"
	"io"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const requestFile = "request"

// tool is teardown-cloud, for one attempt. A suffix tells its runs apart.
type tool interface {
	// ask waits for a run, and starts it unless that was done before a restart.
	ask(ctx context.Context, suffix string, request api.Request, stop <-chan struct{}) (answer, error)
	// startedWith gives the request of a run that exists, or else nil.
	startedWith(ctx context.Context, suffix string) (*api.Request, error)
}

// executeFunc gives no answer if the attempt has ended before the work began.
type executeFunc func(
	ctx context.Context, attempt step.Attempt, work func(context.Context, tool) (answer, error),
) (v1alpha1.Result, *answer, error)

// answer is what a run of teardown-cloud has said, and what the step makes of it.
type answer struct {
	workload.Ending

	report api.Report
	// unreadable says why there is no report.
	unreadable error
	// refusal is the step's own reason not to go on.
	refusal        *step.Failure
	awaitsNamesake bool
}

// exited reports whether the program has ended by itself.
func (a answer) exited() bool {
	return a.Outcome == podrunner.Succeeded || a.Outcome == podrunner.Failed && a.ExitCode != nil
}

// hasReport reports whether the cloud has answered from the expected place.
func (a answer) hasReport() bool {
	return a.unreadable == nil && a.report.Account != "" && a.report.Reason != reason.DifferentAccount
}

// isFinished reports whether the cloud has answered all that could be asked.
func (a answer) isFinished() bool {
	return a.exited() && a.unreadable == nil && a.refusal == nil && a.report.IsFinished()
}

func inPods(pods workload.Runner) executeFunc {
	return func(
		ctx context.Context, attempt step.Attempt, work func(context.Context, tool) (answer, error),
	) (result v1alpha1.Result, said *answer, err error) {
		result, err = pods.Execute(ctx, attempt, func(ctx context.Context, session *workload.Session) (workload.Work, error) {
			answered, err := work(ctx, podTool{session})
			said = &answered
			return workload.Work{Ending: said.Ending, Attachments: said.attachments()}, err
		})
		return result, said, err
	}
}

// attachments name every resource, however many there are. A pod's own log is cut.
func (a answer) attachments() (logs []logarchive.Log) {
	add := func(name string, findings []api.Finding) {
		if table := api.Table(findings); table != "" {
			logs = append(logs, logarchive.Log{
				Source: logarchive.Source{Pod: a.Pod, Container: name}, TotalBytes: int64(len(table)), Content: []byte(table),
			})
		}
	}
	add("platform", a.report.Platform)
	add("unattributed", a.report.Unattributed)
	add("report", a.report.Resources)
	return logs
}

type podTool struct{ *workload.Session }

func (p podTool) startedWith(ctx context.Context, suffix string) (*api.Request, error) {
	pod := &corev1.Pod{}
	err := p.APIReader.Get(ctx, client.ObjectKey{Namespace: p.Namespace, Name: p.Meta("", suffix).Name}, pod)
	if request, found := workload.Attached[api.Request](pod, requestFile); found {
		return &request, nil
	}
	return nil, client.IgnoreNotFound(err)
}

func (p podTool) ask(ctx context.Context, suffix string, request api.Request, stop <-chan struct{}) (answer, error) {
	pod := p.Pod(suffix)
	path := workload.Attach(pod, requestFile, request)
	main := &pod.Spec.Containers[0]
	main.Args = []string{"step", path, workload.InputPath(inputCredentials), corev1.TerminationMessagePathDefault}
	run, reader := p.LaterRequest(pod), &api.ReportReader{}
	run.Stop = stop
	ending, err := p.RunFiltered(ctx, run, func(container string, log io.Writer) io.Writer {
		if container != main.Name {
			return log // a webhook has added it
		}
		reader = &api.ReportReader{Log: log}
		return reader
	})
	said := answer{Ending: ending}
	said.report, said.unreadable = reader.Report(ending.TerminationMessage)
	p.mask(&said.report)
	return said, err
}

// mask covers the cloud's errors, which may quote the credentials. Its IDs stay as they are, or they would resolve nothing.
func (p podTool) mask(report *api.Report) {
	if report.Reason != reason.DifferentAccount {
		report.Error = p.Mask(report.Error)
	}
	for i, finding := range report.Resources {
		if finding.Deletable {
			report.Resources[i].Reason = p.Mask(finding.Reason)
		}
	}
	for _, place := range report.Looked {
		for i, notChecked := range place.NotChecked {
			place.NotChecked[i].Cause = p.Mask(notChecked.Cause)
		}
		for i, cause := range place.NotSearched {
			place.NotSearched[i] = p.Mask(cause)
		}
	}
}

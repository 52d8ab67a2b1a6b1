package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
)

// silenceTimeout is longer than any one step of a rehearsal can take.
const silenceTimeout = 8 * time.Minute

func rehearseCommand(open opener) *cobra.Command {
	output := planFormats()
	command := &cobra.Command{
		Use:   "rehearse NAME",
		Short: "Do what plan does, and run each step's preflight command",
		Long: "Do what plan does, and run each step's preflight command in its main container alone. That proves the image,\n" +
			"the credentials and the network. No step's own command is run.",
		Args: exactlyOneName,
		RunE: open.bind(rehearsing(v1alpha1.RehearsePreflight, output)),
	}
	output.addTo(command)
	return command
}

// rehearsing has the controller do the work, because only it can reach the cluster and its inputs.
func rehearsing(kind string, output *choice) action {
	return func(ctx context.Context, s *session, teardown *v1alpha1.Teardown) error {
		if err := refuseRehearsal(teardown); err != nil {
			return err
		}
		request := kind + rand.String(10)
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, v1alpha1.AnnotationRehearse, request)
		if err := s.client.Patch(ctx, teardown, client.RawPatch(types.MergePatchType, patch)); err != nil {
			return err
		}
		teardown, err := s.awaitRehearsal(ctx, teardown.Name, request)
		if err != nil {
			return err
		}
		return s.printRehearsal(ctx, teardown, output)
	}
}

func (s *session) printRehearsal(ctx context.Context, teardown *v1alpha1.Teardown, output *choice) error {
	cluster := newClusterReport(teardown.Spec.Cluster)
	cluster.Teardown = teardown.Name
	var errs []error
	for _, rehearsed := range teardown.Status.Rehearsal.Steps {
		step := stepReport{PlannedStep: rehearsed.PlannedStep, Message: rehearsed.Message}
		step.Fails = rehearsed.Outcome != "" && rehearsed.Outcome != v1alpha1.OutcomeSucceeded &&
			rehearsed.Outcome != v1alpha1.OutcomeIncomplete
		logs, err := receipt.Open(ctx, s.client, rehearsed.Logs)
		for _, log := range logs {
			step.Log += string(log.Content)
		}
		cluster.Steps, errs = append(cluster.Steps, step), append(errs, err)
	}
	report := planReport{Clusters: []clusterReport{cluster}}
	if faults := report.countFaults(); faults > 0 {
		errs = append(errs, errors.New(phrase.Count(faults, "step")+" would fail"))
	}
	err := output.printPlan(s.Out, report, func(out io.Writer) {
		fmt.Fprintf(out, "%s (%s): %s\n", qualifiedName(teardown.Spec.Cluster), cluster.Kind, teardown.Status.Message)
		describeReadiness(out, teardown.Status)
		describeGraph(out, cluster.Steps)
	})
	return errors.Join(append(errs, err)...)
}

func refuseRehearsal(teardown *v1alpha1.Teardown) error {
	if teardown.Started() {
		return errors.New("the teardown has started; \"kubectl teardown status " + teardown.Name + "\" shows it")
	} else if doubt := teardown.Spec.Doubt; doubt != nil {
		return errors.New("the cluster is not known to live: " + printable.Text(doubt.Message))
	} else if !teardown.Alive() {
		return errors.New("the cluster is being deleted")
	}
	return nil
}

// awaitRehearsal passes on what the steps are waiting for.
func (s *session) awaitRehearsal(ctx context.Context, name, request string) (teardown *v1alpha1.Teardown, _ error) {
	said, heardAt := map[string]bool{}, time.Now()
	err := wait.PollUntilContextCancel(ctx, 250*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		teardown = &v1alpha1.Teardown{}
		if err := s.client.Get(ctx, client.ObjectKey{Name: name}, teardown); err != nil {
			return false, err
		}
		rehearsal := teardown.Status.Rehearsal
		switch {
		case teardown.Annotations[v1alpha1.AnnotationRehearse] != request:
			return false, errors.New("someone has asked for another rehearsal meanwhile")
		case time.Since(heardAt) > silenceTimeout:
			return false, errors.New("the controller does not answer; check that it is running")
		case rehearsal == nil || rehearsal.Request != request:
			return false, refuseRehearsal(teardown)
		case rehearsal.FinishedAt != nil:
			return true, nil
		}
		for _, step := range rehearsal.Steps {
			line := printable.Text(fmt.Sprintf("%s/%s: %s", step.Policy, step.Name, step.Message))
			if step.Message != "" && step.Outcome == "" && !said[line] {
				said[line], heardAt = true, time.Now()
				fmt.Fprintln(s.ErrOut, line)
			}
		}
		return false, refuseRehearsal(teardown)
	})
	return teardown, err
}

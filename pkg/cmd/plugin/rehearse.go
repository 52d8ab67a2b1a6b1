package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// silenceTimeout is longer than any one step of a rehearsal can take.
const silenceTimeout = 8 * time.Minute

func rehearseCommand(open opener) *cobra.Command {
	return &cobra.Command{
		Use:   "rehearse NAME",
		Short: "Do what plan does, and run each step's preflight command",
		Long: "Do what plan does, and run each step's preflight command in its main container alone. That proves the image,\n" +
			"the credentials and the network. No step's own command is run.",
		Args: exactlyOneName,
		RunE: open.bind(rehearsing(v1alpha1.RehearsePreflight)),
	}
}

// rehearsing has the controller do the work, because only it can reach the cluster and its inputs.
func rehearsing(kind string) action {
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
		var report strings.Builder
		fmt.Fprintf(&report, "%s (%s): %s\n", qualifiedName(teardown.Spec.Cluster), teardown.Spec.Cluster.Kind, teardown.Status.Message)
		describeReadiness(&report, teardown.Status)
		var errs []error
		if faults := describeGraph(&report, teardown.Status.Rehearsal.Steps, func(step v1alpha1.RehearsedStep) (detail string) {
			logs, err := receipt.Open(ctx, s.client, step.Logs)
			for _, log := range logs {
				detail += string(log.Content)
			}
			errs = append(errs, err)
			return detail
		}); faults > 0 {
			errs = append(errs, errors.New(text.Count(faults, "step")+" would fail"))
		}
		_, err = io.WriteString(s.Out, text.Printable(report.String()))
		return errors.Join(append(errs, err)...)
	}
}

func refuseRehearsal(teardown *v1alpha1.Teardown) error {
	if teardown.Started() {
		return errors.New("the teardown has started; \"kubectl teardown status " + teardown.Name + "\" shows it")
	} else if doubt := teardown.Spec.Doubt; doubt != nil {
		return errors.New("the cluster is not known to live: " + text.Printable(doubt.Message))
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
			if line := text.Printable(fmt.Sprintf("%s/%s: %s", step.Policy, step.Name, step.Message)); step.Message != "" && step.Outcome == "" && !said[line] {
				said[line], heardAt = true, time.Now()
				fmt.Fprintln(s.ErrOut, line)
			}
		}
		return false, refuseRehearsal(teardown)
	})
	return teardown, err
}

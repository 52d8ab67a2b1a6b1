package plugin

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
)

const (
	controllerName = "gardener-extension-teardown"
	// leaseSilence is well past a change of leader, and past a clock that is a little off.
	leaseSilence = time.Minute
)

// describeAbsence says nothing to somebody who may not read the controller's lease.
func (s *session) describeAbsence(ctx context.Context, out io.Writer) {
	var leases coordinationv1.LeaseList
	if s.client.List(ctx, &leases, client.MatchingFields{"metadata.name": controllerName + "-leader-election"}) != nil ||
		len(leases.Items) == 0 {
		return
	}
	var renewed time.Time
	for _, lease := range leases.Items {
		if at := lease.Spec.RenewTime; at != nil {
			renewed = cloudresource.Later(renewed, at.Time)
		}
	}
	if s.now().Sub(renewed) > leaseSilence {
		fmt.Fprintf(out, "Warning: the controller was last heard of at %s, and nothing moves without it:\n",
			receipt.Stamp(renewed))
		fmt.Fprintf(out, "  kubectl get pods -A -l app.kubernetes.io/name=%s%s\n\n", controllerName, s.clusterFlags)
	}
}

func (s *session) describeAdvice(out io.Writer, teardown *v1alpha1.Teardown) {
	for i, command := range suggest(teardown) {
		if i == 0 {
			fmt.Fprintln(out, "\nWhat you can do:")
		}
		fmt.Fprintf(out, "  kubectl teardown %s%s\n", command, s.clusterFlags)
	}
}

func suggest(teardown *v1alpha1.Teardown) (commands []string) {
	name, status := teardown.Name, teardown.Status
	var blocking plan.StepID
	if status.Blocked() {
		blocking = engine.BlockerOf(status).Step
	}
	if len(engine.Find(status, blocking).Attempts) > 0 {
		commands = append(commands, "logs "+name+" --step "+blocking.String())
	} else if slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return len(step.Attempts) > 0 }) {
		commands = append(commands, "logs "+name)
	}
	if slices.ContainsFunc(status.Steps,
		func(step v1alpha1.StepStatus) bool { return step.Phase == v1alpha1.StepBackingOff }) {
		commands = append(commands, "retry "+name)
	}
	for _, step := range engine.ApprovalRequests(status) {
		commands = append(commands, "approve "+name+" "+plan.IDOf(step).String()+" --reason TEXT")
	}
	switch {
	case status.Phase.Ended():
		if len(engine.OpenLeftovers(teardown)) > 0 {
			commands = append(commands, suggestReruns(teardown)...)
			commands = append(commands, "resolve "+name+" ID --reason TEXT")
		}
		return append(commands, "report "+name+" -o html > "+name+".html")
	case len(status.Plan) > 0 && teardown.Alive():
		return append(commands, "plan "+name, "rehearse "+name)
	case !status.Blocked():
		return commands
	case blocking != plan.StepID{} && engine.Find(status, blocking).Phase != v1alpha1.StepCleaning:
		commands = append(commands, "skip "+name+" "+blocking.String()+" --reason TEXT")
	case !teardown.Started() && engine.RefusalWhileArmed(v1alpha1.ActionStart, teardown.Spec.Doubt) == "":
		commands = append(commands, "start "+name+" --reason TEXT")
	}
	return append(commands, "release "+name+" --reason TEXT")
}

func suggestReruns(teardown *v1alpha1.Teardown) (commands []string) {
	chosen, spared := engine.ChooseRerun(teardown.Status, plan.AcceptedOverrides(teardown), "")
	if len(chosen) > 0 {
		return []string{"rerun " + teardown.Name}
	}
	for _, id := range stepIDs(spared) {
		commands = append(commands, "rerun "+teardown.Name+" "+id)
	}
	return commands
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// clusterFlags keep a command that is pasted from reaching another cluster.
func clusterFlags(flags *genericclioptions.ConfigFlags) (words string) {
	add := func(name, value string) {
		if value != "" && !plainWord.MatchString(value) {
			value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		words += phrase.Optional(" --"+name+"=%s", value)
	}
	add("kubeconfig", *flags.KubeConfig)
	add("context", *flags.Context)
	add("cluster", *flags.ClusterName)
	add("server", *flags.APIServer)
	return words
}

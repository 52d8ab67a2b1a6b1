package extensibility

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// greeting is a toy kind of step. The API has no field for it, so it claims the sweeps of the resource "greetings".
type greeting struct {
	plan.Defaults

	whom string
}

var greetings atomic.Int32

func init() { step.Register(builtin.NewKind("greeting", readGreeting, greet)) }

func readGreeting(step v1alpha1.Step) plan.Definition {
	if step.Sweep == nil || strings.Join(step.Sweep.Resources, ",") != "greetings" {
		return nil
	}
	return greeting{whom: step.Sweep.Selector.MatchLabels["whom"]}
}

func (g greeting) Validate(_ plan.Variables, at *field.Path) field.ErrorList {
	if g.whom == "" {
		return field.ErrorList{field.Required(at.Child("whom"), "")}
	}
	return nil
}

func (g greeting) Describe(variables plan.Variables) (string, error) {
	return variables.Expand("would greet "+g.whom, plan.Verbatim)
}

func greet(_ context.Context, session *builtin.Session) (builtin.Done, error) {
	whom := readGreeting(session.Definition).(greeting).whom
	switch {
	case whom == "nobody":
		return builtin.Done{}, step.Fail("NobodyThere", "there is nobody to greet")
	case session.Checking:
		return builtin.Done{Message: "has found " + whom}, nil
	}
	greetings.Add(1)
	session.Logf("hello, %s", whom)
	return builtin.Done{Reason: "Greeted", Message: "has greeted " + whom, Recheck: true}, nil
}

func TestOneFileAddsAKindOfStep(t *testing.T) {
	s := host.TakeTurn(t)
	greet := func(labels string) *v1alpha1.TeardownPolicy {
		return s.Policy(s.BuiltIn("sweep: {resources: [greetings], selector: {matchLabels: {" + labels + "}}}"))
	}

	s.AwaitValid(greet("other: x"), metav1.ConditionFalse, "spec.steps[0].greeting.whom: Required")

	s.AwaitValid(greet("whom: nobody"), metav1.ConditionTrue, "1 step")
	v := s.Cluster()
	v.AwaitReadiness("NobodyThere", "there is nobody to greet")

	policy := greet("whom: world")
	v.AwaitReadiness("Ready")
	files := s.Run("get teardownpolicy/"+policy.Name+" -o yaml") + "---\n" + s.Run("get -n NAME democluster/NAME -o yaml")
	s.Expect(s.Try(files, "kubectl", "teardown", "plan", "-f", "-")).To(ContainAll("(greeting)", "would greet world"))
	for _, command := range []string{"plan", "rehearse"} {
		s.Expect(s.Run("teardown " + command + " NAME")).To(ContainAll("(greeting)", "has found world"))
	}
	s.Expect(greetings.Load()).To(BeZero())

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(greetings.Load()).To(BeEquivalentTo(1))
	s.Expect(v.Step("a").Attempts).
		To(ConsistOf(And(EndedAs(v1alpha1.OutcomeSucceeded, "Greeted"), HaveField("Check", Not(BeNil())))))
	s.Expect(v.Logs()).To(ContainSubstring("hello, world"))
}

package plugin

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// withArmed adds the Teardown "armed", whose cluster lives.
func withArmed(t *testing.T, funcs interceptor.Funcs) client.Client {
	c, armed := newClient(t), teardown("armed", "team-c", "living", start)
	armed.Status = v1alpha1.TeardownStatus{Phase: v1alpha1.PhaseArmed, Message: "2 steps will run"}
	NewWithT(t).Expect(c.Create(t.Context(), armed)).To(Succeed())
	return interceptor.NewClient(c.(client.WithWatch), funcs)
}

func TestAnOnlinePlanAsJSON(t *testing.T) {
	answer := func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
		err := c.Get(ctx, key, object)
		if teardown, ok := object.(*v1alpha1.Teardown); ok {
			teardown.Status.Rehearsal = &v1alpha1.Rehearsal{
				Request: teardown.Annotations[v1alpha1.AnnotationRehearse], FinishedAt: &metav1.Time{Time: start},
				Steps: []v1alpha1.RehearsedStep{{
					PlannedStep: v1alpha1.PlannedStep{Policy: "p", Name: "a", Kind: "http"}, Outcome: v1alpha1.OutcomeFailed,
					Message: "401 Unauthorized", Logs: &v1alpha1.Logs{Namespace: "work", Secret: "logs"},
				}},
			}
		}
		return err
	}
	for _, command := range []string{"plan", "rehearse"} {
		output, err := execute(withArmed(t, interceptor.Funcs{Get: answer}), command+" living -o json")

		NewWithT(t).Expect(err).To(MatchError("1 step would fail"))
		NewWithT(t).Expect(strings.TrimSuffix(output, "Error: 1 step would fail\n")).
			To(MatchJSON(`{"version": 1, "clusters": [{
  "kind": "Demo.example.com", "namespace": "team-c", "name": "living", "teardown": "armed", "steps": [
    {"policy": "p", "name": "a", "kind": "http", "fails": true, "message": "401 Unauthorized", "log": "\u001b[2Jhostile"}]}]}`))
	}
}

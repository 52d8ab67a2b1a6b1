package notify

import (
	"context"
	"net/http"
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"

	"github.com/cloudevents/sdk-go/v2/event"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const typePrefix = "cloud.gardener.extensions.teardown."

// stateData is the data of an event about a teardown that has not ended. Fields may only be added.
type stateData struct {
	Teardown string           `json:"teardown"`
	Cluster  v1alpha1.Cluster `json:"cluster"`
	Seed     string           `json:"seed,omitempty"`
	Policy   string           `json:"policy,omitempty"`
	Step     string           `json:"step,omitempty"`
	Reason   string           `json:"reason,omitempty"`
	Message  string           `json:"message"`
}

// cloudEventRequest uses the binary mode, in which the body is the data.
func cloudEventRequest(ctx context.Context, address string, n notice) (*http.Request, error) {
	cluster, told := n.teardown.Spec.Cluster, event.New()
	told.SetID(n.id)
	told.SetType(typePrefix + strings.ToLower(string(n.event)))
	told.SetSource(path.Join("/apis", v1alpha1.SchemeGroupVersion.String(), "teardowns", n.teardown.Name))
	told.SetSubject(path.Join(cluster.Namespace, cluster.Name))
	told.SetTime(n.since)
	if n.seed != "" {
		told.SetExtension("seed", n.seed)
	}
	var err error
	if n.isEnd() {
		receipt := *n.teardown
		if n.isSummary {
			receipt = summaryOf(n.teardown)
			told.SetExtension("summary", true)
		}
		receipt.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("Teardown"))
		err = told.SetData(event.ApplicationJSON, receipt)
	} else {
		err = told.SetData(event.ApplicationJSON, stateData{
			Teardown: n.teardown.Name, Cluster: cluster, Seed: n.seed, Policy: n.cause.Step.Policy, Step: n.cause.Step.Name,
			Reason: n.cause.Reason, Message: n.message,
		})
	}
	if err != nil {
		return nil, err
	}
	return cehttp.NewHTTPRequestFromEvent(ctx, address, told)
}

// summaryOf is a Teardown of less than 64 KiB, which CloudEvents asks every receiver to take. It has the verdict, and of
// the steps that are not clean as much as fits.
func summaryOf(whole *v1alpha1.Teardown) v1alpha1.Teardown {
	const maxStepBytes = 48 << 10
	cluster, status := whole.Spec.Cluster, whole.Status
	var steps []v1alpha1.StepStatus
	for _, step := range status.Steps {
		steps = append(steps, v1alpha1.StepStatus{
			Policy: step.Policy, Name: step.Name, Phase: step.Phase, Reason: step.Reason, Message: step.Message,
			Leftovers: statuslist.CappedAt(5, engine.Leftovers(step)),
		})
	}
	isClean := func(step v1alpha1.StepStatus) int {
		if step.Phase == v1alpha1.StepSucceeded && len(step.Leftovers) == 0 {
			return 1
		}
		return 0
	}
	steps, _ = statuslist.Fit(
		steps,
		statuslist.Limit{Count: len(steps), Bytes: maxStepBytes},
		isClean,
		statuslist.EncodedSize,
	)
	return v1alpha1.Teardown{
		ObjectMeta: metav1.ObjectMeta{Name: whole.Name, UID: whole.UID},
		Spec: v1alpha1.TeardownSpec{
			Cluster: v1alpha1.Cluster{Kind: cluster.Kind, Namespace: cluster.Namespace, Name: cluster.Name, UID: cluster.UID},
			Holder:  whole.Spec.Holder,
		},
		Status: v1alpha1.TeardownStatus{
			Phase:      status.Phase,
			Message:    status.Message,
			StartedAt:  status.StartedAt,
			FinishedAt: status.FinishedAt,
			Steps:      steps,
		},
	}
}

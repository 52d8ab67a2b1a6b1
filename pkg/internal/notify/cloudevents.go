package notify

import (
	"context"
	"net/http"
	"path"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const typePrefix = "cloud.gardener.extensions.teardown."

// stateData is the data of an event about a teardown that has not ended. Fields may only be added.
type stateData struct {
	Teardown string           `json:"teardown"`
	Cluster  v1alpha1.Cluster `json:"cluster"`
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
	var err error
	if n.isEnd() {
		receipt := *n.teardown
		receipt.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("Teardown"))
		err = told.SetData(event.ApplicationJSON, receipt)
	} else {
		err = told.SetData(event.ApplicationJSON, stateData{
			Teardown: n.teardown.Name, Cluster: cluster, Policy: n.cause.Step.Policy, Step: n.cause.Step.Name,
			Reason: n.cause.Reason, Message: n.message,
		})
	}
	if err != nil {
		return nil, err
	}
	return cehttp.NewHTTPRequestFromEvent(ctx, address, told)
}

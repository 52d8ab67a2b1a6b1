package clusterapi

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

const (
	hooksVersion = "hooks.runtime.cluster.x-k8s.io/v1alpha1"
	handlerName  = "teardown"
	// retryAfterSeconds is how late Cluster API can learn that a teardown has ended.
	retryAfterSeconds = 5
	// answerTimeout is within the 10 s that Cluster API gives a call.
	answerTimeout = 8 * time.Second
	maxRequest    = 4 << 20
)

// Ask starts the teardown of a cluster if the API server confirms its deletion. The Teardown is nil if
// there is nothing to wait for, and an error says why there is none yet.
type Ask func(ctx context.Context, key client.ObjectKey, uid types.UID) (*v1alpha1.Teardown, error)

// The wire format is written out here, because only the metadata of the Cluster in a request is the
// same in all of Cluster API's releases.
type response struct {
	metav1.TypeMeta `json:",inline"`

	Status            string          `json:"status"`
	Message           string          `json:"message,omitempty"`
	RetryAfterSeconds int32           `json:"retryAfterSeconds"`
	Handlers          json.RawMessage `json:"handlers,omitempty"`
}

// handlers is what discovery finds.
const handlers = `[{"name":"` + handlerName + `","requestHook":{"apiVersion":"` + hooksVersion +
	`","hook":"BeforeClusterDelete"},"failurePolicy":"Fail"}]`

// Register adds the runtime extension to a server. Any replica can answer.
func Register(server webhook.Server, ask Ask) {
	server.Register("/"+hooksVersion+"/discovery", http.HandlerFunc(discover))
	server.Register("/"+hooksVersion+"/beforeclusterdelete/"+handlerName, ask)
}

func discover(w http.ResponseWriter, _ *http.Request) {
	reply(w, "DiscoveryResponse", response{Handlers: []byte(handlers)})
}

// ServeHTTP believes nothing in a request but which cluster it is about: anyone may have sent it.
func (ask Ask) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Cluster metav1.PartialObjectMetadata `json:"cluster"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&call)
	if err != nil || call.Cluster.Namespace == "" || call.Cluster.Name == "" || call.Cluster.UID == "" {
		http.Error(w, "the request has to be JSON with cluster.metadata.namespace, name and uid", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), answerTimeout)
	defer cancel()
	// No retry releases the cluster for good, so whatever is not known to be over asks for one.
	answer := response{RetryAfterSeconds: retryAfterSeconds}
	switch teardown, err := ask(ctx, client.ObjectKeyFromObject(&call.Cluster), call.Cluster.UID); {
	case err != nil:
		answer.Message = "no teardown has been started: " + err.Error()
	case teardown == nil:
		answer = response{Message: "no teardown policy applies to the cluster"}
	case trigger.FirstHoldMayGo(teardown):
		answer = response{Message: describe(teardown)}
	default:
		answer.Message = describe(teardown)
	}
	reply(w, "BeforeClusterDeleteResponse", answer)
}

func describe(teardown *v1alpha1.Teardown) string {
	switch subject := "teardown " + teardown.Name; {
	case !teardown.Started():
		return subject + " has started nothing: " + teardown.Spec.Doubt.Message
	case teardown.Status.StartedAt == nil:
		return subject + " is starting"
	default:
		return subject + " is " + string(teardown.Status.Phase) + ": " + teardown.Status.Message
	}
}

func reply(w http.ResponseWriter, kind string, answer response) {
	answer.APIVersion, answer.Kind, answer.Status = hooksVersion, kind, "Success"
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(answer); err != nil {
		logf.Log.Error(err, "Cannot answer Cluster API, which will ask again")
	}
}

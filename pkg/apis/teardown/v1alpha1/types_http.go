package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ReasonNeverSeen is that of an HTTP step that has succeeded by notFoundMeansDone, though no answer
// ever showed that the thing existed. A wrong URL looks the same.
const ReasonNeverSeen = "NeverSeen"

// HTTPStep sends a request, or polls a status until that says done, or does both.
//
// +kubebuilder:validation:XValidation:rule="!has(self.status) || has(self.status.statePath) || has(self.notFoundMeansDone) && self.notFoundMeansDone || has(self.followLocation) && self.followLocation",message="status.statePath or notFoundMeansDone is required"
type HTTPStep struct {
	// Token is sent with every request. Its default key is token. The Secret is read again for each request.
	Token *HTTPToken `json:"token,omitempty"`
	// CA holds the certificates to trust, in PEM; its default key is ca.crt. Without it, the public
	// authorities are trusted.
	CA *SecretKey `json:"ca,omitempty"`
	// Request starts the work. Each attempt sends it until it is accepted, by a 2xx or a 303. Without a status, that
	// ends the step. After 404, 405, 409, 410, 412 or 423 the work may be running already. The status is then polled if
	// an earlier request may have been accepted, which includes a 5xx and a lost answer. If none was, the status is
	// read once: done ends the step, unless it is NeverSeen; a 409, or a 423 with a status that is still pending, sends
	// the request again; all else blocks. Without a status, 409 sends it again and the others block. Its
	// Idempotency-Key is a quoted string that changes with the method, URL or body. A retry or rerun changes it only if
	// the request was refused or its state was failed.
	Request *HTTPRequest `json:"request,omitempty"`
	// Status is polled.
	// +optional
	Status HTTPStatus `json:"status,omitzero"`
	// FollowLocation polls the Location of a 202 in place of status.url. It has to have the request's scheme, host and
	// port, and at most 1,024 bytes. It does not work with the request's urlFrom. Without statePath and
	// notFoundMeansDone, any 2xx but 202 means done. If no Location comes, status.url is polled. If there is none
	// either, a 202 blocks and any other 2xx ends the step.
	FollowLocation bool `json:"followLocation,omitempty"`
	// Outputs are JSONPaths into the answer that ends the step, by the names under which dependent steps read them. An
	// output is not set if its path ends at null or at a list without that item, or after a 204 or a 404 that means
	// done. A missing key, several values, a list, an object or an answer that is not JSON blocks as OutputInvalid.
	// +kubebuilder:validation:MaxProperties=8
	Outputs map[string]string `json:"outputs,omitempty"`
	// NotFoundMeansDone takes a 404 or a 410 for done. Otherwise such a status blocks. The reason is NeverSeen unless,
	// in some attempt, the status has answered 2xx, 409 or 423, or the request a 2xx other than 202.
	NotFoundMeansDone bool `json:"notFoundMeansDone,omitempty"`
	// OnTimeout is sent when the step's timeout first passes, unless the request cannot have been accepted. The step is
	// blocked either way. Before it is sent, the status is read one last time. Later attempts do not send it again.
	OnTimeout *HTTPLastResort `json:"onTimeout,omitempty"`
	// Intervals are the waits between requests.
	// +optional
	Intervals HTTPIntervals `json:"intervals,omitzero"`
}

// SecretKey is a value in a Secret.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.shared) && self.shared && has(self.keepCopy) && self.keepCopy)",message="a shared Secret outlives the cluster, and needs no keepCopy"
type SecretKey struct {
	// Secret names a Secret in the cluster's namespace, as an input does.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Secret string `json:"secret"`
	// Key is the value's.
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key,omitempty"`
	// Shared takes the Secret from the work namespace, for all clusters. Its name has no variables.
	Shared bool `json:"shared,omitempty"`
	// KeepCopy saves a copy while the cluster lives, as it does for an input.
	KeepCopy bool `json:"keepCopy,omitempty"`
}

// SharedSecretKey is a value in a Secret of the work namespace.
type SharedSecretKey struct {
	// Secret names the Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Secret string `json:"secret"`
	// Key is the value's. The default is url.
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key,omitempty"`
	// Shared may be written out. It cannot be false, because a cluster's own Secret never chooses a host.
	// +kubebuilder:validation:XValidation:rule="self",message="only a shared Secret may hold a URL"
	Shared *bool `json:"shared,omitempty"`
}

// HTTPToken is a credential. Its default key is token.
type HTTPToken struct {
	SecretKey `json:",inline"`

	// Header carries the token as it is. The default is "Authorization: Bearer TOKEN".
	// +kubebuilder:validation:MaxLength=128
	Header string `json:"header,omitempty"`
}

// HTTPEndpoint is where a request goes. Variables such as ${cluster.uid} are expanded, and escaped.
type HTTPEndpoint struct {
	// URL may have variables in its path and its query.
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url,omitempty"`
	// URLFrom takes the whole URL from a shared Secret, in place of url. No message shows that URL. A network error can
	// name its host.
	URLFrom *SharedSecretKey `json:"urlFrom,omitempty"`
	// Headers may have variables in their values. Credentials belong in token.
	// +kubebuilder:validation:MaxProperties=32
	Headers map[string]string `json:"headers,omitempty"`
}

// HTTPRequest is a request that changes something.
type HTTPRequest struct {
	HTTPEndpoint `json:",inline"`

	// Method is POST by default.
	// +kubebuilder:validation:Enum=GET;POST;PUT;PATCH;DELETE
	Method string `json:"method,omitempty"`
	// Body is JSON, unless a Content-Type header says otherwise. It may have variables in JSON strings
	// and in form values.
	// +kubebuilder:validation:MaxLength=16384
	Body string `json:"body,omitempty"`
}

// HTTPStatus is fetched with GET, and answers in JSON. A state that is in no list blocks.
//
// +kubebuilder:validation:XValidation:rule="has(self.statePath) == has(self.done)",message="statePath and done need each other"
type HTTPStatus struct {
	HTTPEndpoint `json:",inline"`

	// StatePath is a JSONPath, such as .status.state. Without it, any 2xx answer is pending.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	StatePath string `json:"statePath,omitempty"`
	// DetailsPath is a JSONPath to what explains a state.
	// +kubebuilder:validation:MaxLength=512
	DetailsPath string `json:"detailsPath,omitempty"`
	// Done states end the step.
	Done States `json:"done,omitempty"`
	// Pending states are polled again soon.
	Pending States `json:"pending,omitempty"`
	// Retryable states are failures that the other system may get over. They are polled again late.
	Retryable States `json:"retryable,omitempty"`
	// Failed states block at once.
	Failed States `json:"failed,omitempty"`
}

// States are compared exactly.
//
// +listType=set
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=32
// +kubebuilder:validation:items:MinLength=1
// +kubebuilder:validation:items:MaxLength=128
type States []string

// HTTPLastResort is a request that is tried for a short while, once in a teardown.
type HTTPLastResort struct {
	HTTPRequest `json:",inline"`

	// Every is the wait between tries. The default is 5s.
	Every *Duration `json:"every,omitempty"`
	// For is how long it is tried. The default is 30s.
	For *Duration `json:"for,omitempty"`
}

// HTTPIntervals are the waits between requests.
type HTTPIntervals struct {
	// Pending follows a pending state, a 202 without a state, a 409 or a 423. The default is 30s.
	Pending *Duration `json:"pending,omitempty"`
	// Retryable follows a retryable state. The default is 10m.
	Retryable *Duration `json:"retryable,omitempty"`
	// Temporary follows a network error, or a 408, 425, 429 or 5xx that has no Retry-After. The default is 1m. A
	// Retry-After is followed, from 1s to 1h.
	Temporary *Duration `json:"temporary,omitempty"`
}

// HTTPRecord is what the answers to an HTTP step have shown.
type HTTPRecord struct {
	// Seen means that an answer has shown that the thing existed.
	Seen bool `json:"seen,omitempty"`
	// MaybeAccepted means that the request was sent, and was not answered with a 4xx.
	MaybeAccepted bool `json:"maybeAccepted,omitempty"`
	// Keys counts the request's Idempotency-Keys.
	Keys int32 `json:"keys,omitempty"`
	// RefusedAt is when the request with the present key was refused, or its work failed. An operator's retry after that
	// time gets a new key.
	RefusedAt *metav1.MicroTime `json:"refusedAt,omitempty"`
	// Location is the path and the query that followLocation polls.
	Location string `json:"location,omitempty"`
}

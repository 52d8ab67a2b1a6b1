package workload

import (
	"context"
	"io"
	"regexp"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

var readBackoff = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Steps: 5}

// evidence records pods' logs, and masks the values of the Secrets that those pods were given.
type evidence struct {
	logarchive.Recorder

	// credentials masks the same values, less those that only say where something is.
	credentials logarchive.Recorder

	client  client.Client
	archive step.Archive
	// runningSince is when the pods were launched, if that was before this call.
	runningSince time.Time

	mu      sync.Mutex
	secrets map[client.ObjectKey]*secret
}

type secret struct {
	// required means that the pod cannot have started without it.
	required bool
	// known means that its values are being masked.
	known bool
	// outdated means that it was changed while nobody watched, so the pod may have had other values.
	outdated bool
	// public means that nothing in it has to be masked.
	public bool
}

func (r Runner) newEvidence() *evidence {
	return &evidence{client: r.Client, archive: r.Archive, secrets: map[client.ObjectKey]*secret{}}
}

// sink looks at the pod as it really is, which a webhook may have given more than its template does.
func (e *evidence) sink(ctx context.Context) podrunner.LogSink {
	return func(pod *corev1.Pod, container string) io.Writer {
		e.expect(ctx, pod.Namespace, pod.Spec)
		return e.Writer(pod.Name, container)
	}
}

func (e *evidence) expect(ctx context.Context, namespace string, pod corev1.PodSpec) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for name, required := range secretsOf(pod) {
		key := client.ObjectKey{Namespace: namespace, Name: name}
		if e.secrets[key] == nil {
			e.secrets[key] = &secret{required: required}
		}
		if !e.secrets[key].known {
			e.learn(ctx, key)
		}
	}
}

func (e *evidence) learn(ctx context.Context, key client.ObjectKey) {
	stored := &corev1.Secret{}
	mayPass := func(err error) bool { return !step.IsRefusal(err) && ctx.Err() == nil }
	err := retry.OnError(readBackoff, mayPass, func() error { return e.client.Get(ctx, key, stored) })
	e.hideAll(stored.Data)
	if use := e.secrets[key]; err == nil || apierrors.IsNotFound(err) && !use.required {
		use.outdated = use.outdated || !use.known && !e.runningSince.IsZero() && changedAt(stored).After(e.runningSince)
		use.known = true
	}
}

// A key such as region or projectID, with one plain word as its value, says where something is. An ID such as an ARN
// has that in it, and is no credential.
var (
	placeKey = regexp.MustCompile(
		`(?i)(region|zone|location|account|project|tenant|subscription|domain|bucket|cluster)[-_]?(id|name)?$`,
	)
	plainWord = regexp.MustCompile(`^\s*[\w.-]{1,64}\s*$`)
)

func (e *evidence) hideAll(data map[string][]byte) {
	for key, value := range data {
		if e.Hide(value); !placeKey.MatchString(key) || !plainWord.Match(value) {
			e.credentials.Hide(value)
		}
	}
}

func changedAt(object client.Object) time.Time {
	latest := object.GetCreationTimestamp().Time
	for _, entry := range object.GetManagedFields() {
		if entry.Time != nil && entry.Time.After(latest) {
			latest = entry.Time.Time
		}
	}
	return latest
}

func (e *evidence) noteFailures(failures []podrunner.LogError) {
	for _, failure := range failures {
		e.Incomplete(failure.Pod, failure.Container, failure.Err)
	}
}

// keep archives the logs. It reads the Secrets once more, as they may have been rotated meanwhile.
func (e *evidence) keep(
	ctx context.Context, scope step.Scope, progress func(string), attachments ...logarchive.Log,
) (*v1alpha1.Logs, error) {
	for key, use := range e.secrets {
		if !use.public {
			e.learn(ctx, key)
		}
	}
	logs, err := e.archive.Keep(ctx, scope, append(e.Logs(), attachments...), progress)
	if unmasked := e.unmasked(); logs != nil && logs.Secret != "" && len(unmasked) > 0 {
		logs.Problem = "Secret " + phrase.List(
			unmasked) + " could not be read as the pod had it, so its values may not be masked"
	}
	return logs, err
}

func (e *evidence) unmasked() []string {
	var names []string
	for key, use := range e.secrets {
		if !use.known || use.outdated {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	return names
}

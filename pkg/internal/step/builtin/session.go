package builtin

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// newsInterval keeps a sweep of many objects from writing the status for each.
	newsInterval = time.Second
	// logInterval bounds how much of the log a crash loses. An attempt that is quicker writes it once.
	logInterval = 5 * time.Second
	maxLogLine  = 2000
)

// Session is one call of a built-in step. Record belongs to the goroutine that does the work; Logf is
// safe for any.
type Session struct {
	step.Attempt

	environment step.Environment
	overtime    context.Context
	inputs      string
	left        []v1alpha1.Thing
	noted       v1alpha1.Record

	mu         sync.Mutex
	waitingFor string
	log        logarchive.Recorder
	logWriter  io.Writer
	logChanged bool
}

func newSession(environment step.Environment, attempt step.Attempt) *Session {
	s := &Session{
		Attempt:     attempt,
		environment: environment,
		noted:       *attempt.Record.DeepCopy(),
		waitingFor:  attempt.Saved.Progress,
	}
	// Each call has a log of its own, so one that is resumed adds to what was kept before the crash.
	s.logWriter = s.log.Writer("",
		fmt.Sprintf("%s-%s", plan.KindOf(attempt.Definition), time.Now().UTC().Format("20060102T150405.000Z")))
	return s
}

// Dying connects to the cluster that is being deleted. The caller closes it.
func (s *Session) Dying(ctx context.Context) (*clusteraccess.Cluster, error) {
	s.Waiting("reaching the cluster", nil)
	return s.Connect(ctx, s.environment.Routes)
}

// Host connects to the cluster that the controller runs in. The caller closes it.
func (s *Session) Host() (*clusteraccess.Cluster, error) {
	if s.Checking {
		return clusteraccess.Connect(clusteraccess.ReadOnly(s.environment.Host))
	}
	return clusteraccess.Connect(s.environment.Host)
}

// OwnNamespaces are the controller's, on the host.
func (s *Session) OwnNamespaces() []string {
	return []string{s.environment.WorkNamespace, s.environment.ControllerNamespace}
}

// Overtime goes on past the deadline, and ends when the attempt is stopped.
func (s *Session) Overtime() context.Context { return s.overtime }

// Logf adds a line to the attempt's log.
func (s *Session) Logf(format string, args ...any) {
	line := text.Line(s.log.Mask(fmt.Sprintf(format, args...)), maxLogLine)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.Rehearsing() {
		line = time.Now().UTC().Format("2006-01-02T15:04:05.000Z ") + line
	}
	fmt.Fprintln(s.logWriter, line)
	s.logChanged = true
}

// Narrate is Logf for what happens, of which a rehearsal's log has nothing: that is a list to read.
func (s *Session) Narrate(format string, args ...any) {
	if !s.Rehearsing() {
		s.Logf(format, args...)
	}
}

// Hide has a value masked in the log and in messages.
func (s *Session) Hide(value string) { s.log.Hide([]byte(value)) }

// Mask is for text that is about to be shortened, after which a secret in it could not be found.
func (s *Session) Mask(message string) string { return s.log.Mask(message) }

// Waiting says what the step waits for, and has the record saved soon. left is what would be left over
// if the attempt ended now.
func (s *Session) Waiting(message string, left []v1alpha1.Thing) {
	s.left = left
	s.noteRecord()
	message = s.log.Mask(message)
	s.mu.Lock()
	changed := s.waitingFor != message
	s.waitingFor = message
	s.mu.Unlock()
	if changed {
		s.Narrate("%s", message)
	}
}

func (s *Session) noteRecord() {
	if !s.Checking && !equality.Semantic.DeepEqual(s.noted, s.Record) {
		s.noted = *s.Record.DeepCopy()
		s.Journal.Note(s.noted)
	}
}

// Save returns nil once the record is in the saved status. It comes before whatever cannot be undone,
// so a deposed leader gets no further.
func (s *Session) Save(ctx context.Context) error {
	s.noted = *s.Record.DeepCopy()
	return s.Journal.Save(ctx, s.noted)
}

// Inputs reads the values of the step's Secrets as they are now. A change to one ends the backoff after a failure.
func (s *Session) Inputs(ctx context.Context) (map[string]string, error) {
	wanted := plan.DefinitionOf(s.Definition).Inputs()
	resolved := s.environment.Inputs.Resolve(ctx, s.Teardown, wanted, s.Saved.Parameters)
	s.inputs = resolved.Digest
	if resolved.Problem != nil {
		return nil, step.Fail(resolved.Problem.Reason, "%s", resolved.Problem.Message)
	}
	found := map[string]string{}
	for i, input := range wanted {
		found[input.Name] = resolved.Found[i].Value(input.Key)
	}
	return found, nil
}

// publish passes news to the controller, and its wish to stop to the work, until the context ends.
func (s *Session) publish(ctx context.Context, cancel context.CancelCauseFunc) {
	news, logs := time.NewTicker(newsInterval), time.NewTicker(logInterval)
	defer news.Stop()
	defer logs.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Journal.Stop():
			cancel(errStopped)
			return
		case <-news.C:
			s.mu.Lock()
			waitingFor := s.waitingFor
			s.mu.Unlock()
			s.Journal.Progress(waitingFor)
		case <-logs.C:
			s.keepLogBriefly(ctx)
		}
	}
}

func (s *Session) keepLogBriefly(ctx context.Context) {
	s.mu.Lock()
	changed := s.logChanged
	s.mu.Unlock()
	if changed && !s.Checking {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_, _ = s.environment.Archive.Keep(ctx, s.Scope, s.logs(),
			func(string) {}) // the attempt's end keeps it again, and reports
	}
}

func (s *Session) logs() []logarchive.Log {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logChanged = false
	return s.log.Logs()
}

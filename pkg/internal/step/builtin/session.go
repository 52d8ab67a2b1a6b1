package builtin

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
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
	Environment step.Environment
	// Cluster is nil until the work has connected. It is closed when the work returns.
	Cluster *clusteraccess.Cluster
	// Overtime goes on past the deadline, and ends when the attempt is stopped.
	Overtime context.Context

	inputs string
	// sources name the objects that the inputs were last read from.
	sources map[string]string
	left    []v1alpha1.Thing
	noted   v1alpha1.Record

	waitingFor atomic.Pointer[string]
	logChanged atomic.Bool
	// mu keeps the log from being written while it is read.
	mu        sync.Mutex
	log       logarchive.Recorder
	logWriter io.Writer
}

func newSession(environment step.Environment, attempt step.Attempt) *Session {
	s := &Session{Attempt: attempt, Environment: environment, noted: *attempt.Record.DeepCopy()}
	s.waitingFor.Store(&attempt.Saved.Progress)
	// Each call has a log of its own, so one that is resumed adds to what was kept before the crash.
	began := time.Now().UTC().Format("20060102T150405.000Z")
	s.logWriter = s.log.Writer("", plan.KindOf(attempt.Definition)+"-"+began)
	return s
}

// ConnectDying sets Cluster to the one that is being deleted.
func (s *Session) ConnectDying(ctx context.Context) (err error) {
	s.Waiting("reaching the cluster", nil)
	s.Cluster, err = s.Connect(ctx, s.Environment.Routes)
	return err
}

// ConnectHost sets Cluster to the one that the controller runs in.
func (s *Session) ConnectHost() (err error) {
	config := s.Environment.Host
	if s.Checking {
		config = clusteraccess.ReadOnly(config)
	}
	s.Cluster, err = clusteraccess.Connect(config)
	return err
}

// Logf adds a line to the attempt's log.
func (s *Session) Logf(format string, args ...any) {
	line := printable.Line(s.Mask(fmt.Sprintf(format, args...)), maxLogLine)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.Rehearsing() {
		line = time.Now().UTC().Format("2006-01-02T15:04:05.000Z ") + line
	}
	fmt.Fprintln(s.logWriter, line)
	s.logChanged.Store(true)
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
	message = s.Mask(message)
	if before := s.waitingFor.Swap(&message); *before != message {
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
	resolved := s.Environment.Inputs.Resolve(ctx, s.Teardown, wanted, s.Saved.Parameters)
	s.inputs = resolved.Digest
	if resolved.Problem != nil {
		return nil, step.Fail(resolved.Problem.Reason, "%s", resolved.Problem.Message)
	}
	found := map[string]string{}
	s.sources = map[string]string{}
	for i, input := range wanted {
		s.sources[input.Name] = resolved.Found[i].Key.String()
		found[input.Name] = resolved.Found[i].Value(input.Key)
	}
	return found, nil
}

// SourceOf gives the namespace and the name of the object that an input was last read from.
func (s *Session) SourceOf(input string) string { return s.sources[input] }

// publish passes news to the controller, and its wish to stop to the work, until the context ends.
func (s *Session) publish(ctx context.Context, cancel context.CancelCauseFunc) {
	news, logs := time.Tick(newsInterval), time.Tick(logInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Journal.Stop():
			cancel(errStopped)
			return
		case <-news:
			s.Journal.Progress(*s.waitingFor.Load())
		case <-logs:
			s.keepLogBriefly(ctx)
		}
	}
}

func (s *Session) keepLogBriefly(ctx context.Context) {
	if s.logChanged.Load() && !s.Checking {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		// The attempt's end keeps it again, and reports.
		_, _ = s.Environment.Archive.Keep(ctx, s.Scope, s.logs(), func(string) {})
	}
}

func (s *Session) logs() []logarchive.Log {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logChanged.Store(false)
	return s.log.Logs()
}

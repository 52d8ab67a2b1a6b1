package scenario

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Task is work in another system, for a test that needs some step and no pod. Its step is an http step.
type Task struct {
	scenario *Scenario
	url      string
	state    atomic.Value
}

// Task is under way until Finish or Fail is called.
func (s *Scenario) Task() *Task {
	task := &Task{scenario: s}
	task.state.Store("Busy")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"state": %q}`, task.state.Load())
	}))
	s.T.Cleanup(server.Close)
	task.url = "http" + strings.TrimPrefix(s.BridgeTo(server.Listener.Addr().String()).URL(), "https")
	return task
}

// Finish lets the task's step succeed.
func (t *Task) Finish() { t.state.Store("Gone") }

// Fail makes each attempt of the task's step fail.
func (t *Task) Fail() { t.state.Store("Broken") }

// Step waits for the task. Its message has the word Busy meanwhile.
func (t *Task) Step(name string, options ...StepOption) v1alpha1.Step {
	step := t.scenario.BuiltIn("name: '" + name + "', http: {intervals: {pending: 1s}, " +
		"status: {url: '" + t.url + "', statePath: .state, done: [Gone], pending: [Busy], failed: [Broken]}}")
	for _, option := range options {
		option(&step, nil)
	}
	return step
}

// QuickStep succeeds at once, and needs no pod.
func (s *Scenario) QuickStep(name string, options ...StepOption) v1alpha1.Step {
	task := s.Task()
	task.Finish()
	return task.Step(name, options...)
}

package logarchive

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const (
	// maxRecording is shared by the logs of one recording. Even incompressible ones fit a Secret twice:
	// an attempt's own, and those of a cleaning that timed out.
	maxRecording = 448 << 10
	// A termination message this long may have been cut: the kubelet keeps its last 4 KiB, and of
	// that only the start in a pod with many containers.
	longMessage = 512

	lastLineCount = 10
	maxLastLine   = 200
	maxProblem    = 300
)

// Recorder takes the logs of an attempt's containers. It is safe for concurrent use, but nothing may
// be written to a log while it is read. The zero value is ready.
type Recorder struct {
	mu       sync.Mutex
	masker   masker
	captures map[Source]*capture
	problems map[Source]string
}

// Hide has a value masked wherever it appears, before or after this call.
func (r *Recorder) Hide(value []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.masker.add(value)
}

// Mask masks a message.
func (r *Recorder) Mask(message string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(message) >= longMessage {
		return string(r.masker.torn([]byte(message)))
	}
	return string(r.masker.window([]byte(message), 0, len(message)))
}

// Writer starts a container's log.
func (r *Recorder) Writer(pod, container string) io.Writer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.captures == nil {
		r.captures, r.problems = map[Source]*capture{}, map[Source]string{}
	}
	log := &capture{}
	r.captures[Source{Pod: pod, Container: container}] = log
	return log
}

// Incomplete records why a log that was started could not be read to its end.
func (r *Recorder) Incomplete(pod, container string, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.problems[Source{Pod: pod, Container: container}] = printable.Line(cause.Error(), maxProblem)
}

// LastLines gives the end of a container's log, masked and printable.
func (r *Recorder) LastLines(pod, container string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	log := r.captures[Source{Pod: pod, Container: container}]
	if log == nil || log.total == 0 {
		return nil
	}
	content, _ := log.render(&r.masker, maxLog)
	lines := strings.Split(strings.TrimRight(string(content), "\r\n"), "\n")
	lines = slices.Clone(lines[max(0, len(lines)-lastLineCount):])
	for i, line := range lines {
		lines[i] = printable.Clip(printable.Text(strings.TrimSuffix(line, "\r")), maxLastLine)
	}
	return lines
}

// Logs gives what was recorded, bounded and masked.
func (r *Recorder) Logs() []Log {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Short logs go first, and leave their unused share to the long ones.
	sources := slices.SortedFunc(maps.Keys(r.captures), func(a, b Source) int {
		return cmp.Or(cmp.Compare(r.captures[a].total, r.captures[b].total), a.compare(b))
	})
	logs, budget := make([]Log, 0, len(sources)), int64(maxRecording)
	for i, source := range sources {
		log := r.captures[source]
		content, cut := log.render(&r.masker, int(min(maxLog, budget/int64(len(sources)-i))))
		budget -= log.total - cut
		logs = append(logs,
			Log{Source: source, TotalBytes: log.total, CutBytes: cut, Problem: r.problems[source], Content: content})
	}
	slices.SortFunc(logs, func(a, b Log) int { return a.compare(b.Source) })
	return logs
}

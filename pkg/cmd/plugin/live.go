package plugin

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// drainTimeout is how long a stream gets to end after its attempt has.
const drainTimeout = 3 * time.Second

// stream is the log of a container, as it comes from the pod.
type stream struct {
	ended chan struct{}
	err   error
	bytes int64
}

// Write counts what was received.
func (s *stream) Write(data []byte) (int, error) {
	s.bytes += int64(len(data))
	return len(data), nil
}

// wasWhole is false for a log that was not followed to its end, which the archive then supplies.
func (s *stream) wasWhole(archived int64) bool {
	if s == nil {
		return false
	}
	select {
	case <-s.ended:
		return s.err == nil && s.bytes >= archived
	case <-time.After(drainTimeout):
		return false
	}
}

func (p *logPrinter) printLive(ctx context.Context, title string, scope step.Scope, attempt v1alpha1.Attempt) error {
	var pods corev1.PodList
	if len(attempt.Objects) > 0 {
		if err := p.client.List(ctx, &pods, client.InNamespace(attempt.Objects[0].Namespace),
			client.MatchingLabels(scope.Labels())); err != nil {
			return err
		}
	}
	before := len(p.streams)
	for _, pod := range pods.Items {
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			source := logarchive.Source{Pod: pod.Name, Container: container.Name}
			// A pod without a node answers with an empty log.
			if p.streams[source] == nil && p.wants(container.Name) && pod.Spec.NodeName != "" {
				if err := p.openStream(ctx, title, pod.Namespace, source); err != nil {
					return err
				}
			}
		}
	}
	if !p.follow && len(p.streams) == before {
		p.remark(title + ": no logs yet: " + cmp.Or(attempt.Progress, "starting"))
	}
	return nil
}

func (p *logPrinter) openStream(ctx context.Context, title, namespace string, source logarchive.Source) error {
	options := &corev1.PodLogOptions{Container: source.Container, Follow: p.follow}
	body, err := p.clientset.CoreV1().Pods(namespace).GetLogs(source.Pod, options).Stream(ctx)
	if apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) {
		return nil // it has not started, or has just been removed
	} else if err != nil {
		return err
	}
	opened := &stream{ended: make(chan struct{})}
	p.streams[source] = opened
	p.reading.Go(func() {
		defer close(opened.ended)
		defer body.Close()
		opened.err = p.copyLines(headingOf(title, source), io.TeeReader(body, opened))
	})
	if p.follow {
		return nil
	}
	<-opened.ended
	return opened.err
}

func (p *logPrinter) copyLines(heading string, body io.Reader) error {
	p.print(heading, "")
	for lines := bufio.NewReaderSize(body, 64<<10); ; {
		line, _, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p.print(heading, string(line)+"\n")
	}
}

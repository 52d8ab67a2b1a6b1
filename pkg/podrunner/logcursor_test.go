package podrunner

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

type stampedLine struct {
	at   time.Time
	text string
}

// serve is the kubelet's answer for a log with timestamps.
func serve(lines []stampedLine, since time.Time) string {
	var stream strings.Builder
	for _, line := range lines {
		if !line.at.Before(since) {
			stream.WriteString(line.at.Format("2006-01-02T15:04:05.000000000Z07:00") + " " + line.text)
		}
	}
	return stream.String()
}

func TestStreamsThatBreakAnywhereLoseAndRepeatNothing(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var lines []stampedLine
		var want, got bytes.Buffer
		at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		for range 1 + random.IntN(30) {
			at = at.Add(time.Duration(random.IntN(3)) * 300 * time.Millisecond)
			text := strings.Repeat("ab c"[random.IntN(4):], []int{0, 1, 9, 9000}[random.IntN(4)]) + "\n"
			lines = append(lines, stampedLine{at, text})
			want.WriteString(text)
		}

		cursor := logCursor{sink: &got}
		for breaks := random.IntN(6); breaks >= 0; breaks-- {
			stream := serve(lines, cursor.since())
			if breaks > 0 {
				stream = stream[:random.IntN(1+min(len(stream), []int{100, len(stream)}[random.IntN(2)]))]
			}
			NewWithT(t).Expect(cursor.copy(strings.NewReader(stream))).To(Succeed())
		}

		if got.String() != want.String() {
			t.Fatalf("seed %d: got %d bytes, want %d", seed, got.Len(), want.Len())
		}
	}
}

func TestLinesAfterARotationAreNotMistakenForRepeats(t *testing.T) {
	g, at := NewWithT(t), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var got bytes.Buffer
	cursor := logCursor{sink: &got}

	g.Expect(cursor.copy(strings.NewReader(serve([]stampedLine{{at, "before\n"}}, at)))).To(Succeed())
	g.Expect(cursor.copy(strings.NewReader(serve([]stampedLine{{at.Add(time.Millisecond), "unable to go on\n"}}, at)))).
		To(Succeed())

	g.Expect(got.String()).To(Equal("before\nunable to go on\n"))
}

func TestTheKubeletsExcuseIsAnErrorAndNoLog(t *testing.T) {
	g := NewWithT(t)
	for _, excuse := range []string{"unable to retrieve container logs for containerd://1", "rpc error: code = DeadlineExceeded desc = too slow"} {
		var got bytes.Buffer

		g.Expect((&logCursor{sink: &got}).copy(strings.NewReader(excuse))).To(MatchError(excuse))
		g.Expect(got.Len()).To(BeZero())
	}
}

func TestTheRemovalOfAContainerEndsItsLog(t *testing.T) {
	g, at := NewWithT(t), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var got bytes.Buffer
	stream := serve([]stampedLine{{at, "last\n"}},
		at) + `rpc error: code = NotFound desc = an error occurred when try to find container "1": not found`

	g.Expect((&logCursor{sink: &got}).copy(strings.NewReader(stream))).To(Succeed())
	g.Expect(got.String()).To(Equal("last\n"))
}

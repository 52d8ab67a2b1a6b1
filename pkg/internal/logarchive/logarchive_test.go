package logarchive

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func record(output string, secrets ...string) *Recorder {
	recorder := &Recorder{}
	fmt.Fprint(recorder.Writer("pod", "main"), output)
	for _, secret := range secrets {
		recorder.Hide([]byte(secret))
	}
	return recorder
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func TestMasking(t *testing.T) {
	long := base64.StdEncoding.EncodeToString(noise(1, 3*maxPattern))
	for name, test := range map[string]struct {
		secrets      []string
		output, want string
	}{
		"every occurrence":         {[]string{"hunter2"}, "hunter2 and hunter2", "[masked] and [masked]"},
		"stored with a newline":    {[]string{"hunter2\n"}, "is hunter2!", "is [masked]!"},
		"one line of many":         {[]string{"{\r\n  key: abcdefgh\r\n}"}, "{ key: abcdefgh }", "{ [masked] }"},
		"base64":                   {[]string{"hunter2"}, "aHVudGVyMg==", "[masked]=="},
		"wrapped base64":           {[]string{string(noise(1, 3*maxPattern)[:72])}, long[:76] + "\n" + long[76:96] + "\n", "[masked]\n[masked]\n"},
		"values that overlap":      {[]string{"abcdef", "defghi"}, "<abcdefghi>", "<[masked]>"},
		"longer than a pattern":    {[]string{long}, "<" + long + ">", "<[masked]>"},
		"too short to be a secret": {[]string{"", "1", "yes"}, "yes 1", "yes 1"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(string(record(test.output, test.secrets...).Logs()[0].Content)).To(Equal(test.want))
		})
	}
}

func TestNoPartOfASecretSurvivesAtACut(t *testing.T) {
	const secret = "SECRETVALUE"
	for shift := range len(secret) + 1 {
		output := []byte(strings.Repeat(".", 3*maxLog))
		copy(output[maxLog/4-shift:], secret)
		copy(output[len(output)-(maxLog-maxLog/4)-shift:], secret)
		recorder := record(string(output), secret)

		g := NewWithT(t)
		g.Expect(bytes.ContainsAny(recorder.Logs()[0].Content, secret)).To(BeFalse(), "shift %d", shift)
		if torn := secret[shift:]; len(torn) >= minValue {
			filler := strings.Repeat(".", longMessage)
			g.Expect(recorder.Mask(torn + filler + secret[:len(torn)])).To(Equal("[masked]" + filler + "[masked]"))
		}
	}
}

func TestHeadAndTailAreExactHoweverTheLogIsWritten(t *testing.T) {
	g := NewWithT(t)
	for seed, size := range []int{0, 1, maxLog, maxLog + 1, headSize + tailSize, headSize + tailSize + 1, 5 * maxLog} {
		output, random, log := noise(byte(seed), size), rand.New(rand.NewPCG(uint64(seed), 0)), &capture{}
		for rest := output; len(rest) > 0; {
			n, _ := log.Write(rest[:min(len(rest), []int{1, 4096, 70_000, 2 * maxLog}[random.IntN(4)])])
			rest = rest[n:]
		}
		want := output
		if size > maxLog {
			want = fmt.Appendf(nil, "%s\n[... %d bytes cut ...]\n%s", output[:maxLog/4], size-maxLog, output[size-maxLog*3/4:])
		}

		got, _ := log.render(&masker{}, maxLog)

		g.Expect(bytes.Equal(got, want)).To(BeTrue(), "size %d", size)
		g.Expect(len(log.head) + len(log.tail)).To(BeNumerically("<", 2*maxLog))
	}
}

func TestLastLinesAreFewShortAndPrintable(t *testing.T) {
	lines := record(strings.Repeat("old\n", 50)+"\x1b[31mtoken hunter2\r\n"+strings.Repeat("x", 999),
		"hunter2").LastLines("pod", "main")

	g := NewWithT(t)
	g.Expect(lines).To(HaveLen(lastLineCount))
	g.Expect(lines[8:]).To(HaveExactElements(`\x1b[31mtoken [masked]`, HaveLen(maxLastLine)))
}

func TestTwoRecordingsOfIncompressibleLogsFitOneSecret(t *testing.T) {
	g, c, meta := NewWithT(t), fake.NewFakeClient(), metav1.ObjectMeta{Namespace: "work", Name: "logs"}
	for _, pod := range []string{"first", "second"} {
		recorder := record("short and whole")
		for container := range byte(20) {
			_, _ = recorder.Writer(pod, fmt.Sprint(container)).Write(noise(container, 100<<10))
		}
		g.Expect(recorder.Logs()).To(ContainElement(HaveField("Content", BeEquivalentTo("short and whole"))))
		g.Expect(Save(t.Context(), c, meta, recorder.Logs())).To(BeNumerically("<", corev1.MaxSecretSize))
	}
}

func TestSavingAgainNeverLosesWhatWasSaved(t *testing.T) {
	g, c, meta := NewWithT(t), fake.NewFakeClient(), metav1.ObjectMeta{Namespace: "work", Name: "logs"}
	failed := record("")
	failed.Incomplete("pod", "main", errors.New("gone"))
	for _, recorder := range []*Recorder{record("first"), record("first, and more"), failed} {
		g.Expect(Save(t.Context(), c, meta, recorder.Logs())).Error().NotTo(HaveOccurred())
	}

	secret := &corev1.Secret{ObjectMeta: meta}
	g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(secret), secret)).To(Succeed())
	g.Expect(Decode(secret.Data)).To(ConsistOf(HaveField("Content", BeEquivalentTo("first, and more"))))
}

// This is what users have stored. It has to open in every later release.
func TestVersion1Opens(t *testing.T) {
	g := NewWithT(t)
	compressed, _ := base64.StdEncoding.DecodeString("H4sIAAAAAAAAA8tIzcnJ5wIAIDA6NgYAAAA=")
	data := map[string][]byte{
		"index.json": []byte(
			`{"version":1,"logs":[{"pod":"p","container":"c","totalBytes":9,"cutBytes":3,"problem":"torn"},{"pod":"p","container":"d"}]}`,
		),
		"p.c.log.gz": compressed,
		"p.d.log.gz": compressed[:12],
	}

	g.Expect(Decode(data)).To(HaveExactElements(
		Log{
			Source:     Source{Pod: "p", Container: "c"},
			TotalBytes: 9,
			CutBytes:   3,
			Problem:    "torn",
			Content:    []byte("hello\n"),
		},
		HaveField("Problem", ContainSubstring("p.d.log.gz is damaged")),
	))
	g.Expect(Decode(map[string][]byte{"index.json": []byte(`{"version":2}`)})).
		Error().
		To(MatchError(ContainSubstring("format version 2")))
}

// Compare B/op between the sizes: memory does not grow with the log.
func BenchmarkRecording(b *testing.B) {
	line := []byte(strings.Repeat("x", 127) + "\n")
	for _, megabytes := range []int{1, 100} {
		b.Run(fmt.Sprint(megabytes, "MiB"), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(megabytes) << 20)
			for b.Loop() {
				recorder := record("", "hunter2")
				log := recorder.Writer("pod", "main")
				for range megabytes << 20 / len(line) {
					_, _ = log.Write(line)
				}
				recorder.Logs()
			}
		})
	}
}

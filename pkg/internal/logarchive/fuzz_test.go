package logarchive

import (
	"bytes"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func FuzzNoCutOrChunkingRevealsASecret(f *testing.F) {
	f.Add([]byte("hunter2-hunter2"), []byte("token="), uint16(3), uint16(7), uint16(40))
	f.Add([]byte("line one is long\nline two is too"), []byte("\x00\xff"), uint16(9000), uint16(4096), uint16(999))
	f.Add([]byte("aaaaaaaa"), []byte("a"), uint16(100), uint16(1), uint16(16))
	f.Fuzz(func(t *testing.T, secret, filler []byte, repeats, chunk, limit uint16) {
		g, value := NewWithT(t), bytes.TrimSpace(secret)
		// A value that shares characters with a mark can appear by accident, beside one.
		if len(value) < minValue || len(secret)+len(filler) > 200 || bytes.ContainsAny(value, "[]") ||
			bytes.Contains([]byte(maskMark), value) ||
			len(bytes.Trim(value, "0123456789 .bytescu\n")) == 0 {
			return
		}
		stream := bytes.Repeat(slices.Concat(filler, secret), int(repeats))
		var hider masker
		var whole, pieces capture
		hider.add(secret)
		_, _ = whole.Write(stream)
		for piece := range slices.Chunk(stream, int(chunk)+1) {
			_, _ = pieces.Write(piece)
		}

		content, cut := pieces.render(&hider, int(limit))

		g.Expect(bytes.Contains(content, value)).To(BeFalse())
		g.Expect(cut).To(BeEquivalentTo(max(0, len(stream)-int(limit))))
		expected, _ := whole.render(&hider, int(limit))
		g.Expect(bytes.Equal(content, expected)).To(BeTrue())
	})
}

func FuzzAnArchiveComesBackWholeAndADamagedOneIsBounded(f *testing.F) {
	intact, _ := encode([]Log{{Source: Source{Pod: "p", Container: "c"}, Content: []byte("text")}})
	f.Add(intact[indexKey], intact["p.c.log.gz"])
	f.Add(intact[indexKey], intact["p.c.log.gz"][:15])
	f.Add([]byte(`{"version": 2}`), []byte{})
	f.Add([]byte(`{"version": 1, "logs": [null, {}]}`), []byte("\x1f\x8b"))
	f.Fuzz(func(t *testing.T, listing, file []byte) {
		g, total := NewWithT(t), 0
		damaged, _ := Decode(map[string][]byte{indexKey: listing, "p.c.log.gz": file})
		for _, log := range damaged {
			total += len(log.Content)
		}
		g.Expect(total).To(BeNumerically("<=", maxContent))

		data, err := encode([]Log{{Source: Source{Pod: "p", Container: "c"}, Content: file}})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(Decode(data)).
			To(ConsistOf(And(HaveField("Content", BeEquivalentTo(string(file))), HaveField("Problem", ""))))
	})
}

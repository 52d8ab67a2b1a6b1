package logarchive

import (
	"bytes"
	"encoding/base64"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	maskMark = "[masked]"
	// Shorter values and lines would blot out ordinary text, and protect nothing.
	minValue = 4
	minLine  = 8
	// base64Columns is where the base64 command wraps its output.
	base64Columns = 76
	// maxPattern is also how far masking has to look past a cut.
	maxPattern = 1 << 10
)

// masker hides the values of Secrets: whole, line by line, and in base64.
type masker struct {
	patterns sets.Set[string]
}

func (m *masker) add(value []byte) {
	trimmed := bytes.TrimSpace(value)
	if len(trimmed) < minValue {
		return
	}
	m.addPattern(trimmed)
	encoded := base64.RawStdEncoding.AppendEncode(nil, value)
	m.addPattern(encoded)
	for _, line := range slices.AppendSeq(slices.Collect(bytes.Lines(trimmed)), slices.Chunk(encoded, base64Columns)) {
		line = bytes.TrimSpace(line)
		if len(line) >= minLine {
			m.addPattern(line)
		}
	}
}

func (m *masker) addPattern(pattern []byte) {
	if m.patterns == nil {
		m.patterns = sets.New[string]()
	}
	// The last piece overlaps its neighbour, so that no piece is short.
	for start := 0; start < len(pattern); start += maxPattern {
		end := min(start+maxPattern, len(pattern))
		m.patterns.Insert(string(pattern[max(0, end-maxPattern):end]))
	}
}

// find marks the bytes that belong to any value. Values may overlap.
func (m *masker) find(data []byte) []bool {
	hidden := make([]bool, len(data))
	for pattern := range m.patterns {
		needle, marked := []byte(pattern), 0
		for from := 0; ; from++ {
			offset := bytes.Index(data[from:], needle)
			if offset < 0 {
				break
			}
			from += offset
			for marked = max(marked, from); marked < from+len(needle); marked++ {
				hidden[marked] = true
			}
		}
	}
	return hidden
}

// window masks data[from:to], including a value that reaches across either end.
func (m *masker) window(data []byte, from, to int) []byte {
	start, end := max(0, from-maxPattern), min(len(data), to+maxPattern)
	return blot(data[from:to], m.find(data[start:end])[from-start:to-start])
}

// torn masks text that someone else may have cut at either end, perhaps inside a value.
func (m *masker) torn(data []byte) []byte {
	hidden := m.find(data)
	for pattern := range m.patterns {
		for length := min(len(pattern), len(data)); length >= minValue; length-- {
			if string(data[:length]) == pattern[len(pattern)-length:] {
				copy(hidden, slices.Repeat([]bool{true}, length))
			}
			if string(data[len(data)-length:]) == pattern[:length] {
				copy(hidden[len(data)-length:], slices.Repeat([]bool{true}, length))
			}
		}
	}
	return blot(data, hidden)
}

func blot(data []byte, hidden []bool) []byte {
	out := make([]byte, 0, len(data))
	for i, b := range data {
		switch {
		case !hidden[i]:
			out = append(out, b)
		case i == 0 || !hidden[i-1]:
			out = append(out, maskMark...)
		}
	}
	return out
}

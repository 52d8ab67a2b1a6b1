package logarchive

import (
	"fmt"
	"slices"
)

const (
	// maxLog is what is kept of one container's log: a quarter from its start, the rest from its end.
	maxLog   = 256 << 10
	headSize = maxLog/4 + maxPattern
	tailSize = maxLog - maxLog/4 + maxPattern
)

// capture keeps the head and the tail of a stream in constant memory. It holds raw bytes, because
// masking only what is kept costs the same however much a pod prints.
type capture struct {
	head, tail []byte
	total      int64
}

func (c *capture) Write(data []byte) (int, error) {
	written := len(data)
	c.total += int64(written)
	room := min(headSize-len(c.head), len(data))
	c.head, data = append(c.head, data[:room]...), data[room:]
	data = data[max(0, len(data)-tailSize):]
	// The slack makes sliding rare.
	if len(data) == tailSize || len(c.tail)+len(data) > tailSize+tailSize/4 {
		c.tail = slices.Delete(c.tail, 0, len(c.tail)-(tailSize-len(data)))
	}
	c.tail = append(c.tail, data...)
	return written, nil
}

// render gives at most limit bytes of the stream, masked, and how many it leaves out.
func (c *capture) render(m *masker, limit int) ([]byte, int64) {
	kept := slices.Concat(c.head, c.tail)
	if c.total <= int64(limit) {
		return m.window(kept, 0, len(kept)), 0
	}
	head, cut := limit/4, c.total-int64(limit)
	return slices.Concat(m.window(kept, 0, head), fmt.Appendf(nil, "\n[... %d bytes cut ...]\n", cut),
		m.window(kept, len(kept)-(limit-head), len(kept))), cut
}

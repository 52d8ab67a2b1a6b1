package podrunner

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"time"
)

// containerRemoved ends a followed stream if the kubelet, at the end of the log, asks whether the
// container still runs, and the runtime no longer knows it.
const containerRemoved = "rpc error: code = NotFound"

// logCursor copies a container's log to a sink across several reads, without gaps or repeats. The
// API resumes only at a whole second, so the cursor counts the bytes that it has of that second.
type logCursor struct {
	sink   io.Writer
	newest time.Time
	// taken counts the bytes of lines that are stamped at or after since().
	taken int
}

func (c *logCursor) since() time.Time { return c.newest.Truncate(time.Second) }

// copy takes a stream with timestamps that starts at since(). Lines may be of any length.
func (c *logCursor) copy(stream io.Reader) error {
	var (
		reader         = bufio.NewReaderSize(stream, 16<<10)
		repeated, upTo = c.taken, c.newest
		stamp          time.Time
		startsLine     = true
	)
	for {
		chunk, err := reader.ReadSlice('\n')
		text, endsLine := chunk, bytes.HasSuffix(chunk, []byte("\n"))
		if startsLine && len(chunk) > 0 {
			stamp, text = splitStamp(chunk)
			switch {
			case bytes.HasPrefix(chunk, []byte(containerRemoved)):
				return nil
			case isKubeletError(chunk):
				return errors.New(string(bytes.TrimSpace(chunk)))
			}
		}
		startsLine = endsLine
		if stamp.After(upTo) {
			// Any repeats that have not come by now were rotated away.
			repeated = 0
		} else if !stamp.IsZero() {
			skip := min(repeated, len(text))
			repeated, text = repeated-skip, text[skip:]
		}
		if writeErr := c.write(stamp, text); writeErr != nil {
			return writeErr
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (c *logCursor) write(stamp time.Time, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if stamp.After(c.newest) {
		if stamp.Truncate(time.Second).After(c.since()) {
			c.taken = 0
		}
		c.newest = stamp
	}
	if !stamp.Before(c.since()) {
		c.taken += len(text)
	}
	_, err := c.sink.Write(text)
	return err
}

// splitStamp returns no text for a line that was torn inside its stamp. It will come again.
func splitStamp(line []byte) (time.Time, []byte) {
	prefix, text, found := bytes.Cut(line, []byte(" "))
	var stamp time.Time
	switch {
	case found && stamp.UnmarshalText(prefix) == nil:
		return stamp, text
	case !found && len(line) <= len(time.RFC3339Nano) && !bytes.HasSuffix(line, []byte("\n")):
		return time.Time{}, nil
	}
	// The rest of a long line that began before since().
	return time.Time{}, line
}

// isKubeletError recognises the failures that the log API reports in the body of a successful answer.
func isKubeletError(line []byte) bool {
	return bytes.HasPrefix(line, []byte("unable to ")) || bytes.HasPrefix(line, []byte("failed to ")) ||
		bytes.HasPrefix(line, []byte("rpc error: "))
}

// Package logarchive keeps pods' logs, bounded and masked, in Secrets.
//
// An archive is one Secret. Its key index.json holds the format's version and lists the logs; each
// log is a gzip file under a key of its own, so kubectl and gunzip can read it.
package logarchive

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	formatVersion = 1
	indexKey      = "index.json"
	// maxContent is far above what is ever written, and keeps a forged archive from filling memory.
	maxContent = 16 << 20
)

// Source is where a log came from.
type Source struct {
	Pod       string `json:"pod"`
	Container string `json:"container"`
}

func (s Source) compare(other Source) int {
	return cmp.Or(cmp.Compare(s.Pod, other.Pod), cmp.Compare(s.Container, other.Container))
}

func (s Source) key() string { return s.Pod + "." + s.Container + ".log.gz" }

// Log is one container's log.
type Log struct {
	Source

	// TotalBytes is how much was read, and CutBytes how much of that is left out.
	TotalBytes int64 `json:"totalBytes"`
	CutBytes   int64 `json:"cutBytes,omitempty"`
	// Problem says why the log may be incomplete.
	Problem string `json:"problem,omitempty"`
	Content []byte `json:"-"`
	// Damaged means that what was stored cannot be read whole.
	Damaged bool `json:"-"`
}

type index struct {
	Version int   `json:"version"`
	Logs    []Log `json:"logs"`
}

func encode(logs []Log) (map[string][]byte, error) {
	listing, err := json.Marshal(index{Version: formatVersion, Logs: logs})
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{indexKey: listing}
	compressor := gzip.NewWriter(nil)
	for _, log := range logs {
		var buffer bytes.Buffer
		compressor.Reset(&buffer)
		_, err := compressor.Write(log.Content)
		if err := errors.Join(err, compressor.Close()); err != nil {
			return nil, err
		}
		data[log.key()] = buffer.Bytes()
	}
	return data, nil
}

// Decode reads the data of an archive's Secret. A damaged log gets a Problem, and spares the others.
func Decode(data map[string][]byte) ([]Log, error) {
	var listing index
	if err := json.Unmarshal(data[indexKey], &listing); err != nil {
		return nil, fmt.Errorf("%s: %w", indexKey, err)
	}
	if listing.Version != formatVersion {
		return nil, fmt.Errorf("%s: the archive has format version %d, and this program reads version %d", indexKey,
			listing.Version, formatVersion)
	}
	budget := int64(maxContent)
	for i := range listing.Logs {
		log := &listing.Logs[i]
		var err error
		if log.Content, err = decompress(data[log.key()], budget); err != nil {
			log.Damaged, log.Problem = true, fmt.Sprintf("%s is damaged: %v", log.key(), err)
		}
		budget -= int64(len(log.Content))
	}
	return listing.Logs, nil
}

func decompress(compressed []byte, limit int64) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, limit))
	if err == nil && int64(len(content)) == limit {
		err = fmt.Errorf("the archive expands to more than %d bytes", maxContent)
	}
	return content, err
}

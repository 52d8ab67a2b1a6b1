// Package userfile reads text and YAML as people save them, within limits.
package userfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode reads text as any editor may have saved it: with a byte order mark, and with any line ends.
func decode(content []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return lineEnds.Replace(string(decoded)), err
}

// ReadFile gives a file's text, without a byte order mark and with plain line ends.
func ReadFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(file, path, limit)
}

// Read is ReadFile for a stream.
func Read(reader io.Reader, name string, limit int) (string, error) {
	content, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if err != nil {
		return "", err
	} else if len(content) > limit {
		return "", fmt.Errorf("%s has more than %d KiB", name, limit>>10)
	}
	return decode(content)
}

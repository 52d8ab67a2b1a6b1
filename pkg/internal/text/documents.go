package text

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Documents splits YAML as any editor may have saved it: with a byte order mark, and with any line ends.
// An error is the last thing that it yields.
func Documents(content []byte) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lineEnds.Replace(string(decoded)))))
		for err == nil {
			var document []byte
			if document, err = documents.Read(); err == nil && !yield(document, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

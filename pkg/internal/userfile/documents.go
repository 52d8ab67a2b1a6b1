package userfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/sets"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// Documents reads YAML as any editor may have saved it: with a byte order mark, and with any line ends.
// It yields each document as JSON, or its error. All aliases together may add aliasLimit bytes.
func Documents(content []byte, aliasLimit int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoded, err := decode(content)
		documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(decoded)))
		aliases := &aliasBudget{limit: aliasLimit}
		for err == nil {
			var document []byte
			if document, err = documents.Read(); err == nil && !yield(toJSON(document, aliases)) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

func toJSON(document []byte, aliases *aliasBudget) ([]byte, error) {
	root, err := aliases.charge(document)
	switch {
	case err != nil:
		return nil, err
	case root == nil || !bytes.Contains(document, []byte("<<")):
		return yaml.YAMLToJSONStrict(document)
	}
	// The strict conversion takes a key that overrides a merged one for a duplicate.
	if err := findDuplicateKey(root); err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(document)
}

func findDuplicateKey(node *yamlnode.Node) error {
	keys := sets.New[string]()
	for i, child := range node.Content {
		if node.Kind == yamlnode.MappingNode && i%2 == 0 && child.Value != "<<" {
			if keys.Has(child.Value) {
				return fmt.Errorf("line %d: key %q already set in map", child.Line, child.Value)
			}
			keys.Insert(child.Value)
		}
		if err := findDuplicateKey(child); err != nil {
			return err
		}
	}
	return nil
}

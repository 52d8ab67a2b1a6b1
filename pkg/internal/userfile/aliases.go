package userfile

import (
	"bytes"
	"errors"
	"fmt"

	yamlnode "go.yaml.in/yaml/v3"
)

// ErrAliases means that YAML is refused for what its aliases would expand to.
var ErrAliases = errors.New("its YAML aliases are too large")

// CheckAliases is the guard of Documents, for one YAML document that another library will decode.
func CheckAliases(document []byte, limit int) error {
	_, err := (&aliasBudget{limit: limit}).charge(document)
	return err
}

// aliasBudget measures on the node graph, where an alias is a pointer, so that nothing is expanded.
type aliasBudget struct {
	limit, spent int
}

// charge gives the document's graph, or nil if the document cannot have an alias.
func (b *aliasBudget) charge(document []byte) (*yamlnode.Node, error) {
	if !bytes.Contains(document, []byte("*")) {
		return nil, nil //nolint:nilnil // There is nothing to measure.
	}
	var root yamlnode.Node
	if err := yamlnode.Unmarshal(document, &root); err != nil {
		return nil, err
	}
	before := b.spent
	if _, err := b.measure(&root, map[*yamlnode.Node]int{}); err != nil {
		b.spent = before // a refused document is not expanded
		return nil, err
	}
	return &root, nil
}

// measure gives a node's expanded size. anchored holds the sizes of the anchors that are complete.
func (b *aliasBudget) measure(node *yamlnode.Node, anchored map[*yamlnode.Node]int) (int, error) {
	if node.Kind == yamlnode.AliasNode {
		size, complete := anchored[node.Alias]
		if !complete {
			return 0, fmt.Errorf("%w: the alias in line %d is inside its own anchor", ErrAliases, node.Line)
		}
		b.spent += size
		if b.spent > b.limit {
			return 0, fmt.Errorf("%w: by line %d it expands to more than %d bytes", ErrAliases, node.Line, b.limit)
		}
		return size, nil
	}
	size := 1 + len(node.Value)
	for _, child := range node.Content {
		more, err := b.measure(child, anchored)
		if err != nil {
			return 0, err
		}
		size += more
	}
	if node.Anchor != "" {
		anchored[node] = size
	}
	return size, nil
}

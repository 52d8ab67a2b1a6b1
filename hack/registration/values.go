package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

type values struct {
	Image      image    `json:"image"`
	CloudImage image    `json:"cloudImage"`
	Policies   struct{} `json:"policies"`
}

type image struct {
	Repository string `json:"repository"`
	Tag        string `json:"tag"`
}

// readValues merges each document of a file, if there is one, into the defaults, as Helm does. It
// gives YAML, and leaves it to the chart to judge that.
func readValues(file string, defaults values) (string, error) {
	merged, err := json.Marshal(defaults)
	var content []byte
	if err == nil && file != "" {
		content, err = os.ReadFile(file)
	}
	typed := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(string(content))
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(typed)))
	for err == nil {
		var document []byte
		if document, err = documents.Read(); err == nil {
			merged, err = merge(merged, document)
		}
	}
	if !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	text, err := yaml.JSONToYAML(merged)
	return string(text), err
}

func merge(merged, document []byte) ([]byte, error) {
	patch, err := yaml.YAMLToJSONStrict(document)
	switch {
	case err != nil || string(patch) == "null":
		return merged, err
	case patch[0] != '{':
		return nil, errors.New("values have to be KEY: VALUE")
	}
	return jsonpatch.MergePatch(merged, patch)
}

package main

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type schema = apiextensionsv1.JSONSchemaProps

func printAPI(out io.Writer) {
	for _, file := range must(filepath.Glob(chart + "files/crds/*.yaml")) {
		var crd apiextensionsv1.CustomResourceDefinition
		check(yaml.Unmarshal([]byte(read(file)), &crd))
		version := crd.Spec.Versions[0]
		root := *version.Schema.OpenAPIV3Schema
		fmt.Fprintf(out, "\n## %s\n\n`%s/%s`. %s\n\n| Field | Type | Meaning |\n|---|---|---|\n", crd.Spec.Names.Kind,
			crd.Spec.Group, version.Name, oneLine(root.Description))
		maps.DeleteFunc(root.Properties, func(name string, _ schema) bool { return name != "spec" && name != "status" })
		printFields(out, "", root, map[string]string{})
	}
}

// printFields describes a type once. seen has the path at which each was, by its fields.
func printFields(out io.Writer, prefix string, parent schema, seen map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], prefix+name
		meaning, element := oneLine(field.Description), field
		if field.Items != nil {
			element, path = *field.Items.Schema, path+"[]"
		}
		if field.Default != nil {
			meaning += fmt.Sprintf(" Default: `%s`.", field.Default.Raw)
		}
		fields, _ := yaml.Marshal(element.Properties) // it was just read from YAML
		first, known := seen[string(fields)]
		if known && len(element.Properties) > 0 {
			meaning += fmt.Sprintf(" Its fields are those of `%s`.", first)
		}
		if slices.Contains(parent.Required, name) {
			element.Type += "*"
		}
		fmt.Fprintf(out, "| `%s` | %s | %s |\n", path, element.Type, meaning)
		// Kubernetes documents its own selectors and conditions.
		if !known && element.Properties["matchLabels"].Type == "" && name != "conditions" {
			seen[string(fields)] = path
			printFields(out, path+".", element, seen)
		}
	}
}

package resource

import (
	"encoding/json"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of cluster that is held by a finalizer.
type Kind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	// Resource is the plural name.
	Resource   string     `json:"resource"`
	Markers    Markers    `json:"markers"`
	Kubeconfig Kubeconfig `json:"kubeconfig"`
}

// Markers show that a cluster is paused or being moved, so that deleting its object ends nothing.
type Markers struct {
	// Annotations and Labels are keys. Any value counts.
	Annotations []string `json:"annotations"`
	Labels      []string `json:"labels"`
	// Fields are dotted paths. Any value but false counts.
	Fields []string `json:"fields"`
}

// ParseKind reads a kind from JSON.
func ParseKind(source string) (Kind, error) {
	var kind Kind
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&kind)
	if err == nil && (kind.Version == "" || kind.Kind == "" || kind.Resource == "") {
		err = errors.New("version, kind and resource are required")
	}
	return kind, err
}

// GVK leaves out the plural.
func (k Kind) GVK() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: k.Group, Version: k.Version, Kind: k.Kind}
}

// String gives Kind.group.
func (k Kind) String() string { return k.GVK().GroupKind().String() }

// find names a marker that the object carries, if any.
func (m Markers) find(object *unstructured.Unstructured) string {
	for _, key := range m.Annotations {
		if _, found := object.GetAnnotations()[key]; found {
			return "annotation " + key
		}
	}
	for _, key := range m.Labels {
		if _, found := object.GetLabels()[key]; found {
			return "label " + key
		}
	}
	for _, path := range m.Fields {
		if isSet(object, path) {
			return "field " + path
		}
	}
	return ""
}

// isSet takes a dotted path. Any value but false counts.
func isSet(object *unstructured.Unstructured, path string) bool {
	// A path that leads nowhere is not set.
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	set, isBool := value.(bool)
	return set || !isBool && value != nil
}

package offline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener/shootfile"
)

// noUID stands for that of a cluster that does not exist yet.
const noUID = "00000000-0000-0000-0000-000000000000"

// placeholder is a variable of a clusterctl template, such as ${CLUSTER_NAME} or ${NAMESPACE:=default}.
var placeholder = regexp.MustCompile(`\$\{\s*(\w+)[^}]*\}`)

// Cluster is one that a file describes.
type Cluster struct {
	Spec     v1alpha1.TeardownSpec
	Warnings []string
}

// fillPlaceholders gives the cluster of a template a name and a namespace that steps can use.
func fillPlaceholders(object *unstructured.Unstructured) (warnings []string) {
	fill := func(field, value string) string {
		filled := placeholder.ReplaceAllString(value, "$1")
		if filled != value {
			filled = strings.ToLower(strings.ReplaceAll(filled, "_", "-"))
			warnings = append(warnings, fmt.Sprintf("metadata.%s is %s, so this plan uses %s", field, value, filled))
		}
		return filled
	}
	if name, namespace := fill("name", object.GetName()), fill("namespace", object.GetNamespace()); len(warnings) > 0 {
		object.SetName(name)
		object.SetNamespace(namespace)
	}
	return warnings
}

func (c candidate) describe() v1alpha1.TeardownSpec {
	object := c.object
	cluster := v1alpha1.Cluster{
		Kind:      c.kind(),
		Namespace: cmp.Or(object.GetNamespace(), metav1.NamespaceDefault),
		Name:      object.GetName(),
		UID:       cmp.Or(object.GetUID(), noUID),
		Labels:    object.GetLabels(),
	}
	config := []byte(object.GetAnnotations()[v1alpha1.AnnotationConfig])
	// The accessors take what they cannot read for nothing at all.
	var whole struct{ Metadata metav1.ObjectMeta }
	encoded, _ := object.MarshalJSON() // it was decoded from JSON
	err := json.Unmarshal(encoded, &whole)
	if cluster.Kind == shootfile.Kind && err == nil {
		config, err = shootfile.Describe(encoded, &cluster)
	}
	spec := v1alpha1.TeardownSpec{Cluster: cluster}
	if err == nil {
		spec.Choices, err = plan.ParseConfig(config)
	}
	if err != nil {
		spec.ConfigError = "the cluster's config cannot be read: " + err.Error()
	}
	return spec
}

// Package manifest reads policies and clusters from files, with no API server to ask.
package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxFile = 8 << 20

// Set is what some files hold. An object of any kind that Kubernetes does not bring is taken for a cluster.
type Set struct {
	// Policies are sorted by name.
	Policies []plan.Policy
	Clusters []v1alpha1.TeardownSpec
}

// Read adds a file in YAML or JSON, with any number of documents.
func (s *Set) Read(ctx context.Context, file io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return err
	} else if len(content) > maxFile {
		return errors.New("it is larger than 8 MiB")
	}
	number := 0
	for document, err := range text.Documents(content, 4<<20) {
		if number++; err == nil {
			err = s.readDocument(ctx, document)
		}
		if err != nil {
			return fmt.Errorf("document %d: %w", number, err)
		}
	}
	return nil
}

func (s *Set) readDocument(ctx context.Context, document []byte) error {
	if string(document) == "null" {
		return nil
	}
	object := &unstructured.Unstructured{}
	if object.UnmarshalJSON(document) != nil || object.GetAPIVersion() == "" {
		return errors.New("it has to be an object with apiVersion and kind")
	}
	if object.IsList() {
		return object.EachListItem(func(item runtime.Object) error { return s.add(ctx, item.(*unstructured.Unstructured)) })
	}
	return s.add(ctx, object)
}

func (s *Set) add(ctx context.Context, object *unstructured.Unstructured) error {
	kind := object.GroupVersionKind()
	switch {
	case scheme.Scheme.IsGroupRegistered(kind.Group) || kind.Kind == "CustomResourceDefinition":
		return nil
	case len(validation.IsDNS1123Subdomain(object.GetName())) > 0:
		return fmt.Errorf("metadata.name: %q is no name for a %s", object.GetName(), kind.Kind)
	case kind == v1alpha1.SchemeGroupVersion.WithKind("TeardownPolicy"):
		if err := s.addPolicy(ctx, object); err != nil {
			return fmt.Errorf("policy %s: %w", object.GetName(), err)
		}
	case kind.Group == v1alpha1.GroupName || kind.Kind == "TeardownPolicy":
		return fmt.Errorf("a policy has apiVersion %s and kind TeardownPolicy", v1alpha1.SchemeGroupVersion)
	default:
		s.Clusters = append(s.Clusters, describe(object))
	}
	return nil
}

func (s *Set) addPolicy(ctx context.Context, object *unstructured.Unstructured) error {
	schema, err := loadSchema()
	if err != nil {
		return err
	}
	var policy v1alpha1.TeardownPolicy
	// A mistyped field explains more than the missing one that it leads to.
	refusal := schema.check(ctx, object)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &policy, true); runtime.IsStrictDecodingError(err) {
		return err
	} else if refusal != nil || err != nil {
		return cmp.Or(refusal, err)
	}
	at, exists := slices.BinarySearchFunc(s.Policies, policy.Name, func(p plan.Policy, name string) int { return strings.Compare(p.Name, name) })
	if exists {
		return errors.New("it is given twice")
	}
	s.Policies = slices.Insert(s.Policies, at, plan.Compile(policy.Name, policy.Spec))
	return nil
}

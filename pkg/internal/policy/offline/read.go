// Package offline reads policies and clusters from files, with no API server to ask.
package offline

import (
	"context"
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // policies are checked by their steps' kinds
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener/shootfile"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const (
	maxFile, maxAliasBytes = 8 << 20, 4 << 20
	maxFault               = 1000
	policyKind             = "TeardownPolicy"
)

// Set is what some files hold.
type Set struct {
	// Policies are sorted by name. The invalid ones are among them.
	Policies []plan.Policy
	// Files says which file each policy is from, by its name.
	Files    map[string]string
	Clusters []Cluster
	// Skipped names the custom resources that are not taken for clusters.
	Skipped []string
	// Watched are the kinds that are known to be clusters.
	Watched plan.WatchedKinds
	// Faults are those that belong to no policy.
	Faults []Fault
}

// Fault is something in a file that cannot be read.
type Fault struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

// Read takes files and directories. The path - is standard input. A fault stops nothing.
func Read(ctx context.Context, paths []string, stdin io.Reader) Set {
	r := reader{Set: Set{Files: map[string]string{}}}
	r.Watched = plan.WatchedKinds{Kinds: []string{shootfile.Kind, clusterAPIKind}, Partial: true}
	for _, path := range paths {
		if path == "-" {
			r.readFile(ctx, path, stdin)
		} else {
			r.readPath(ctx, path)
		}
	}
	r.chooseClusters()
	return r.Set
}

type reader struct {
	Set

	// candidates wait until all is read, because a later policy may name their kind.
	candidates []candidate
}

// source is where something was read. Documents are counted from 1, and 0 is the whole file.
type source struct {
	file     string
	document int
}

// report does nothing with a nil error.
func (r *reader) report(at source, err error) {
	if err == nil {
		return
	}
	if at.document > 0 {
		err = fmt.Errorf("document %d: %w", at.document, err)
	}
	r.Faults = append(r.Faults, Fault{File: at.file, Message: printable.Line(err.Error(), maxFault)})
}

// readFile takes YAML or JSON, with any number of documents.
func (r *reader) readFile(ctx context.Context, name string, file io.Reader) {
	at := source{file: name}
	content, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(content) > maxFile {
		err = errors.New("it is larger than 8 MiB")
	}
	if err != nil {
		r.report(at, err)
		return
	}
	for document, err := range userfile.Documents(content, maxAliasBytes) {
		at.document++
		if err == nil && string(document) != "null" {
			err = r.readDocument(ctx, at, document)
		}
		r.report(at, err)
	}
}

func (r *reader) readDocument(ctx context.Context, at source, document []byte) error {
	object := &unstructured.Unstructured{}
	switch {
	case object.UnmarshalJSON(document) != nil || object.GetAPIVersion() == "":
		return r.readValues(ctx, at, document)
	case !object.IsList():
		return r.add(ctx, at, object)
	}
	return object.EachListItem(func(item runtime.Object) error {
		r.report(at, r.add(ctx, at, item.(*unstructured.Unstructured)))
		return nil
	})
}

func (r *reader) add(ctx context.Context, at source, object *unstructured.Unstructured) error {
	switch kind := object.GroupVersionKind(); {
	case kind == v1alpha1.SchemeGroupVersion.WithKind(policyKind):
		return r.addPolicy(ctx, at, object)
	case kind.Group == v1alpha1.GroupName || kind.Kind == policyKind:
		return fmt.Errorf("a policy has apiVersion %s and kind TeardownPolicy", v1alpha1.SchemeGroupVersion)
	case scheme.Scheme.IsGroupRegistered(kind.Group), kind.Kind == "CustomResourceDefinition":
	case kind.Group == "kustomize.config.k8s.io":
	default:
		r.candidates = append(r.candidates, candidate{source: at, object: object})
	}
	return nil
}

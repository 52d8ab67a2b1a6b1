package offline

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/celcondition"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

const clusterAPIKind = "Cluster.cluster.x-k8s.io"

// candidate is a custom resource, which may be a cluster or a part of one.
type candidate struct {
	source

	object *unstructured.Unstructured
}

func (c candidate) kind() string { return c.object.GroupVersionKind().GroupKind().String() }

// belongsToPlatform is for the groups of Cluster API and Gardener, whose kinds of cluster are known.
func (c candidate) belongsToPlatform() bool {
	return strings.HasSuffix(c.kind(), ".cluster.x-k8s.io") || strings.HasSuffix(c.kind(), ".gardener.cloud")
}

// chooseClusters takes an unknown kind for a cluster only in a file that has no cluster of a known kind.
func (r *reader) chooseClusters() {
	named := slices.Clone(r.Watched.Kinds)
	for _, policy := range r.Policies {
		named = append(named, policy.Spec.Kinds...)
	}
	isKnown := func(c candidate) bool {
		return slices.ContainsFunc(named, func(entry string) bool { return celcondition.NamesKind(entry, c.kind()) })
	}
	filesWithKnown := sets.New[string]()
	for _, c := range r.candidates {
		if isKnown(c) {
			filesWithKnown.Insert(c.file)
		}
	}
	for _, c := range r.candidates {
		if !isKnown(c) && (c.belongsToPlatform() || filesWithKnown.Has(c.file)) {
			r.Skipped = append(r.Skipped, c.kind()+"/"+c.object.GetName())
			continue
		}
		warnings := fillPlaceholders(c.object)
		if err := checkName(c.object.GetName(), c.object.GetKind()); err != nil {
			r.report(c.source, err)
			continue
		}
		r.Clusters = append(r.Clusters, Cluster{Spec: c.describe(), Warnings: warnings})
		r.Watched.Kinds = append(r.Watched.Kinds, c.kind())
	}
}

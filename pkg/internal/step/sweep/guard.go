package sweep

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
)

var systemNamespaces = []string{metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease}

// guard knows which objects no selector reaches.
type guard struct {
	exclude labels.Selector
	// host is nil for the dying cluster.
	host *host
}

type host struct {
	ownNamespaces, platformNamespaces []string
	holder                            v1alpha1.Holder
}

// spares says why an object is kept, if it is.
func (g guard) spares(resource *clusteraccess.Resource, object metav1.Object) string {
	isNamespace, namespace := resource.GroupResource() == namespaces, object.GetNamespace()
	if isNamespace {
		namespace = object.GetName()
	}
	switch {
	case slices.Contains(systemNamespaces, namespace), isNamespace && namespace == metav1.NamespaceDefault:
		return namespace + " is a system namespace"
	case inventory.IsNoCleanup(object):
		return inventory.ReasonNoCleanup
	case g.exclude != nil && g.exclude.Matches(labels.Set(object.GetLabels())):
		return "it is excluded"
	case g.host != nil && g.host.needs(resource, object):
		return "the controller or this teardown needs it"
	}
	return ""
}

// needs covers the receipt and the logs, which have the cluster's UID as a label, and what would wait
// for this very teardown if it were deleted.
func (h *host) needs(resource *clusteraccess.Resource, object metav1.Object) bool {
	name := object.GetName()
	switch resource.GroupResource() {
	case namespaces:
		return slices.Contains(h.ownNamespaces, name) || slices.Contains(h.platformNamespaces, name) ||
			name == h.holder.Namespace
	case crds:
		return strings.HasSuffix(name, "."+v1alpha1.GroupName)
	}
	return resource.Group == v1alpha1.GroupName || slices.Contains(h.ownNamespaces, object.GetNamespace()) ||
		resource.String() == h.holder.Kind && object.GetNamespace() == h.holder.Namespace && name == h.holder.Name
}

// selectors choose all that spares keeps for its labels.
func (g guard) selectors() []string {
	if g.exclude == nil {
		return []string{inventory.NoCleanup}
	}
	return []string{inventory.NoCleanup, g.exclude.String()}
}

package gardener

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const maxDNSName = 253

var dnsEntries = schema.GroupVersionKind{Group: "dns.gardener.cloud", Version: "v1alpha1", Kind: "DNSEntryList"}

// DNSNames reads the control plane, where the Shoot's DNS service keeps a DNSEntry for each name. An entry that no
// provider has taken has no record.
func (r Route) DNSNames(ctx context.Context, teardown *v1alpha1.Teardown) (names []string, _ error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(dnsEntries)
	err := r.APIReader.List(ctx, &list, client.InNamespace(teardown.Spec.Holder.Namespace))
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return nil, nil
	}
	for _, entry := range list.Items {
		// A field of another type reads as empty.
		name, _, _ := unstructured.NestedString(entry.Object, "spec", "dnsName")
		provider, _, _ := unstructured.NestedString(entry.Object, "status", "provider")
		if name != "" && provider != "" {
			names = append(names, printable.Line(strings.ToLower(strings.TrimSuffix(name, ".")), maxDNSName))
		}
	}
	return names, err
}

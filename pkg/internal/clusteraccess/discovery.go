package clusteraccess

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Resource is a kind of object that a cluster serves, in its preferred version.
type Resource struct {
	schema.GroupVersionResource

	Kind       string
	Namespaced bool
	Verbs      []string
}

// Watchable describes a resource that is known without discovery.
func Watchable(resource schema.GroupVersionResource, kind string) *Resource {
	return &Resource{GroupVersionResource: resource, Kind: kind, Verbs: []string{"watch"}}
}

// String gives Kind.group.
func (r *Resource) String() string { return schema.GroupKind{Group: r.Group, Kind: r.Kind}.String() }

// Can reports whether the resource has all of the verbs.
func (r *Resource) Can(verbs ...string) bool { return sets.New(r.Verbs...).HasAll(verbs...) }

// Custom reports whether a CRD or an extension API server brings the resource.
func (r *Resource) Custom() bool { return isCustomGroup(r.Group) }

func isCustomGroup(group string) bool {
	return strings.Contains(group, ".") && !scheme.Scheme.IsGroupRegistered(group) && group != "apiextensions.k8s.io" &&
		group != "apiregistration.k8s.io"
}

// Served is what discovery has found.
type Served struct {
	// Resources are sorted.
	Resources []*Resource
	// Silent holds the group versions that are registered but do not answer.
	Silent []schema.GroupVersion

	mapper     meta.RESTMapperWithContext
	categories restmapper.CategoryExpanderWithContext
}

// Discover asks the cluster what it serves now.
func (c *Cluster) Discover(ctx context.Context) (*Served, error) {
	cached := memory.NewMemCacheClientWithContext(discovery.ToDiscoveryInterfaceWithContext(c.Discovery()))
	lists, err := cached.ServerPreferredResourcesWithContext(ctx)
	silent, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return nil, fmt.Errorf("discovery failed: %w", err)
	}
	groups, err := restmapper.GetAPIGroupResourcesWithContext(ctx, cached)
	if err != nil {
		return nil, fmt.Errorf("discovery failed: %w", err)
	}
	mapper := restmapper.NewDiscoveryRESTMapperWithContext(groups)
	served := &Served{
		Silent:     slices.Collect(maps.Keys(silent)),
		mapper:     restmapper.NewShortcutExpanderWithContext(mapper, cached, nil),
		categories: restmapper.NewDiscoveryCategoryExpanderWithContext(cached),
	}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, fmt.Errorf("discovery failed: %w", err)
		}
		for _, found := range list.APIResources {
			served.Resources = append(served.Resources, &Resource{
				GroupVersionResource: version.WithResource(found.Name),
				Kind:                 found.Kind,
				Namespaced:           found.Namespaced,
				Verbs:                found.Verbs,
			})
		}
	}
	slices.SortFunc(served.Silent, func(a, b schema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) })
	slices.SortFunc(served.Resources, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource))
	})
	return served, nil
}

var apiVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// Resolve reads a name as kubectl does: a category, or a plural, singular, short name or kind, with or
// without version and group. A name with a group of its own stands for that resource even where it is
// not served; any other that is unknown is more likely a mistake.
func (s *Served) Resolve(ctx context.Context, name string) ([]schema.GroupResource, error) {
	if members, isCategory := s.categories.ExpandWithContext(ctx, name); isCategory {
		return members, nil
	}
	versioned, plain := schema.ParseResourceArg(strings.ToLower(name))
	for _, candidate := range []*schema.GroupVersionResource{versioned, new(plain.WithVersion(""))} {
		if candidate == nil {
			continue
		}
		if found, err := s.mapper.ResourceForWithContext(ctx, *candidate); err == nil {
			return []schema.GroupResource{found.GroupResource()}, nil
		} else if !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("resource %q: %w", name, err)
		}
	}
	if versioned != nil && apiVersion.MatchString(versioned.Version) {
		if found, err := s.mapper.ResourceForWithContext(ctx, versioned.GroupResource().WithVersion("")); err == nil {
			return nil, fmt.Errorf("the cluster serves %s, but not in version %s; leave the version out", found.GroupResource(),
				versioned.Version)
		}
	}
	if isCustomGroup(plain.Group) && (versioned == nil || !scheme.Scheme.IsGroupRegistered(versioned.Group)) {
		return nil, nil
	}
	return nil, fmt.Errorf(
		"the cluster has no resource %q; if it is a custom resource that some clusters lack, write it with its group", name)
}

// VersionOf gives a version in which the cluster serves a resource. It is empty if there is none.
func (c *Cluster) VersionOf(ctx context.Context, resource schema.GroupResource) (string, error) {
	get := func(path string, into runtime.Object) error {
		return c.Discovery().RESTClient().Get().AbsPath("/apis", path).Do(ctx).Into(into)
	}
	var group metav1.APIGroup
	err := get(resource.Group, &group)
	for _, version := range group.Versions {
		var list metav1.APIResourceList
		if err = get(version.GroupVersion, &list); client.IgnoreNotFound(err) != nil {
			break
		}
		if slices.ContainsFunc(list.APIResources,
			func(found metav1.APIResource) bool { return found.Name == resource.Resource }) {
			return version.Version, nil
		}
	}
	if client.IgnoreNotFound(err) != nil {
		return "", fmt.Errorf("discovery of %s failed: %w", resource, err)
	}
	return "", nil
}

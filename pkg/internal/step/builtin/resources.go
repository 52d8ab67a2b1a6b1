package builtin

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// Resolve looks up a policy's names of resources, and gives those that stand for nothing in this
// cluster too. A name keeps the meaning that the record has for it.
func (s *Session) Resolve(
	ctx context.Context, served *clusteraccess.Served, names []string,
) (resources []schema.GroupResource, absent []string, _ error) {
	var errs []error
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		found, err := s.resolve(ctx, served, name)
		errs = append(errs, err)
		if err == nil && len(found) == 0 {
			absent = append(absent, name)
		}
		for _, resource := range found {
			if !slices.Contains(resources, resource) {
				resources = append(resources, resource)
			}
		}
	}
	if err := step.Join(errs...); err != nil {
		// A group that does not answer may yet bring the name.
		return resources, absent, step.Failure{
			Reason: reason.UnknownResource, Message: err.Error(), Permanent: len(served.Silent) == 0,
		}
	}
	return resources, absent, nil
}

func (s *Session) resolve(
	ctx context.Context, served *clusteraccess.Served, name string,
) (resources []schema.GroupResource, _ error) {
	found, err := served.Resolve(ctx, name)
	i := slices.IndexFunc(s.Record.Resources, func(resolved v1alpha1.ResolvedName) bool { return resolved.Name == name })
	switch {
	case i < 0 && len(found) == 0:
		return nil, err
	case i < 0:
		i, s.Record.Resources = len(s.Record.Resources), append(s.Record.Resources, v1alpha1.ResolvedName{Name: name})
	case len(found) == 1:
		found = nil // only a category can come to mean more
	}
	resolved := &s.Record.Resources[i]
	for _, resource := range found {
		if !slices.Contains(resolved.Resources, resource.String()) {
			resolved.Resources = append(resolved.Resources, resource.String())
		}
	}
	for _, resource := range resolved.Resources {
		resources = append(resources, schema.ParseGroupResource(resource))
	}
	return resources, nil
}

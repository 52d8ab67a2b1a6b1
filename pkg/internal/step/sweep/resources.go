package sweep

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	reasonDiscoveryIncomplete = "DiscoveryIncomplete"
	admissionGroup            = "admissionregistration.k8s.io"
)

var (
	namespaces = schema.GroupResource{Resource: "namespaces"}
	crds       = schema.GroupResource{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}
	webhooks   = []schema.GroupResource{{Group: admissionGroup, Resource: "mutatingwebhookconfigurations"}, {Group: admissionGroup, Resource: "validatingwebhookconfigurations"}}
	// workload has all custom resources as well.
	workload = slices.Concat(webhooks, []schema.GroupResource{
		{Group: "rbac.authorization.k8s.io", Resource: "clusterrolebindings"}, {Group: "rbac.authorization.k8s.io", Resource: "clusterroles"},
		{Group: "storage.k8s.io", Resource: "storageclasses"}, crds, namespaces,
	})
)

// discover gives the resources that the step names. Problems with some of them do not stop the others.
func (s *sweep) discover(ctx context.Context, served *reach.Served) (named []*reach.Resource, problems []error) {
	names, absent, err := s.Session.Resolve(ctx, served, s.settings.Resources)
	s.served, s.absent, problems = nil, absent, []error{err}
	preset := s.settings.Preset == v1alpha1.PresetWorkload
	for _, resource := range served.Resources {
		asked := slices.Contains(names, resource.GroupResource())
		switch {
		case slices.Contains(s.settings.IgnoreGroups, resource.Group):
		case resource.Can("list", "delete"):
			s.served = append(s.served, resource)
			if asked || preset && (resource.Custom() || slices.Contains(workload, resource.GroupResource())) {
				named = append(named, resource)
			}
		case asked:
			problems = append(problems, builtin.Block(builtin.ReasonInvalidStep, "%s cannot be listed and deleted", resource.GroupResource()))
		}
	}
	if silent := s.silent(served); len(silent) > 0 {
		var versions []string
		for _, version := range silent {
			versions = append(versions, version.String())
		}
		problems = slices.Insert(problems, 0, builtin.Fail(reasonDiscoveryIncomplete,
			"discovery is incomplete, because %s does not answer; mend or delete its APIService, or name its group in ignoreGroups", text.List(versions)))
	}
	return named, problems
}

func (s *sweep) silent(served *reach.Served) []schema.GroupVersion {
	return slices.DeleteFunc(slices.Clone(served.Silent), func(version schema.GroupVersion) bool { return slices.Contains(s.settings.IgnoreGroups, version.Group) })
}

package sweep

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const admissionGroup = "admissionregistration.k8s.io"

var (
	namespaces = corev1.Resource("namespaces")
	pods       = corev1.Resource("pods")
	crds       = schema.GroupResource{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}
	webhooks   = []schema.GroupResource{
		{Group: admissionGroup, Resource: "mutatingwebhookconfigurations"},
		{Group: admissionGroup, Resource: "validatingwebhookconfigurations"},
	}
	// workload has all custom resources as well.
	workload = slices.Concat(webhooks, []schema.GroupResource{
		rbacv1.Resource("clusterrolebindings"),
		rbacv1.Resource("clusterroles"),
		storagev1.Resource("storageclasses"),
		crds,
		namespaces,
	})
)

// discover finds the resources that the step names. One that it may have missed could be a custom
// resource, which has to go before its operator.
func (v *selection) discover(ctx context.Context, served *clusteraccess.Served) {
	names, absent, err := v.Resolve(ctx, served, v.settings.Resources)
	v.served, v.absent, v.blind = nil, absent, err != nil
	preset := v.settings.Preset == v1alpha1.PresetWorkload
	var silent []schema.GroupVersion
	for _, version := range served.Silent {
		if !slices.Contains(v.settings.IgnoreGroups, version.Group) {
			silent, v.incomplete = append(silent, version), true
			v.blind = v.blind || preset || len(absent) > 0 ||
				slices.ContainsFunc(names, func(name schema.GroupResource) bool { return name.Group == version.Group })
		}
	}
	if v.incomplete {
		const advice = "mend or delete its APIService, or name its group in ignoreGroups"
		v.problems = append(v.problems, step.Fail(reason.DiscoveryIncomplete,
			"discovery is incomplete, because %s does not answer; %s", phrase.List(silent), advice))
	}
	v.problems = append(v.problems, err)
	for _, resource := range served.Resources {
		v.consider(resource, slices.Contains(names, resource.GroupResource()), preset)
	}
}

func (v *selection) consider(resource *clusteraccess.Resource, asked, preset bool) {
	switch {
	case slices.Contains(v.settings.IgnoreGroups, resource.Group):
	case v.Namespace != "" && !resource.Namespaced:
		if asked {
			v.problems = append(v.problems,
				step.Block(reason.InvalidStep, "%s are in no namespace, and the step names one", resource.GroupResource()))
		}
	case resource.Can("list", "delete"):
		v.served = append(v.served, resource)
		if asked || preset && (resource.Custom() || slices.Contains(workload, resource.GroupResource())) {
			v.named = append(v.named, resource)
		}
	case asked:
		v.problems = append(v.problems,
			step.Block(reason.InvalidStep, "%s cannot be listed and deleted", resource.GroupResource()))
	}
}

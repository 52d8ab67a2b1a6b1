package gardener

import (
	"cmp"
	"strings"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

const (
	shootKind   = "Shoot.core.gardener.cloud"
	maxUserName = 317
	// HolderKind is what holds a Shoot.
	HolderKind = "Extension.extensions.gardener.cloud"
)

// shootState is what the deletion of an Extension means for its Shoot.
type shootState int

const (
	// leaving means that the Shoot lives on or has opted out.
	leaving shootState = iota
	dying
	// undecided means that the Shoot is to be deleted, but gardenlet is doing something else.
	undecided
)

// stateOf is needed because gardenlet also deletes the Extension of a Shoot that has only switched it
// off. declared is whether the Shoot was ever seen to name the extension.
func stateOf(shoot *gardencorev1beta1.Shoot, declared bool) shootState {
	switch operation := shoot.Status.LastOperation; {
	case shoot.DeletionTimestamp == nil, hasOptedOut(shoot, v1alpha1.ExtensionType, declared):
		return leaving
	case operation != nil && operation.Type == gardencorev1beta1.LastOperationTypeDelete:
		return dying
	}
	return undecided
}

func hasOptedOut(shoot *gardencorev1beta1.Shoot, extensionType string, declared bool) bool {
	return ptr.Deref(entryOf(shoot, extensionType).Disabled, false) || declared && !declares(shoot, extensionType)
}

// declares looks at the label too, which Gardener's admission also sets for auto-enabled extensions.
// A Shoot that was last edited before auto-enabling has neither, so their absence alone proves nothing.
func declares(shoot *gardencorev1beta1.Shoot, extensionType string) bool {
	return entryOf(shoot, extensionType).Type != "" ||
		shoot.Labels[v1beta1constants.LabelExtensionExtensionTypePrefix+extensionType] == "true"
}

func entryOf(shoot *gardencorev1beta1.Shoot, extensionType string) gardencorev1beta1.Extension {
	for _, entry := range shoot.Spec.Extensions {
		if entry.Type == extensionType {
			return entry
		}
	}
	return gardencorev1beta1.Extension{}
}

func describe(extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot) v1alpha1.TeardownSpec {
	technicalID := cmp.Or(shoot.Status.TechnicalID, extension.Namespace)
	cluster := v1alpha1.Cluster{
		Kind:              shootKind,
		Namespace:         shoot.Namespace,
		Name:              shoot.Name,
		UID:               shoot.UID,
		Labels:            shoot.Labels,
		CreationTimestamp: trigger.CreationOf(shoot),
		DeletionTimestamp: shoot.DeletionTimestamp,
		Shoot: &v1alpha1.Shoot{
			Project:     projectOf(technicalID, shoot.Name),
			TechnicalID: technicalID,
			Provider:    shoot.Spec.Provider.Type,
			Region:      shoot.Spec.Region,
			Purpose:     string(ptr.Deref(shoot.Spec.Purpose, "")),
			Resources:   resourcesOf(shoot),
			Workerless:  v1beta1helper.IsWorkerless(shoot),
			Hibernated:  shoot.Status.IsHibernated || v1beta1helper.HibernationIsEnabled(shoot),
		},
	}
	if shoot.DeletionTimestamp != nil {
		cluster.Shoot.DeletionConfirmedBy = printable.Line(
			shoot.Annotations[v1beta1constants.DeletionConfirmedBy],
			maxUserName,
		)
	}
	holder := holderOf(client.ObjectKeyFromObject(extension))
	holder.Declared = declares(shoot, v1alpha1.ExtensionType)
	// The delete flow never redeploys the Extension, so the Shoot's copy is the newer one.
	config := extension.Spec.ProviderConfig
	if entry := entryOf(shoot, v1alpha1.ExtensionType); entry.Type != "" {
		config = entry.ProviderConfig
	}
	raw := ptr.Deref(config, runtime.RawExtension{}).Raw
	spec := trigger.Describe(cluster, holder, raw, "the providerConfig of extension "+v1alpha1.ExtensionType)
	available := v1beta1helper.GetCondition(shoot.Status.Conditions, gardencorev1beta1.ShootAPIServerAvailable)
	if available != nil && available.Status == gardencorev1beta1.ConditionTrue {
		spec.APIServer = v1alpha1.APIServerStarted
	}
	return spec
}

// resourcesOf names the copies that gardenlet makes in the control-plane namespace.
func resourcesOf(shoot *gardencorev1beta1.Shoot) (resources []v1alpha1.ShootResource) {
	for _, resource := range shoot.Spec.Resources {
		kind, prefix := resource.ResourceRef.Kind, v1beta1constants.ReferencedResourcesPrefix
		if kind == "WorkloadIdentity" {
			kind, prefix = plan.KindSecret, v1beta1constants.ReferencedWorkloadIdentityPrefix
		}
		if kind == plan.KindSecret || kind == plan.KindConfigMap {
			resources = append(resources,
				v1alpha1.ShootResource{Name: resource.Name, Kind: kind, Copy: prefix + resource.ResourceRef.Name})
		}
	}
	return resources
}

// projectOf reads shoot--PROJECT--NAME, and the older shoot-PROJECT-NAME. A project's namespace can
// have any name, so it does not tell.
func projectOf(technicalID, shootName string) string {
	rest := strings.TrimPrefix(technicalID, v1beta1constants.TechnicalIDPrefix)
	return strings.Trim(strings.TrimSuffix(rest, shootName), "-")
}

func holderOf(key client.ObjectKey) v1alpha1.Holder {
	return v1alpha1.Holder{Kind: HolderKind, Namespace: key.Namespace, Name: key.Name}
}

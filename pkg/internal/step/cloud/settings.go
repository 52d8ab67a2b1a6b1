package cloud

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// settingsFor gives a step's settings for one cluster, with that cluster's defaults and no variables.
func settingsFor(written v1alpha1.CloudStep, variables plan.Variables) (v1alpha1.CloudStep, error) {
	at := field.NewPath("cloud")
	settings, errs := expand(written, variables, at)
	provider, region := variables.Cluster.Infrastructure()
	settings.Provider, settings.Region = cmp.Or(settings.Provider, provider), cmp.Or(settings.Region, region)
	settings.MaxDeletions = cmp.Or(settings.MaxDeletions, api.DefaultMaxDeletions)
	const noDefault = "this kind of cluster has no default"
	if settings.Provider == "" {
		errs = append(errs, field.Required(at.Child("provider"), noDefault))
	}
	if written.ClusterID == "" {
		if settings.ClusterID = variables.Cluster.TechnicalID(); settings.ClusterID == "" {
			errs = append(errs, field.Required(at.Child("clusterID"), noDefault))
		}
	}
	return settings, errs.ToAggregate()
}

func expand(
	written v1alpha1.CloudStep, variables plan.Variables, at *field.Path,
) (_ v1alpha1.CloudStep, errs field.ErrorList) {
	expandField := func(value *string, at *field.Path, validate func(string) error) {
		expanded, err := variables.Expand(*value, plan.Verbatim)
		if err == nil && validate != nil {
			err = validate(expanded)
		}
		plan.AddInvalid(&errs, at, *value, err)
		*value = expanded
	}
	settings := written.DeepCopy()
	expandField(&settings.Region, at.Child("region"), nil)
	if written.ClusterID != "" {
		expandField(&settings.ClusterID, at.Child("clusterID"), api.ValidateID)
	}
	if dns, at := settings.DNS, at.Child("dns"); dns != nil {
		expandField(&dns.OwnerID, at.Child("ownerID"), api.ValidateID)
		expandField(&dns.TXTPrefix, at.Child("txtPrefix"), nil)
		expandField(&dns.TXTSuffix, at.Child("txtSuffix"), nil)
		for i := range dns.Zones {
			expandField(&dns.Zones[i], at.Child("zones").Index(i), validateZone)
		}
	}
	return *settings, errs
}

func validateZone(zone string) error {
	if zone == "" || strings.ContainsAny(zone, `,"* `) {
		return errors.New("it must be one domain name, or the ID of one zone")
	}
	return nil
}

// validateSettings finds what is wrong whatever the cluster is.
func validateSettings(settings v1alpha1.CloudStep, at *field.Path) (errs field.ErrorList) {
	validateID := func(id string, at *field.Path) {
		if untrusted := plan.Untrusted(id); untrusted != "" {
			errs = append(errs, field.Invalid(at, id, untrusted+" may not choose whose resources are deleted"))
		} else if id != "" && credentialsOf(settings).Shared && !plan.IdentifiesOneCluster(id) {
			errs = append(errs, field.Invalid(at, id, "with shared credentials it has to identify one cluster: use "+
				"${cluster.uid}, ${cluster.technicalID}, or ${cluster.namespace} and ${cluster.name} with . or _ between them"))
		}
	}
	validateID(settings.ClusterID, at.Child("clusterID"))
	if plan.HasOutput(settings.Region) {
		errs = append(errs, field.Invalid(at.Child("region"), settings.Region, "an output may not choose the region"))
	}
	listsDNS := slices.Contains(settings.Kinds, string(api.DNSRecord))
	if settings.DNS != nil {
		validateID(settings.DNS.OwnerID, at.Child("dns", "ownerID"))
		// Another affix makes one of the tenant's TXT records mark another cluster's record.
		for name, affix := range map[string]string{"txtPrefix": settings.DNS.TXTPrefix, "txtSuffix": settings.DNS.TXTSuffix} {
			if plan.HasVariable(affix) {
				validateID(affix, at.Child("dns", name))
			}
		}
		for i, zone := range settings.DNS.Zones {
			if plan.Untrusted(zone) != "" {
				validateID(zone, at.Child("dns", "zones").Index(i))
			}
		}
		if len(settings.Kinds) > 0 && !listsDNS {
			errs = append(errs, field.Invalid(at.Child("kinds"), settings.Kinds, "dns is set, so add DNSRecord"))
		}
	} else if listsDNS {
		errs = append(errs, field.Required(at.Child("dns"), "kinds has DNSRecord"))
	}
	err := api.ValidateEndpoint(settings.Endpoint)
	if plan.HasVariable(settings.Endpoint) {
		err = errors.New("it may have no variable, because the credentials are sent there")
	}
	plan.AddInvalid(&errs, at.Child("endpoint"), field.OmitValueType{}, err)
	return errs
}

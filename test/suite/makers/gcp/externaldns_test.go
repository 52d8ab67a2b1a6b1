package gcp

import (
	"cmp"
	"testing"

	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/pkg/apis/externaldns"
	"sigs.k8s.io/external-dns/plan"
	"sigs.k8s.io/external-dns/provider/google"
	"sigs.k8s.io/external-dns/registry/txt"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

// startExternalDNS gives a function that makes the zone have some records of the owner's, and no others.
func startExternalDNS(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) (sync func([]*endpoint.Endpoint)) {
	config := externaldns.NewConfig()
	must(t, config.ParseFlags(append([]string{
		"--source=crd", "--provider=google", "--google-project", site.ID, "--google-batch-change-interval=0s",
		"--txt-owner-id", cluster.ID,
	}, cluster.ExternalDNSFlags...)))
	provider, err := google.New(t.Context(), config, endpoint.NewDomainFilter([]string{gcpmakers.Domain}))
	must(t, err)
	registry, err := txt.New(config, provider)
	must(t, err)
	return func(records []*endpoint.Endpoint) {
		current, err := registry.Records(t.Context())
		must(t, err)
		desired, err := registry.AdjustEndpoints(records)
		must(t, err)
		changes := (&plan.Plan{
			Current: current, Desired: desired, OwnerID: config.TXTOwnerID,
			Policies: []plan.Policy{&plan.SyncPolicy{}}, ManagedRecords: config.ManagedDNSRecordTypes,
		}).Calculate().Changes
		must(t, registry.ApplyChanges(t.Context(), changes))
	}
}

// createRecords takes IP addresses by cluster and Service.
func createRecords(
	t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster, addresses map[string]map[string]string,
) (deleteAll func()) {
	if len(cluster.Records) == 0 {
		return func() {}
	}
	var records []*endpoint.Endpoint
	for _, record := range cluster.Records {
		target := cmp.Or(record.Target, addresses[cmp.Or(record.ServiceOf, cluster.ID)][record.Service])
		wanted := endpoint.NewEndpoint(record.Name, record.Type, target)
		records = append(records, wanted.WithLabel(endpoint.ResourceLabelKey, record.Source()))
	}
	sync := startExternalDNS(t, site, cluster)
	sync(records)
	return func() { sync(nil) }
}

package makers

import (
	"cmp"
	"encoding/base64"
	"testing"

	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/pkg/apis/externaldns"
	"sigs.k8s.io/external-dns/plan"
	"sigs.k8s.io/external-dns/provider/aws"
	"sigs.k8s.io/external-dns/registry"
	"sigs.k8s.io/external-dns/registry/txt"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/makers"
)

type externalDNS struct {
	config   *externaldns.Config
	registry registry.Registry
}

func startExternalDNS(t *testing.T, site *makers.Site, cluster makers.Cluster) externalDNS {
	defer useAccount(t, site)()
	config := externaldns.NewConfig()
	must(t, config.ParseFlags(append([]string{
		"--source=crd", "--provider=aws", "--aws-batch-change-interval=0s", "--txt-owner-id", cluster.ID,
	}, cluster.ExternalDNSFlags...)))
	provider, err := aws.New(t.Context(), config, endpoint.NewDomainFilter([]string{makers.Domain}))
	must(t, err)
	marks, err := txt.New(config, provider)
	must(t, err)
	return externalDNS{config: config, registry: marks}
}

// sync makes the zone have these records of the owner's, and no others.
func (e externalDNS) sync(t *testing.T, records []*endpoint.Endpoint) {
	current, err := e.registry.Records(t.Context())
	must(t, err)
	desired, err := e.registry.AdjustEndpoints(records)
	must(t, err)
	changes := (&plan.Plan{
		Current: current, Desired: desired, OwnerID: e.config.TXTOwnerID,
		Policies: []plan.Policy{&plan.SyncPolicy{}}, ManagedRecords: e.config.ManagedDNSRecordTypes,
	}).Calculate().Changes
	must(t, e.registry.ApplyChanges(t.Context(), changes))
}

// createRecords takes host names by cluster and Service.
func createRecords(
	t *testing.T, site *makers.Site, cluster makers.Cluster, hostNames map[string]map[string]string,
) (deleteAll func()) {
	controller := startExternalDNS(t, site, cluster)
	var records []*endpoint.Endpoint
	for _, record := range cluster.Records {
		target := cmp.Or(record.Target, hostNames[cmp.Or(record.ServiceOf, cluster.ID)][record.Service])
		wanted := endpoint.NewEndpoint(record.Name, cmp.Or(record.Type, endpoint.RecordTypeCNAME), target)
		wanted.WithLabel(endpoint.ResourceLabelKey, record.Source())
		if record.SetID != "" {
			wanted.WithSetIdentifier(record.SetID).WithProviderSpecific("aws/weight", "50")
		}
		if controller.config.TXTEncryptEnabled {
			// With a random nonce the marks would differ between the two accounts.
			wanted.WithLabel("txt-encryption-nonce", base64.StdEncoding.EncodeToString([]byte("twelve bytes")))
		}
		records = append(records, wanted)
	}
	controller.sync(t, records)
	return func() { controller.sync(t, nil) }
}

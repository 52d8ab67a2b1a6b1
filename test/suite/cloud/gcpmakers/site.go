// Package gcpmakers compares teardown-cloud with the controllers that make a cluster's resources on GCP: the cloud
// controller, ingress-gce, the CSI drivers for persistent disks and Filestore, and external-dns. Their own deletion
// says what the project should look like afterwards.
//
// This package links none of them. Its test replays their recorded calls, and the module test/suite/makers/gcp runs them.
package gcpmakers

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

// The names of what each site has.
const (
	Domain       = "example.com"
	DNSZone      = "example"
	Namespace    = "shop"
	UsersAddress = "shop-frontend"
	// UsersIP is the value of UsersAddress.
	UsersIP = "203.0.113.7"
)

// Site is a project that is ready for a case's makers.
type Site struct {
	*gcpcloud.Project

	t        *testing.T
	endpoint string
	// machines are in the order of the case's clusters.
	machines []string

	mu      sync.Mutex
	refused string
	writes  []gcpcloud.Call
}

// NewSite makes a project with a DNS zone and a user's address, and with a network and a node for each cluster.
func NewSite(t *testing.T, cloud *gcpcloud.Cloud, c Case) *Site {
	s := &Site{Project: cloud.NewProject(func(err error) { t.Error(err) }), t: t, endpoint: cloud.Endpoint}
	const inRegion = "regions/" + gcpcloud.Region
	s.Put("managedZones/"+DNSZone, fmt.Sprintf(`{"dnsName": "%s."}`, Domain))
	s.PutRecords(DNSZone, fmt.Sprintf(`{"name": "manual.%s.", "type": "A", "rrdatas": ["192.0.2.99"]}`, Domain))
	s.Put(inRegion+"/addresses/"+UsersAddress, fmt.Sprintf(`{"address": %q}`, UsersIP))
	for i, cluster := range c.Clusters() {
		network := s.Put("global/networks/"+cluster.NetworkName(), `{"autoCreateSubnetworks": false}`)
		s.Put(inRegion+"/subnetworks/"+cluster.SubnetName(), fmt.Sprintf(
			`{"network": %q, "ipCidrRange": "10.%d.0.0/16", "stackType": "IPV4_IPV6", "ipv6AccessType": "EXTERNAL"}`,
			network, 250+i))
		s.machines = append(s.machines, s.PlantMachine(cluster.NodeName(), cluster.ID))
	}
	s.Intercept(s.intercept)
	return s
}

// RefuseCreation makes the creation of a collection's resources fail until allow is called.
func (s *Site) RefuseCreation(collection string) (allow func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused = collection
	return func() { s.RefuseCreation("") }
}

// intercept also keeps the successful writing calls.
func (s *Site) intercept(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if call.Method == http.MethodPost && call.Collection == s.refused {
		return call.Deny()
	}
	answer := pass()
	onlyReads := slices.Contains([]string{"wait", "listInstances", "listNetworkEndpoints"}, path.Base(call.Path))
	if call.Method != http.MethodGet && !onlyReads && answer.Status == http.StatusOK {
		s.writes = append(s.writes, call)
	}
	return answer
}

package gcpmakers

// Case is two clusters in one project, of which one is deleted.
type Case struct {
	Name  string
	Dying Cluster
	// Neighbour asks for the same as Dying, unless it has an ID. Its ID then begins with the dying cluster's.
	Neighbour Cluster

	Flags                                    []string
	KnowsKubeSystemUID, UsesWorkloadIdentity bool
	// AlreadyGone is removed before the tool runs, as by a deletion that was interrupted.
	AlreadyGone []string

	// These pin what the report names, as "collection/name". With none, the tool does exactly what the makers do.
	Left, Kept, Unattributed []string
}

// Clusters gives the dying cluster, and then its neighbour.
func (c Case) Clusters() []Cluster {
	if c.Neighbour.ID == "" {
		c.Neighbour = c.Dying
		c.Neighbour.ID += "-2"
	}
	return []Cluster{c.Dying, c.Neighbour}
}

const (
	prod = "shoot--shop--prod"
	// A route's name has only the first 26 characters of this ID, which the neighbour's shares.
	longID = "shoot--warehouse--production-eu"
)

var (
	allData = []string{"--disks=all", "--snapshots=all"}
	withDNS = []string{"--dns-owner", prod, "--dns-zone", Domain}

	web     = Service{Name: "web"}
	volumes = []Volume{{Name: "data", Snapshot: AsSnapshot}, {Name: "replicated", Regional: true, Snapshot: AsSnapshot}}
)

func serving(services ...Service) Cluster { return Cluster{ID: prod, Services: services} }

// Cases are run with the real makers and with their recordings.
var Cases = []Case{
	{Name: "ZonalAndRegionalDisksGoWithTheirSnapshots", Dying: Cluster{ID: prod, Volumes: volumes}, Flags: allData},
	{
		Name:  "DisksWithoutTheSidecarsMetadataGo",
		Dying: Cluster{ID: prod, Volumes: volumes, SidecarsLackMetadata: true}, Flags: allData,
	},
	{
		Name:  "DisksWithoutTheLabelAreUnattributed",
		Dying: Cluster{ID: prod, Volumes: volumes, DriversLackLabel: true}, Flags: allData,
		Unattributed: []string{"disks/{data}", "disks/{replicated}", "snapshots/{data}", "snapshots/{replicated}"},
	},
	{
		Name:  "DisksWithNeitherLabelNorMetadataAreUnattributed",
		Dying: Cluster{ID: prod, Volumes: volumes, DriversLackLabel: true, SidecarsLackMetadata: true}, Flags: allData,
		Unattributed: []string{"disks/{data}", "disks/{replicated}", "snapshots/{data}", "snapshots/{replicated}"},
	},
	{
		Name: "DisksAreNamedWithoutTheOperatorsWord", Dying: Cluster{ID: prod, Volumes: volumes},
		Left: []string{"disks/{data}", "disks/{replicated}", "snapshots/{data}", "snapshots/{replicated}"},
	},
	{
		Name: "SnapshotOfADeletedDiskIsUnattributed", Dying: Cluster{ID: prod, Volumes: volumes}, Flags: allData,
		AlreadyGone: []string{"disks/{data}"}, Unattributed: []string{"snapshots/{data}"},
	},
	{
		Name:  "SnapshotThatIsAnImageIsNamed",
		Dying: Cluster{ID: prod, Volumes: []Volume{{Name: "data", Snapshot: AsImage}}}, Flags: allData,
		Left: []string{"images/{data}"},
	},
	{
		Name: "RestoredAndClonedDisksGo", Flags: allData,
		Dying: Cluster{ID: prod, Volumes: []Volume{
			{Name: "data", Snapshot: AsSnapshot}, {Name: "restored", RestoredFrom: "data"}, {Name: "clone", ClonedFrom: "data"},
		}},
	},

	{
		Name:  "FilestoreInstanceGoesAndItsBackupIsNamed",
		Dying: Cluster{ID: prod, Shares: []Share{{Name: "files", HasBackup: true}}},
		Flags: append([]string{"--kinds=Share,Backup"}, allData...), Left: []string{"backups/{files}"},
	},
	{
		Name: "FilestoreInstanceGoesLikeADisk", Dying: Cluster{ID: prod, Shares: []Share{{Name: "files"}}},
		Flags: []string{"--disks=all"},
	},
	{
		Name: "FilestoreInstanceIsNamedWithoutTheOperatorsWord", Dying: Cluster{ID: prod, Shares: []Share{{Name: "files"}}},
		Left: []string{"instances/{files}"},
	},
	{
		Name:  "FilestoreInstanceWithoutTheLabelIsUnattributed",
		Dying: Cluster{ID: prod, Shares: []Share{{Name: "files"}}, DriversLackLabel: true},
		Flags: allData, Unattributed: []string{"instances/{files}"},
	},

	{
		Name:                 "ExternalBalancersGoWithTheirSharedCheck",
		Dying:                serving(web, Service{Name: "api"}),
		UsesWorkloadIdentity: true,
	},
	{Name: "ExternalBalancerWithLocalTrafficGoesWithItsCheck", Dying: serving(Service{Name: "web", Local: true})},
	{
		Name: "UsersAddressStays", Dying: serving(Service{Name: "web", HasUsersAddress: true}),
		Neighbour: Cluster{ID: prod + "-2", Services: []Service{web}}, Flags: []string{"--addresses=all"},
	},
	{
		Name:  "UnfinishedBalancerGoesWithItsAddress",
		Dying: serving(Service{Name: "web", IsUnfinished: true}), Flags: []string{"--addresses=all"},
	},
	{
		Name: "BalancerWithoutItsForwardingRuleGoes", Dying: serving(web),
		AlreadyGone: []string{"forwardingRules/{web}"},
	},
	{
		Name: "BalancerWithoutItsFirewallIsUnattributed", Dying: serving(Service{Name: "web", Local: true}),
		AlreadyGone:  []string{"firewalls/k8s-fw-{web}", "firewalls/k8s-{web}-http-hc"},
		Unattributed: []string{"forwardingRules/{web}", "targetPools/{web}", "httpHealthChecks/{web}"},
	},
	{Name: "InternalBalancerGoesWithItsInstanceGroup", Dying: serving(Service{Name: "web", Exposure: Internal})},
	{
		Name:  "InternalBalancerWithLocalTrafficGoes",
		Dying: serving(Service{Name: "web", Exposure: Internal, Local: true}),
	},
	{
		Name: "InternalBalancerGoesWithASharedBackendService",
		Dying: serving(Service{Name: "web", Exposure: Internal, Annotations: map[string]string{
			"alpha.cloud.google.com/load-balancer-backend-share": "true",
		}}),
	},

	{Name: "RouteGoes", Dying: Cluster{ID: prod, HasRoute: true}},
	{Name: "RouteInAUsersNetworkGoes", Dying: Cluster{ID: prod, Network: "company", HasRoute: true}},
	{Name: "RouteWithACutIDGoesInTheClustersOwnNetwork", Dying: Cluster{ID: longID, HasRoute: true}},
	{
		Name: "RouteWithACutIDInAUsersNetworkIsNamed", Dying: Cluster{ID: longID, Network: "company", HasRoute: true},
		Left: []string{"routes/shoot--warehouse--producti-{node}"},
	},

	{
		Name: "RecordsGoWithTheirBalancer", Flags: withDNS,
		Dying: Cluster{ID: prod, Services: []Service{web}, Records: []Record{
			{Name: "web." + Domain, Type: "A", Service: "web"}, {Name: "*.apps." + Domain, Type: "A", Service: "web"},
		}},
		Neighbour: Cluster{ID: prod + "-2", Services: []Service{web}, Records: []Record{
			{Name: "other." + Domain, Type: "A", Service: "web"},
		}},
	},
	{
		Name: "RecordsWithATXTPrefixGo", Flags: append([]string{"--dns-txt-prefix=owner-%{record_type}."}, withDNS...),
		Dying: Cluster{
			ID: prod, Services: []Service{web}, ExternalDNSFlags: []string{"--txt-prefix=owner-%{record_type}."},
			Records: []Record{{Name: "web." + Domain, Type: "A", Service: "web"}},
		},
		Neighbour: Cluster{ID: prod + "-2", Records: []Record{{Name: "other." + Domain, Type: "A", Target: "192.0.2.1"}}},
	},
	{
		Name: "RecordsThatPointElsewhereAreNamed", Flags: withDNS,
		Dying: Cluster{ID: prod, Records: []Record{
			{Name: "moved." + Domain, Type: "A", Service: "web", ServiceOf: prod + "-2"},
			{Name: "docs." + Domain, Type: "CNAME", Target: "pages.example.org"},
		}},
		Neighbour: Cluster{ID: prod + "-2", Services: []Service{web}},
		Left:      []string{"records/moved.example.com./A", "records/docs.example.com./CNAME"},
	},

	{
		Name: "L4InternalBalancersGoWithTheirEndpointGroups", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: L4Internal}, Service{Name: "api", Exposure: L4Internal, Local: true}),
	},
	{
		Name: "L4ExternalBalancersGoWithTheirEndpointGroups", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: L4External}, Service{Name: "api", Exposure: L4External, Local: true}),
	},
	{
		Name: "L4DualStackBalancerGoesWithItsInstanceGroup", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: L4ExternalOnInstanceGroups, DualStack: true}),
	},
	{
		Name:  "L4BalancerIsNamedWithoutKubeSystemsUID",
		Dying: serving(Service{Name: "web", Exposure: L4External}),
		Left: []string{
			"forwardingRules/{web}", "backendServices/k8s2-x2m0svyg-shop-web-mr5jztgu",
			"networkEndpointGroups/k8s2-x2m0svyg-shop-web-mr5jztgu", "firewalls/k8s2-x2m0svyg-shop-web-mr5jztgu",
			"healthChecks/k8s2-x2m0svyg-l4-shared-hc", "firewalls/k8s2-x2m0svyg-l4-shared-hc-fw",
		},
	},
	{
		Name: "StandaloneEndpointGroupsGo", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: StandaloneNEG}, Service{
			Name: "api", Exposure: StandaloneNEG,
			Annotations: map[string]string{"cloud.google.com/neg": `{"exposed_ports": {"443": {"name": "chosen-by-a-user"}}}`},
		}),
		Neighbour: Cluster{ID: prod + "-2", Services: []Service{{Name: "web", Exposure: StandaloneNEG}}},
	},
	{
		Name:         "EndpointGroupIsUnattributedWithoutKubeSystemsUID",
		Dying:        serving(Service{Name: "web", Exposure: StandaloneNEG}),
		Unattributed: []string{"networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9"},
	},
	{
		Name: "IngressIsNamedWithoutKubeSystemsUID", Dying: serving(Service{Name: "web", Exposure: Ingress}),
		Left: []string{
			"backendServices/k8s1-a5b002f5-shop-web-443-b8da96c9", "healthChecks/k8s1-a5b002f5-shop-web-443-b8da96c9",
			"networkEndpointGroups/k8s1-a5b002f5-shop-web-443-b8da96c9", "firewalls/k8s-fw-l7--{ingress-uid}",
		},
		Unattributed: []string{
			"forwardingRules/k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo",
			"forwardingRules/k8s2-fs-x2m0svyg-shop-storefront-9x7pl7eo",
			"targetHttpProxies/k8s2-tp-x2m0svyg-shop-storefront-9x7pl7eo",
			"targetHttpsProxies/k8s2-ts-x2m0svyg-shop-storefront-9x7pl7eo",
			"urlMaps/k8s2-um-x2m0svyg-shop-storefront-9x7pl7eo", "addresses/k8s2-fr-x2m0svyg-shop-storefront-9x7pl7eo",
			"sslCertificates/k8s2-cr-x2m0svyg-kd4erx1yj82iwwvi-47209c9b7af839de",
		},
	},
	{
		Name: "IngressWithTheFirstNamingSchemeGoes", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: IngressWithV1Names}), Flags: []string{"--addresses=all"},
	},
	{
		Name: "IngressGoesWithItsFrontEndAndBackendService", KnowsKubeSystemUID: true,
		Dying: serving(Service{Name: "web", Exposure: Ingress}), Flags: []string{"--addresses=all"},
	},
}

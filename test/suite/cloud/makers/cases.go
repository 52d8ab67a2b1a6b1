package makers

import "strings"

const (
	prod      = "shoot--a--prod"
	neighbour = "shoot--a--prod2"

	nodesGroup = "SecurityGroup workers-of-" + prod

	// With this setting the cloud controller adds no rule for a classic load balancer to the nodes' group.
	noIngress    = "DisableSecurityGroupIngress=true"
	managedGroup = "NLBSecurityGroupMode=Managed"
)

// Case is a dead cluster, and what teardown-cloud has to say about it.
type Case struct {
	// Name is also that of the recording.
	Name string
	// Clusters starts with the dead one. The others keep running.
	Clusters []Cluster
	// Flags are for `teardown-cloud delete`. With MistakenFlags an earlier run has those, and must do no harm.
	Flags, MistakenFlags []string
	// RunsWhileAlive adds a run before the node is terminated, which has to be refused.
	RunsWhileAlive bool

	Exit int
	// Life is compared if it is set.
	Life string
	// Left and Unattributed are the report's whole lists, and Platform is a part of its list. They have keys of a State.
	Left, Unattributed, Platform []string
	// NotChecked has kinds.
	NotChecked []string
}

var (
	classic = Service{Name: "web"}
	nlb     = Service{Name: "db", NLB: true}

	allDisks = []string{"--disks=all", "--snapshots=all"}
	// A label can have 63 characters, so this name's marks cannot have their type in front.
	longName = strings.Repeat("x", 63) + ".example.com"
)

func withDNS(flags ...string) []string {
	return append([]string{"--dns-owner", prod, "--dns-zone", Domain}, flags...)
}

func toWeb(name string) Record { return Record{Name: name, Service: classic.Name} }

// publishing is a cluster whose load balancer leaves nothing, so that a case is about its records alone.
func publishing(id string, externalDNSFlags string, records ...Record) Cluster {
	return Cluster{
		ID: id, CloudConfig: noIngress, Services: []Service{classic},
		ExternalDNSFlags: strings.Fields(externalDNSFlags), Records: records,
	}
}

// Cases are run with the real makers, and with their recordings.
var Cases = []Case{
	{
		Name:     "ClassicBalancerGoesWithItsGroup",
		Clusters: []Cluster{{ID: prod, CloudConfig: noIngress, Services: []Service{classic}}},
	},
	{
		Name:           "BalancerStaysUntilTheNodeIsGoneAndThePlatformsGroupIsListed",
		Clusters:       []Cluster{{ID: prod, CloudConfig: noIngress, Services: []Service{classic}}},
		RunsWhileAlive: true,
		// The subnet still has the cluster's tag.
		Life:     "Unsure",
		Platform: []string{nodesGroup},
	},
	{
		Name:     "ClassicBalancerGoesWithItsRuleAndGroup",
		Clusters: []Cluster{{ID: prod, Services: []Service{classic}}},
	},
	{
		Name:     "NLBGoesWithItsRules",
		Clusters: []Cluster{{ID: prod, Services: []Service{nlb}}},
	},
	{
		Name:     "NLBGoesWithItsManagedGroup",
		Clusters: []Cluster{{ID: prod, CloudConfig: managedGroup, Services: []Service{nlb}}},
	},
	{
		Name: "RulesOfSeveralBalancersGoAndANeighboursStay",
		Clusters: []Cluster{
			{ID: prod, CloudConfig: managedGroup, Services: []Service{classic, nlb, {Name: "cache", NLB: true}}},
			{ID: neighbour, CloudConfig: managedGroup, Services: []Service{classic, nlb}},
		},
	},
	{
		Name:     "DisksWithTheClusterIDGo",
		Clusters: []Cluster{{ID: prod, Volumes: []string{"pvc-1"}}},
		Flags:    allDisks,
	},
	{
		Name:     "DisksAreNamedWithoutTheOperatorsWord",
		Clusters: []Cluster{{ID: prod, Volumes: []string{"pvc-1"}}},
		Exit:     exitLeft,
		Left:     []string{"Volume pvc-1", "Snapshot snapshot-of-pvc-1"},
	},
	{
		Name:     "AllDisksDoesNotCoverTheSnapshot",
		Clusters: []Cluster{{ID: prod, Volumes: []string{"pvc-1"}}},
		Flags:    []string{"--disks=all"},
		Exit:     exitLeft,
		Left:     []string{"Snapshot snapshot-of-pvc-1"},
	},
	{
		Name:         "DisksWithoutAClusterIDAreUnattributed",
		Clusters:     []Cluster{{ID: prod, Volumes: []string{"pvc-1"}, DriverLacksClusterID: true}},
		Flags:        []string{"--disks=all"},
		Unattributed: []string{"Volume pvc-1", "Snapshot snapshot-of-pvc-1"},
	},
	{
		Name:     "AliasesAndWildcardsGo",
		Clusters: []Cluster{publishing(prod, "", toWeb("web.example.com"), toWeb("*.apps.example.com"))},
		Flags:    withDNS(),
	},
	{
		Name: "CNAMEsWithATXTPrefixGo",
		Clusters: []Cluster{publishing(prod, "--aws-prefer-cname --txt-prefix=owner. --txt-wildcard-replacement=any",
			toWeb("web.example.com"), toWeb("*.apps.example.com"))},
		Flags: withDNS("--dns-txt-prefix=owner.", "--dns-txt-wildcard-replacement=any"),
	},
	{
		Name:     "AliasesWithATXTSuffixGo",
		Clusters: []Cluster{publishing(prod, "--txt-suffix=-owner", toWeb("web.example.com"))},
		Flags:    withDNS("--dns-txt-suffix=-owner"),
	},
	{
		Name:     "ApexAliasGoesIfThePrefixKeepsItsMarkInTheZone",
		Clusters: []Cluster{publishing(prod, "--txt-prefix=%{record_type}-owner.", toWeb("example.com"))},
		Flags:    withDNS("--dns-txt-prefix=%{record_type}-owner."),
	},
	// external-dns leaves an alias without a mark too, so only the report can tell a user of these two.
	{
		Name:     "ApexAliasWithoutAMarkIsNamed",
		Clusters: []Cluster{publishing(prod, "", toWeb("web.example.com"), toWeb("example.com"))},
		Flags:    withDNS(),
		Exit:     exitLeft,
		Left:     []string{"DNSRecord example.com/A", "DNSRecord example.com/AAAA"},
	},
	{
		Name:     "AliasWithANameTooLongForAMarkIsNamed",
		Clusters: []Cluster{publishing(prod, "", toWeb("web.example.com"), toWeb(longName))},
		Flags:    withDNS(),
		Exit:     exitLeft,
		Left:     []string{"DNSRecord " + longName + "/A", "DNSRecord " + longName + "/AAAA"},
	},
	{
		Name: "EncryptedMarksAreNotChecked",
		Clusters: []Cluster{publishing(prod, "--txt-encrypt-enabled --txt-encrypt-aes-key="+strings.Repeat("k", 32),
			toWeb("web.example.com"))},
		Flags:      withDNS(),
		Exit:       exitUnknown,
		NotChecked: []string{recordKind},
	},
	{
		Name: "RecordsThatPointElsewhereAreNamed",
		Clusters: []Cluster{publishing(prod, "", toWeb("web.example.com"),
			Record{Name: "node.example.com", Type: "A", Target: "192.0.2.1"},
			Record{Name: "docs.example.com", Type: "CNAME", Target: "pages.example.org"})},
		Flags: withDNS(),
		Exit:  exitLeft,
		Left:  []string{"DNSRecord node.example.com/A", "DNSRecord docs.example.com/CNAME"},
	},
	{
		Name: "CNAMEThatPointsAtANeighboursBalancerIsNamed",
		Clusters: []Cluster{
			publishing(prod, "--aws-prefer-cname", toWeb("web.example.com"),
				Record{Name: "moved.example.com", Service: classic.Name, ServiceOf: neighbour}),
			publishing(neighbour, ""),
		},
		Flags: withDNS(),
		Exit:  exitLeft,
		Left:  []string{"DNSRecord moved.example.com/CNAME"},
	},
	{
		Name: "ForgottenTXTPrefixCostsNoRecordItsMark",
		Clusters: []Cluster{publishing(prod,
			"--txt-prefix=owner. --managed-record-types=A --managed-record-types=AAAA --managed-record-types=CNAME "+
				"--managed-record-types=MX",
			toWeb("web.example.com"), Record{Name: "mail.example.com", Type: "MX", Target: "10 web.example.com"})},
		MistakenFlags: withDNS(),
		Flags:         withDNS("--dns-txt-prefix=owner."),
	},
	{
		Name: "WeightedAliasGoesAndANeighboursResourcesStay",
		Clusters: []Cluster{
			{
				ID: prod, Services: []Service{classic}, Volumes: []string{"pvc-1"},
				Records: []Record{{Name: "api.example.com", Service: classic.Name, SetID: "blue"}},
			},
			{
				ID: neighbour, CloudConfig: managedGroup, Services: []Service{classic, nlb}, Volumes: []string{"pvc-2"},
				Records: []Record{
					{Name: "api.example.com", Service: classic.Name, SetID: "green"},
					{Name: "db.example.com", Service: nlb.Name}, toWeb("example.com"),
				},
			},
		},
		Flags: withDNS(allDisks...),
	},
}

package aws

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

type records = []awscloud.Record

func withDNS(args ...string) []string {
	return append(args, "--dns-owner", prod, "--dns-zone=example.com")
}
func onlyDNS(args ...string) []string { return withDNS(append(args, "--kinds=DNSRecord")...) }

const goneBalancer = "a1-2.eu-west-1.elb.amazonaws.com"

func record(name, recordType, value string) awscloud.Record {
	return awscloud.Record{Name: name, Type: recordType, Values: []string{value}}
}

// dangling points at a load balancer that is gone.
func dangling(name, recordType string) awscloud.Record {
	if recordType == "CNAME" {
		return record(name, recordType, goneBalancer)
	}
	return alias(name, recordType, "")
}

func alias(name, recordType, setID string) awscloud.Record {
	return awscloud.Record{Name: name, Type: recordType, SetID: setID, Alias: goneBalancer + "."}
}

func mark(name, owner string) awscloud.Record { return awscloud.OwnerRecord(name, owner, "") }

func TestOnlyTheOwnersRecordsGoEachWithItsTXTRecord(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	ours := records{
		dangling("old.example.com", "A"), mark("old.example.com", prod),
		dangling("new.example.com", "CNAME"), mark("cname-new.example.com", prod),
		alias("dual.example.com", "A", ""), alias("dual.example.com", "AAAA", ""),
		mark("dual.example.com", prod), mark("cname-dual.example.com", prod),
		dangling("*.apps.example.com", "A"), mark("a-*.apps.example.com", prod),
		alias("api.example.com", "A", "blue"), awscloud.OwnerRecord("a-api.example.com", prod, "blue"),
		dangling("example.com", "A"), mark("example.com", prod),
		mark("a-gone.example.com", prod),
	}
	others := records{
		dangling("theirs.example.com", "A"), mark("theirs.example.com", neighbour), mark("a-theirs.example.com", neighbour),
		alias("api.example.com", "A", "green"), awscloud.OwnerRecord("a-api.example.com", neighbour, "green"),
		alias("shop.example.com", "A", "blue"), awscloud.OwnerRecord("a-shop.example.com", neighbour, "blue"),
		record("manual.example.com", "A", "192.0.2.1"), record("example.com", "MX", "1 example.org"),
	}
	a.PlantRecords(zone, slices.Concat(ours, others)...)
	a.SetPageSize(7)

	result := a.delete(onlyDNS()...)

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(result.states()).To(Equal(all("Deleted",
		zone+"/old.example.com/A", zone+"/new.example.com/CNAME", zone+"/dual.example.com/A+AAAA",
		zone+"/*.apps.example.com/A", zone+"/api.example.com/A/blue", zone+"/example.com/A",
		zone+"/a-gone.example.com/TXT")))
	g.Expect(a.Records(zone)).To(ConsistOf(others))
	g.Expect(a.changes()).To(HaveLen(len(result.Resources)))
	g.Expect(a.Calls()).NotTo(ContainElement(HaveField("Body", MatchRegexp("<Type>(NS|SOA)<"))))
}

func TestAPageMayEndBetweenTwoWeightedRecords(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone, alias("api.example.com", "A", "blue"), alias("api.example.com", "A", "green"),
		awscloud.OwnerRecord("api.example.com", neighbour, "blue"), awscloud.OwnerRecord("api.example.com", prod, "green"))
	a.SetPageSize(1)

	g.Expect(a.list(onlyDNS()...).states()).To(Equal(all("Left: it can be deleted", zone+"/api.example.com/A/green")))
}

func TestOtherValuesOfATXTRecordStay(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	txt := mark("web.example.com", prod)
	txt.Values = append(txt.Values, `"v=spf1 -all"`)
	a.PlantRecords(zone, dangling("web.example.com", "A"), txt)

	g.Expect(a.delete(onlyDNS()...)).To(exitWith(exitClean))
	g.Expect(a.Records(zone)).To(ConsistOf(awscloud.Record{Name: txt.Name, Type: "TXT", Values: txt.Values[1:]}))
	g.Expect(a.changes()).To(HaveLen(1))
}

func TestARecordWhoseTXTRecordsDisagreeIsLeft(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone,
		dangling("web.example.com", "A"), mark("web.example.com", prod), mark("a-web.example.com", neighbour))

	g.Expect(a.delete(onlyDNS()...).states()).To(Equal(
		all("Left: its TXT records name different owners: "+prod+" and "+neighbour, zone+"/web.example.com/A")))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestARecordThatPassesToAnotherClusterAfterTheListingStays(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone, dangling("web.example.com", "A"), mark("a-web.example.com", prod))
	a.after("route53:ListResourceRecordSets", 1, func() { a.PlantRecords(zone, mark("a-web.example.com", neighbour)) })

	g.Expect(a.delete(onlyDNS()...)).To(exitWith(exitClean))
	g.Expect(a.Records(zone)).To(ConsistOf(dangling("web.example.com", "A"), mark("a-web.example.com", neighbour)))
}

func TestWithoutThePrefixAndTheReplacementNothingIsDeletedAndNothingIsClean(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone, dangling("web.example.com", "A"), mark("owner-a.web.example.com", prod),
		dangling("*.apps.example.com", "CNAME"), mark("owner-cname.star.apps.example.com", prod))

	g.Expect(a.delete(onlyDNS()...)).To(And(exitWith(exitLeft),
		HaveField("Resources", HaveEach(HaveField("Reason", ContainSubstring("check the TXT prefix"))))))
	g.Expect(a.changes()).To(BeEmpty())

	g.Expect(a.delete(onlyDNS("--dns-txt-prefix=owner-%{record_type}.", "--dns-txt-wildcard-replacement=star")...)).
		To(exitWith(exitClean))
	g.Expect(a.Records(zone)).To(BeEmpty())
}

func TestANameMeansThePublicAndThePrivateZoneAndAnIDMeansOne(t *testing.T) {
	a, g := newAccount(t)
	zones := []string{
		a.PlantZone("example.com", false), a.PlantZone("example.com", true), a.PlantZone("my-example.com", false),
	}
	a.PlantRecords(zones[0], mark("a-web.example.com", prod))
	a.PlantRecords(zones[1], mark("a-web.example.com", prod))
	a.PlantRecords(zones[2], mark("a-web.my-example.com", prod))

	g.Expect(a.list("--dns-owner", prod, "--dns-zone=Example.COM.", "--dns-zone", zones[0]).states()).To(Equal(
		all("Left: it can be deleted", zones[0]+"/a-web.example.com/TXT", zones[1]+"/a-web.example.com/TXT")))
	g.Expect(a.list("--dns-owner", prod, "--dns-zone=/hostedzone/"+zones[1]).states()).To(Equal(
		all("Left: it can be deleted", zones[1]+"/a-web.example.com/TXT")))
}

func TestAZoneThatDoesNotExistIsNotChecked(t *testing.T) {
	a, g := newAccount(t)
	a.PlantZone("example.org", false)

	g.Expect(a.list(withDNS()...)).
		To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring(`no zone "example.com"`))))
}

func TestARecordThatPointsAtSomethingThatStaysIsLeftAndADanglingOneGoes(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	own, theirs := a.PlantClassicLoadBalancer(prod, "shop/web"), a.PlantNetworkLoadBalancer(neighbour, "shop/web")
	staying := records{
		record("moved.example.com", "CNAME", theirs.DNSName), mark("cname-moved.example.com", prod),
		record("node.example.com", "A", "192.0.2.1"), mark("a-node.example.com", prod),
	}
	a.PlantRecords(zone, append(staying,
		record("web.example.com", "CNAME", own.DNSName), mark("cname-web.example.com", prod),
		dangling("old.example.com", "CNAME"), mark("cname-old.example.com", prod))...)

	result := a.delete(withDNS()...)

	expected := all("Deleted", append(own.IDs(), zone+"/web.example.com/CNAME", zone+"/old.example.com/CNAME")...)
	expected[zone+"/moved.example.com/CNAME"] = "Left: it points at " + theirs.DNSName + ", which stays"
	expected[zone+"/node.example.com/A"] = "Left: it points at 192.0.2.1, and nothing shows that this is gone"
	g.Expect(result.states()).To(Equal(expected))
	g.Expect(a.Records(zone)).To(ConsistOf(staying))
}

func TestAnApexWhoseTXTRecordIsInTheParentZoneIsNamed(t *testing.T) {
	a, g := newAccount(t)
	parent, zone := a.PlantZone("example.com", false), a.PlantZone("shop.example.com", false)
	a.PlantRecords(parent, mark("a-shop.example.com", prod))
	a.PlantRecords(zone, dangling("shop.example.com", "A"), mark("a-web.shop.example.com", neighbour))
	const apex = "Left: its TXT record is in the parent zone example.com"

	result := a.delete("--dns-owner", prod, "--dns-zone=shop.example.com")

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(Equal(all(apex, zone+"/shop.example.com/A")))

	// In the parent zone, the TXT record looks like one whose record is gone.
	for _, zones := range []string{"example.com,shop.example.com", "example.com"} {
		g.Expect(a.delete("--dns-owner", prod, "--dns-zone", zones)).To(exitWith(exitLeft), zones)
	}
	g.Expect(a.changes()).To(BeEmpty())
}

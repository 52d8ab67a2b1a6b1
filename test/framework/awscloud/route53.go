package awscloud

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Record is a record set. A name is written as people do, such as *.example.com.
type Record struct {
	Name, Type string
	// SetID makes it a weighted record.
	SetID string
	// Alias is a target, in place of Values.
	Alias  string
	Values []string
}

// OwnerRecord is the TXT record with which external-dns says whose a record is.
func OwnerRecord(name, owner, setID string) Record {
	return Record{Name: name, Type: "TXT", SetID: setID, Values: []string{
		`"heritage=external-dns,external-dns/owner=` + owner + `,external-dns/resource=service/shop/web"`,
	}}
}

func route53Call(name, subpath string, body *element) Call {
	call := Call{Name: name, Params: url.Values{}, path: zonesPath + subpath, Region: Region}
	if body != nil {
		call.Body = body.encode()
	}
	return call
}

// PlantZone gives the ID of a hosted zone.
func (a *Account) PlantZone(name string, private bool) string {
	request := branch("CreateHostedZoneRequest", leaf("Name", name), leaf("CallerReference", rand.Text()))
	if private {
		vpc, _ := a.defaultNetwork()
		request.Children = append(request.Children,
			branch("HostedZoneConfig", leaf("Comment", "private"), leaf("PrivateZone", "true")),
			branch("VPC", leaf("VPCRegion", Region), leaf("VPCId", vpc)))
	}
	return path.Base(a.do(route53Call("route53:CreateHostedZone", "", request)).text("Id"))
}

// PlantRecords makes records, or replaces them.
func (a *Account) PlantRecords(zone string, records ...Record) {
	changes := branch("Changes")
	for _, record := range records {
		changes.Children = append(changes.Children, branch("Change", leaf("Action", "UPSERT"), record.element()))
	}
	a.do(route53Call(changeRecords, "/"+zone+"/rrset",
		branch("ChangeResourceRecordSetsRequest", branch("ChangeBatch", changes))))
}

func (r Record) element() *element {
	// Route 53 lists an asterisk as an octal escape.
	set := branch("ResourceRecordSet", leaf("Name", strings.ReplaceAll(r.Name, "*", `\052`)+"."), leaf("Type", r.Type))
	if r.SetID != "" {
		set.Children = append(set.Children, leaf("SetIdentifier", r.SetID), leaf("Weight", "10"))
	}
	if r.Alias != "" {
		set.Children = append(set.Children, branch("AliasTarget", leaf("HostedZoneId", "Z32O12XQLNTSW2"),
			leaf("DNSName", r.Alias), leaf("EvaluateTargetHealth", "true")))
		return set
	}
	values := branch("ResourceRecords")
	for _, value := range r.Values {
		values.Children = append(values.Children, branch("ResourceRecord", leaf("Value", value)))
	}
	set.Children = append(set.Children, leaf("TTL", "300"), values)
	return set
}

// Records gives a zone's records, but for the NS and SOA records that it was made with.
func (a *Account) Records(zone string) (records []Record) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	sets, answer := a.recordSets(zonesPath + "/" + zone + "/rrset")
	if answer.failed() {
		a.fail(fmt.Errorf("listing zone %s in the mock cloud: %s", zone, answer.Body))
	}
	for _, set := range sets {
		record := Record{
			Name: strings.TrimSuffix(strings.ReplaceAll(set.text("Name"), `\052`, "*"), "."), Type: set.text("Type"),
			SetID: set.text("SetIdentifier"), Alias: set.text("DNSName"),
		}
		for _, value := range set.all("Value") {
			record.Values = append(record.Values, value.Text)
		}
		if !strings.Contains(set.text("Value"), ".awsdns-") {
			records = append(records, record)
		}
	}
	return records
}

func (a *Account) recordSets(recordsPath string) ([]*element, Answer) {
	call := route53Call(listRecords, "", nil).with("maxitems", "100000")
	call.path = strings.TrimSuffix(recordsPath, "/")
	answer := a.forward(call)
	sets := parse(answer.Body).find("ResourceRecordSets").Children
	for _, set := range sets {
		id := set.find("SetIdentifier")
		id.Text, _, _ = strings.Cut(id.Text, "|")
	}
	return sets, answer
}

func keyOf(set *element) string {
	return set.text("SetIdentifier") + "|" + set.text("Name") + "|" + set.text("Type")
}

// listRecordPage can end a page between two weighted records of one name, which moto cannot.
func (a *Account) listRecordPage(call Call) Answer {
	sets, answer := a.recordSets(call.path)
	if answer.failed() {
		return answer
	}
	if call.IsLaterPage() {
		key := call.Params.Get("identifier") + "|" + call.Params.Get("name") + "|" + call.Params.Get("type")
		start := slices.IndexFunc(sets, func(set *element) bool { return keyOf(set) == key })
		if start < 0 {
			return call.Refuse(http.StatusBadRequest, "InvalidInput", "no page starts at "+key)
		}
		sets = sets[start:]
	}
	end := min(a.pageSize, 300, len(sets))
	page := branch("ListResourceRecordSetsResponse", branch("ResourceRecordSets", sets[:end]...),
		leaf("IsTruncated", fmt.Sprint(end < len(sets))))
	if end < len(sets) {
		next := sets[end]
		page.Children = append(page.Children, leaf("NextRecordName", next.text("Name")),
			leaf("NextRecordType", next.text("Type")))
		if id := next.text("SetIdentifier"); id != "" {
			page.Children = append(page.Children, leaf("NextRecordIdentifier", id))
		}
	}
	return succeed(page)
}

// changeRecords refuses the whole batch unless each deletion names a record set as it is.
func (a *Account) changeRecords(call Call) Answer {
	request := parse(call.Body)
	for _, change := range request.all("Change") {
		set := change.find("ResourceRecordSet")
		if change.text("Action") == "DELETE" && !a.hasRecordSet(call.path, set) {
			return call.Refuse(http.StatusBadRequest, "InvalidChangeBatch", "Tried to delete resource record set "+
				keyOf(set)+" but it was not found, or the values provided do not match the current values")
		}
		// moto would delete the record sets of every name that have the identifier.
		set.find("SetIdentifier").Text = keyOf(set)
	}
	call.Body = request.encode()
	return a.forward(call)
}

func (a *Account) hasRecordSet(recordsPath string, wanted *element) bool {
	sets, _ := a.recordSets(recordsPath)
	return slices.ContainsFunc(sets, func(set *element) bool {
		return keyOf(set) == keyOf(wanted) &&
			!slices.ContainsFunc([]string{"TTL", "Weight", "ResourceRecords", "DNSName"}, func(name string) bool {
				return !bytes.Equal(set.find(name).encode(), wanted.find(name).encode())
			})
	})
}

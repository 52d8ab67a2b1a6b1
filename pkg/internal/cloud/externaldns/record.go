package externaldns

import (
	"encoding/base64"
	"slices"
	"strings"
)

// Record is a record set.
type Record struct {
	// Name is in lower case, with no dot at its end and no escapes.
	Name, Type string
	// SetID tells weighted and other routed records of one name apart.
	SetID string
	// Alias is the target of an alias record.
	Alias  string
	Values []string
}

// IsAddress reports whether the record says where its name leads.
func (r Record) IsAddress() bool { return r.Type == "A" || r.Type == "AAAA" || r.Type == "CNAME" }

// Targets gives the addresses and host names that a record points at.
func (r Record) Targets() (targets []string) {
	if r.Alias != "" {
		return []string{r.Alias}
	}
	for _, value := range r.Values {
		// The host comes last, after any priority, weight and port.
		if fields := strings.Fields(
			value,
		); len(fields) > 0 &&
			!slices.Contains([]string{"TXT", "SPF", "CAA", "SOA"}, r.Type) {
			targets = append(targets, strings.ToLower(strings.TrimSuffix(fields[len(fields)-1], ".")))
		}
	}
	return targets
}

// MayBeEncryptedMark reports whether a record looks like what --txt-encrypt-enabled writes.
func MayBeEncryptedMark(record Record) bool {
	// A nonce, the shortest mark in gzip, and an authentication tag. The usual tokens of a domain's proof are shorter.
	const minBytes = 80
	return record.Type == "TXT" && slices.ContainsFunc(record.Values, func(value string) bool {
		decoded, err := base64.StdEncoding.DecodeString(unquote(value))
		return err == nil && len(decoded) >= minBytes
	})
}

// Unmarked gives the records that point at something and are in none of the entries.
func Unmarked(apex string, records []Record, entries []Entry) (unmarked []Entry) {
	marked := map[int]bool{}
	for _, entry := range entries {
		for _, i := range entry.Records {
			marked[i] = true
		}
	}
	for i, record := range records {
		if !marked[i] && len(record.Targets()) > 0 && (record.Type != "NS" || record.Name != apex) {
			unmarked = append(unmarked, Entry{Records: []int{i}})
		}
	}
	return unmarked
}

// MayMarkApex reports whether a TXT record of a parent zone has the name of a mark of another zone's apex.
func (n Naming) MayMarkApex(txt Record, apex string) bool {
	return slices.ContainsFunc([]string{"A", "AAAA", "CNAME", ""},
		func(recordType string) bool { return n.txtName(apex, recordType) == txt.Name })
}

// OwnersOf reads the marks of an apex, which lie among the records of the parent zone.
func (n Naming) OwnersOf(apex Record, parent []Record) (owners []string) {
	names := []string{n.txtName(apex.Name, apex.Type), n.txtName(apex.Name, "CNAME"), n.txtName(apex.Name, "")}
	for _, record := range parent {
		if record.SetID == apex.SetID && slices.Contains(names, record.Name) {
			owners = append(owners, labelValues(record, ownerKey)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(owners)))
}

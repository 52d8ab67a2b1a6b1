package externaldns

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// zone reads records such as "web A", "web A alias", "a-web TXT prod" and "web/blue A". "@" is the apex.
func zone(lines []string) (records []Record) {
	for _, line := range lines {
		fields := strings.Fields(line)
		name, setID, _ := strings.Cut(fields[0], "/")
		record := Record{Name: strings.TrimPrefix(name+".example.com", "@."), Type: fields[1], SetID: setID}
		for _, word := range fields[2:] {
			switch {
			case record.Type != "TXT":
				record.Alias = word
			case strings.HasPrefix(word, `"`):
				record.Values = append(record.Values, word)
			default:
				record.Values = append(record.Values, `"heritage=external-dns,external-dns/owner=`+word+`"`)
			}
		}
		records = append(records, record)
	}
	return records
}

func TestEntries(t *testing.T) {
	const wrongNaming = "check the TXT prefix"
	// An entry is written as its lines, and a doubt as "!" and a part of it.
	type lines = []string
	for name, test := range map[string]struct {
		naming  Naming
		entries []lines
		others  lines
	}{
		"both formats": {entries: []lines{{"web A", "web TXT p", "a-web TXT p"}, {"db CNAME", "cname-db TXT q"}}},
		"the new format marks one type": {
			entries: []lines{{"web A", "a-web TXT p"}, {"web AAAA", "aaaa-web TXT q"}}, others: lines{"web MX"},
		},
		"the old format joins the types that it is shared by": {
			entries: []lines{{"web A", "web AAAA", "web TXT p", "a-web TXT p", "aaaa-web TXT p"}},
		},
		"an alias may be marked as a CNAME": {entries: []lines{{"web A lb", "web AAAA lb", "cname-web TXT p"}}},
		"a plain A record may not": {
			entries: []lines{{"cname-web TXT p", "!" + wrongNaming}}, others: lines{"web A"},
		},
		"the old format does not mark a plain AAAA record": {
			entries: []lines{{"web A", "web AAAA", "web TXT p", "!whose the AAAA record is"}},
		},
		"nor an AAAA alias of another target": {
			entries: []lines{{"web A lb", "web AAAA other", "web TXT p", "!whose the AAAA record is"}},
		},
		"the apex keeps all but its address": {
			entries: []lines{{"@ A", "@ TXT p"}}, others: lines{"@ NS", "@ SOA", "@ MX", "@ CAA"},
		},
		"the apex's NS record is nobody's": {
			naming: Naming{Prefix: "%{record_type}."}, entries: []lines{{"ns TXT p"}}, others: lines{"@ NS", "@ SOA"},
		},
		"a delegation with its own mark": {entries: []lines{{"sub NS", "sub TXT p", "ns-sub TXT p"}}},
		"an MX record alone with the old format": {
			entries: []lines{{"mail MX", "mail TXT p", "!whether the MX record"}},
		},
		"weighted records": {
			entries: []lines{{"web/blue A", "a-web/blue TXT p"}, {"web/green A", "a-web/green TXT q"}},
			others:  lines{"web/red A"},
		},
		"a wildcard": {entries: []lines{{"*.apps A", "a-*.apps TXT p"}}, others: lines{"web.apps MX"}},
		"a wildcard's replacement": {
			naming: Naming{WildcardReplacement: "Any"}, entries: []lines{{"*.apps A", "a-any.apps TXT p"}},
		},
		"a replacement that was not given": {
			entries: []lines{{"a-any.apps TXT p", "!" + wrongNaming}}, others: lines{"*.apps A"},
		},
		"a replacement that was given and does not fit": {
			naming: Naming{WildcardReplacement: "any"}, entries: []lines{{"a-gone TXT p"}}, others: lines{"* A"},
		},
		"a prefix": {naming: Naming{Prefix: "TXT."}, entries: []lines{{"web CNAME", "txt.web TXT p", "txt.cname-web TXT p"}}},
		"a suffix": {naming: Naming{Suffix: "-own"}, entries: []lines{{"web.eu A", "a-web-own.eu TXT p"}}},
		"a suffix with the type": {
			naming: Naming{Suffix: "-%{record_type}.own"}, entries: []lines{{"web A", "web-a.own TXT p", "web-.own TXT p"}},
		},
		"a prefix that was not given": {
			entries: []lines{{"txt.a-web TXT p", "!" + wrongNaming}, {"txt.web TXT p", "!" + wrongNaming}},
			others:  lines{"web A"},
		},
		"a suffix that was not given": {
			entries: []lines{{"a-web-own TXT p", "!" + wrongNaming}}, others: lines{"web A"},
		},
		"a prefix that external-dns did not have": {
			naming: Naming{Prefix: "txt-"}, entries: []lines{{"a-web TXT p", "!" + wrongNaming}}, others: lines{"web A"},
		},
		"the apex's prefix that was not given": {
			entries: []lines{{"txt TXT p", "!" + wrongNaming}}, others: lines{"@ A"},
		},
		"marks whose record has gone": {
			entries: []lines{{"gone TXT p", "a-gone TXT p"}, {"cname-lost TXT p"}},
			others:  lines{"@ MX", `@ TXT "v=spf1"`, "www CNAME"},
		},
		"a stale mark that may be a record's with another naming": {
			entries: []lines{{"a-web-old TXT p", "!" + wrongNaming}}, others: lines{"web A"},
		},
		"a stale mark, once a linked mark of its owner confirms the naming": {
			entries: []lines{{"a-gone TXT p"}, {"db A", "a-db TXT p"}}, others: lines{"@ A"},
		},
		"another owner's linked mark confirms nothing": {
			entries: []lines{{"a-gone TXT p", "!" + wrongNaming}, {"db A", "a-db TXT q"}}, others: lines{"@ A"},
		},
		"a rare type's marks with a prefix that was not given": {
			entries: []lines{{"txt.mx-mail TXT p", "!" + wrongNaming}, {"txt.mail TXT p", "!" + wrongNaming}},
			others:  lines{"mail MX"},
		},
		"the apex's MX record with a prefix that was not given": {
			entries: []lines{{"mx-txt TXT p", "!" + wrongNaming}}, others: lines{"@ MX"},
		},
		"a rare type with its own mark": {entries: []lines{{"_sip._tcp SRV", "srv-_sip._tcp TXT p"}}},
		"a name that both formats explain": {
			entries: []lines{{"web A", "a-web A", "a-web TXT p", "a-a-web TXT p", "!could be that of a-web.example.com or"}},
		},
		"two owners":            {entries: []lines{{"web A", "web TXT p", "a-web TXT q", "!different owners: p and q"}}},
		"two owners in one set": {entries: []lines{{"web A", "web TXT p q", "!different owners: p and q"}}},
		"a mark without an owner": {
			entries: []lines{{"web A", "web TXT p", `a-web TXT "heritage=external-dns"`, "!nobody and p"}},
		},
		"what is no mark": {others: lines{
			"web A", `web TXT "external-dns/owner=p"`, `a-web TXT "heritage=external-dns2,external-dns/owner=p"`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			all, doubts := test.others, map[string]string{}
			var expected []lines
			for _, entry := range test.entries {
				if doubt, has := strings.CutPrefix(entry[len(entry)-1], "!"); has {
					entry, doubts[entry[0]] = entry[:len(entry)-1], doubt
				}
				all, expected = append(all, entry...), append(expected, entry)
			}

			var found []lines
			for _, entry := range test.naming.Entries("example.com", zone(all)) {
				var members lines
				for _, i := range append(entry.Records, entry.Marks...) {
					members = append(members, all[i])
				}
				found = append(found, members)
				g.Expect(entry.Doubt).To(ContainSubstring(doubts[members[0]]))
				g.Expect(entry.Doubt == "").To(Equal(doubts[members[0]] == ""), entry.Doubt)
			}
			g.Expect(found).To(Equal(expected))
		})
	}
}

func TestAnOwnerIsReadWholeFromAValueThatIsSplit(t *testing.T) {
	entries := Naming{}.Entries("example.com", []Record{{Name: "a-web.example.com", Type: "TXT", Values: []string{
		`"heritage=external-dns,external-dns/owner=prod" "2,external-dns/resource=ingress/shop/web"`,
	}}})

	g := NewWithT(t)
	g.Expect(entries).To(Equal([]Entry{{Marks: []int{0}, Owners: []string{"prod2"}, Source: "ingress/shop/web"}}))
}

func TestADomainsProofIsNotTakenForAnEncryptedMark(t *testing.T) {
	for value, want := range map[string]bool{
		strings.Repeat("Ab0/", 40): true, strings.Repeat("Ab0/", 22): false, "v=DKIM1; p=" + strings.Repeat("Ab0/", 40): false,
	} {
		NewWithT(
			t,
		).Expect(MayBeEncryptedMark(Record{Type: "TXT", Values: []string{`"` + value + `"`}})).
			To(Equal(want), value)
	}
}

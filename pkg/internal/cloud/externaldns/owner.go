package externaldns

import (
	"slices"
	"strings"
)

const (
	heritageLabel = "heritage=external-dns"
	ownerKey      = "external-dns/owner="
	resourceKey   = "external-dns/resource="
)

// IsMark reports whether a TXT record's value is one of external-dns's.
func IsMark(value string) bool { return slices.Contains(labelsOf(value), heritageLabel) }

func labelsOf(value string) []string { return strings.Split(unquote(value), ",") }

// unquote joins the strings into which a long value is split.
func unquote(value string) string { return strings.Trim(strings.ReplaceAll(value, `" "`, ""), `"`) }

// labelValues gives an empty string for each mark that lacks the key.
func labelValues(record Record, key string) (values []string) {
	for _, value := range record.Values {
		if record.Type != "TXT" || !IsMark(value) {
			continue
		}
		before := len(values)
		for _, label := range labelsOf(value) {
			if found, has := strings.CutPrefix(label, key); has {
				values = append(values, found)
			}
		}
		if len(values) == before {
			values = append(values, "")
		}
	}
	return values
}

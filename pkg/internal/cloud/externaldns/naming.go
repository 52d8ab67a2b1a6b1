package externaldns

import "strings"

const typeTemplate = "%{record_type}"

// markedTypes are those for which external-dns writes TXT records.
var markedTypes = []string{"A", "AAAA", "CNAME", "NS", "MX", "PTR", "SRV", "NAPTR", "TXT", "DNAME"}

// Naming is how external-dns names the TXT record that marks a record.
type Naming struct{ Prefix, Suffix, WildcardReplacement string }

// txtName gives the old format, which has no type, if recordType is empty.
func (n Naming) txtName(name, recordType string) string {
	label, parent, hasParent := strings.Cut(name, ".")
	if label == "*" && n.WildcardReplacement != "" {
		label = n.WildcardReplacement
	}
	if recordType != "" && !strings.Contains(n.Prefix+n.Suffix, typeTemplate) {
		label = recordType + "-" + label
	}
	label = strings.ToLower(strings.ReplaceAll(n.Prefix+label+n.Suffix, typeTemplate, recordType))
	if !hasParent {
		return label
	}
	return label + "." + parent
}

// recordName undoes txtName.
func (n Naming) recordName(txtName, recordType string) (string, bool) {
	const placeholder = "\x00"
	before, after, _ := strings.Cut(n.txtName(placeholder, recordType), placeholder)
	rest, found := strings.CutPrefix(txtName, before)
	label, parent, _ := strings.Cut(rest, after+".")
	return label + "." + parent, found && label != "" && parent != "" && !strings.Contains(label, ".")
}

// typedName gives the name of the record that a TXT record of the new format is for.
func (n Naming) typedName(txtName string) (string, bool) {
	for _, recordType := range markedTypes {
		if name, found := n.recordName(txtName, recordType); found {
			return name, true
		}
	}
	return "", false
}

// couldMark reports whether a TXT record of this name would be the record's with some other Naming. If fitsNaming is
// set, the TXT record is not taken for one whose prefix is a label of its own.
func (n Naming) couldMark(txtName string, record Record, fitsNaming bool) bool {
	label, parent, _ := strings.Cut(record.Name, ".")
	head, isBelow := strings.CutSuffix(txtName, "."+parent)
	switch {
	case !isBelow:
		return false
	case fitsNaming && strings.Count(head, ".") > strings.Count(n.Prefix+n.Suffix, "."):
		return false
	case label == "*" && n.WildcardReplacement == "":
		return true
	case label == "*":
		return strings.Contains(head, strings.ToLower(n.WildcardReplacement))
	}
	return strings.Contains(head, label)
}

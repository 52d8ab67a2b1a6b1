// Package externaldns reads external-dns's TXT registry: which of a zone's records are whose. It calls no cloud.
package externaldns

import (
	"cmp"
	"slices"
	"strings"
)

// Entry is records with all the TXT records that mark them. They have to be deleted at once: a record that outlives
// its mark is nobody's.
type Entry struct {
	// Records and Marks are indexes into the zone's records. Records is empty if only the marks are left.
	Records, Marks []int
	// Owners has an empty string for a mark that names no owner.
	Owners []string
	// Source is the Kubernetes object that the records were made for.
	Source string
	// Doubt says why the entry must not be deleted.
	Doubt string
}

type key struct{ name, setID string }

// registry is one zone while it is read.
type registry struct {
	Naming

	apex    string
	records []Record
	byName  map[key][]int
	// links lead from marks to their records and back, and between marks that go together.
	links  map[int][]int
	doubts map[int]string
}

// Entries gives all that external-dns has marked in the zone of this name, for any owner.
func (n Naming) Entries(apex string, records []Record) []Entry {
	r := registry{
		Naming: n, apex: apex, records: records,
		byName: map[key][]int{}, links: map[int][]int{}, doubts: map[int]string{},
	}
	for i, record := range records {
		r.byName[key{record.Name, record.SetID}] = append(r.byName[key{record.Name, record.SetID}], i)
	}
	for i := range records {
		r.linkRecord(i)
	}
	for i := range records {
		r.linkRareRecord(i)
	}
	r.linkStaleMarks()
	var entries []Entry
	seen := map[int]bool{}
	for i := range records {
		if r.isMark(i) && !seen[i] {
			entries = append(entries, r.entry(i, seen))
		}
	}
	return entries
}

func (r *registry) isMark(i int) bool {
	return r.records[i].Type == "TXT" && slices.ContainsFunc(r.records[i].Values, IsMark)
}

// canBeOwned is false for the zone's own NS and SOA records, whatever a mark says.
func (r *registry) canBeOwned(i int) bool {
	record := r.records[i]
	return slices.Contains(markedTypes, record.Type) && !r.isMark(i) && (record.Type != "NS" || record.Name != r.apex)
}

// link gives the number of marks that it has found for the record under the name for a type.
func (r *registry) link(i int, recordType string) (count int) {
	for _, mark := range r.marksFor(r.records[i].Name, recordType, r.records[i].SetID) {
		r.join(i, mark)
		count++
	}
	return count
}

func (r *registry) join(a, b int) {
	r.links[a], r.links[b] = append(r.links[a], b), append(r.links[b], a)
}

func (r *registry) marksFor(name, recordType, setID string) []int {
	return slices.DeleteFunc(slices.Clone(r.byName[key{r.txtName(name, recordType), setID}]),
		func(i int) bool { return !r.isMark(i) })
}

func (r *registry) linkRecord(i int) {
	if !r.canBeOwned(i) {
		return
	}
	record := r.records[i]
	typed, untyped := r.link(i, record.Type), 0
	isAddress := record.Type == "A" || record.Type == "AAAA"
	// external-dns used to mark an alias as a CNAME.
	if isAddress && record.Alias != "" {
		untyped += r.link(i, "CNAME")
	}
	if isAddress || record.Type == "CNAME" {
		untyped += r.link(i, "")
	}
	// The old format covers an AAAA record only as the second half of a dual-stack alias.
	if record.Type == "AAAA" && typed == 0 && untyped > 0 && !r.hasAliasTwin(record) {
		r.doubts[i] = "no TXT record says whose the AAAA record is"
	}
}

func (r *registry) hasAliasTwin(record Record) bool {
	return record.Alias != "" && slices.ContainsFunc(r.byName[key{record.Name, record.SetID}], func(i int) bool {
		return r.records[i].Type == "A" && r.records[i].Alias == record.Alias
	})
}

// linkRareRecord is for the types that external-dns manages only when it is told to. An MX record beside its A
// record is somebody else's, but one that is alone with a mark of the old format may be either.
func (r *registry) linkRareRecord(i int) {
	record := r.records[i]
	if !r.canBeOwned(i) || len(r.links[i]) > 0 && len(r.marksFor(record.Name, record.Type, record.SetID)) == 0 {
		return
	}
	for _, mark := range r.marksFor(record.Name, "", record.SetID) {
		if len(r.links[mark]) > 0 || record.Type == "TXT" {
			continue
		}
		if len(r.links[i]) == 0 {
			r.doubts[i] = "a TXT record of the old format does not say whether the " + record.Type + " record is its own"
		}
		r.join(i, mark)
	}
}

// linkStaleMarks looks at the marks that have no record. With a wrong Naming all marks look so, and deleting them
// would leave their records to nobody.
func (r *registry) linkStaleMarks() {
	var stale, unmarked []int
	// A mark that leads to its record shows that this Naming is its owner's.
	confirmed := map[string]bool{}
	for i := range r.records {
		switch isLinked := len(r.links[i]) > 0; {
		case isLinked && r.isMark(i):
			confirmed[labelValues(r.records[i], ownerKey)[0]] = true
		case !isLinked && r.isMark(i):
			stale = append(stale, i)
		case !isLinked && r.canBeOwned(i):
			unmarked = append(unmarked, i)
		}
	}
	fitsNaming := map[int]bool{}
	for _, mark := range stale {
		name, typed := r.typedName(r.records[mark].Name)
		fitsNaming[mark] = fitsNaming[mark] || typed
		for _, old := range r.marksFor(name, "", r.records[mark].SetID) {
			if typed && slices.Contains(stale, old) {
				r.join(mark, old)
				fitsNaming[old] = true
			}
		}
	}
	for _, mark := range stale {
		for _, i := range unmarked {
			txt, record := r.records[mark], r.records[i]
			fits := fitsNaming[mark] && confirmed[labelValues(txt, ownerKey)[0]]
			if txt.SetID == record.SetID && r.fitsType(txt.Name, record) && r.couldMark(txt.Name, record, fits) {
				r.doubts[mark] = "it may be the TXT record of " + record.Name +
					": check the TXT prefix, suffix and wildcard replacement"
			}
		}
	}
}

// fitsType wants the type in the mark's name for a TXT record, and for the mail records of an apex. Most zones have
// those, and they would put every stale mark in doubt.
func (r *registry) fitsType(txtName string, record Record) bool {
	return record.IsAddress() || record.Type != "TXT" && record.Name != r.apex ||
		strings.Contains(strings.TrimSuffix(txtName, r.apex), strings.ToLower(record.Type))
}

// entry gathers all that is linked to a mark.
func (r *registry) entry(mark int, seen map[int]bool) Entry {
	members := []int{mark}
	seen[mark] = true
	for next := 0; next < len(members); next++ {
		for _, i := range r.links[members[next]] {
			if !seen[i] {
				seen[i], members = true, append(members, i)
			}
		}
	}
	slices.Sort(members)
	var entry Entry
	var names []string
	for _, i := range members {
		entry.Doubt = cmp.Or(entry.Doubt, r.doubts[i])
		if !r.isMark(i) {
			entry.Records, names = append(entry.Records, i), append(names, r.records[i].Name)
			continue
		}
		entry.Marks = append(entry.Marks, i)
		entry.Owners = append(entry.Owners, labelValues(r.records[i], ownerKey)...)
		entry.Source = cmp.Or(entry.Source, labelValues(r.records[i], resourceKey)[0])
	}
	entry.Owners = slices.Compact(slices.Sorted(slices.Values(entry.Owners)))
	// a-web is the new format's name for web, and the old format's for a-web.
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 1 {
		entry.Doubt = "one TXT record could be that of " + strings.Join(names, " or ")
	}
	if len(entry.Owners) > 1 {
		entry.Doubt = "its TXT records name different owners: " + describeOwners(entry.Owners)
	}
	return entry
}

func describeOwners(owners []string) string {
	named := slices.Clone(owners)
	named[0] = cmp.Or(named[0], "nobody")
	return strings.Join(named, " and ")
}

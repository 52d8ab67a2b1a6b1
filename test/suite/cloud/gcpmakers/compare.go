package gcpmakers

import (
	"path"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Compare runs teardown-cloud on what a case's makers have made. deletedByMakers has the keys of what their own
// deletion removes.
func (s *Site) Compare(c Case, deletedByMakers []string) {
	if len(deletedByMakers) == 0 {
		s.t.Fatal("the makers delete nothing, so the case shows nothing")
	}
	s.checkRefusal(c)
	s.Remove(s.machines[0])
	for _, id := range s.IDs() {
		if slices.Contains(c.AlreadyGone, c.shortName(s.key(id))) {
			s.Remove(id)
		}
	}
	// Each listing has several pages.
	s.SetPageSize(2)
	o := outcome{Site: s, Case: c, deletedByMakers: deletedByMakers, before: s.State()}
	o.report = s.teardown(c)
	o.after = s.State()
	o.checkNothingIsHarmed()
	o.checkDeletedAreGone()
	o.checkEachDifferenceIsNamed()
	o.checkReport()
	if s.t.Failed() {
		s.t.Log(o.report.output)
	}
}

func (s *Site) checkRefusal(c Case) {
	before := s.State()
	r := s.teardown(c)
	if len(r.Clusters) != 1 || r.Clusters[0].Life != "Alive" || r.exit == exitClean {
		s.t.Fatalf("while the node runs, the cluster is not refused as alive: %s", r.output)
	}
	if diff := cmp.Diff(before, s.State()); diff != "" {
		s.t.Fatalf("the tool has changed a cluster whose node runs (-before +after):\n%s", diff)
	}
}

// shortName gives "collection/name", with the generated parts of the dying cluster's names in words.
func (c Case) shortName(key string) string {
	if strings.HasPrefix(key, recordPrefix) {
		return key
	}
	return path.Base(path.Dir(key)) + "/" + strings.NewReplacer(c.Dying.aliases()...).Replace(path.Base(key))
}

// outcome has the state before and after teardown-cloud's deletion.
type outcome struct {
	*Site
	Case

	deletedByMakers []string
	before, after   State
	report          report
}

func (o outcome) checkNothingIsHarmed() {
	for _, key := range o.before.Without(o.after) {
		if !slices.Contains(o.deletedByMakers, key) {
			o.t.Errorf("%s is gone, but the makers' deletion leaves it: %s", o.shortName(key), o.before[key])
		}
		if marked := o.markedBy(key); marked != "" {
			o.t.Errorf("the mark %s is gone, but %s is not", key, marked)
		}
	}
	for _, key := range o.after.keys() {
		if o.before[key] == "" || o.withoutUse(o.after[key]) != o.withoutUse(o.before[key]) {
			o.t.Errorf("%s has changed from %s to %s", key, o.before[key], o.after[key])
		}
	}
}

// markedBy gives the remaining record of which a resource is external-dns's mark, or "". The mark's value names it, so
// the test does not have to repeat the product's reading of prefixes and suffixes.
func (o outcome) markedBy(mark string) string {
	for _, record := range o.Dying.Records {
		key := recordPrefix + record.Name + "./" + record.Type
		value := "/owner=" + o.Dying.ID + ",external-dns/resource=" + record.Source() + `\"`
		if strings.Contains(o.before[mark], value) && o.after[key] != "" {
			return key
		}
	}
	return ""
}

func (o outcome) checkDeletedAreGone() {
	reported := o.keysOf(o.report.inState("Deleted"))
	for _, key := range reported {
		if o.after[key] != "" || o.before[key] == "" {
			o.t.Errorf("%s is reported as deleted, but it exists or never has", key)
		}
	}
	for _, key := range o.before.Without(o.after) {
		if !slices.Contains(reported, key) && !strings.HasSuffix(key, "/TXT") {
			o.t.Errorf("%s is gone, but not reported as deleted", o.shortName(key))
		}
	}
}

func (o outcome) checkEachDifferenceIsNamed() {
	named := o.keysOf(slices.Concat(o.report.inState("Left"), o.report.inState("Kept"), o.report.Unattributed))
	for _, key := range o.deletedByMakers {
		// A record stands for its marks.
		if o.after[key] != "" && !slices.Contains(named, key) && !slices.Contains(named, o.markedBy(key)) {
			o.t.Errorf("the makers delete %s, but it exists and the report does not name it: %s",
				o.shortName(key), o.after[key])
		}
	}
}

// checkReport keeps a tool from passing that deletes nothing and names everything.
func (o outcome) checkReport() {
	o.expect("Left", o.Left, o.keysOf(o.report.inState("Left")))
	o.expect("Kept", o.Kept, o.keysOf(o.report.inState("Kept")))
	// What nothing attributes may as well be the neighbour's.
	o.expect("unattributed", o.Unattributed, slices.DeleteFunc(o.keysOf(o.report.Unattributed), func(key string) bool {
		return !slices.Contains(o.deletedByMakers, key)
	}))
	exit := exitClean
	if len(o.Left) > 0 {
		exit = exitLeft
	}
	if o.report.exit != exit {
		o.t.Errorf("the exit code is %d, want %d", o.report.exit, exit)
	}
}

func (o outcome) expect(list string, want, keys []string) {
	var got []string
	for _, key := range keys {
		got = append(got, o.shortName(key))
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		o.t.Errorf("%s in the report (-want +got):\n%s", list, diff)
	}
}

package makers

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// Compare makes the same resources in two accounts. The maker deletes them in one, and teardown-cloud in the other.
func Compare(t *testing.T, mock *awscloud.Cloud, c Case, maker Maker) {
	theirs, ours := NewSite(t, mock, c), NewSite(t, mock, c)
	deleteAll := maker(t, theirs, c)
	maker(t, ours, c)
	o := outcome{t: t, Case: c, before: ours.State()}
	if diff := cmp.Diff(theirs.State().Details(), o.before.Details()); diff != "" || t.Failed() {
		t.Fatalf("the two accounts are not ready:\n%s", diff)
	}
	if c.RunsWhileAlive {
		o.report = ours.teardown(c.Flags)
		o.after = ours.State()
		o.checkRefusal()
	}
	deleteAll()
	theirs.EmptyNodePool(theirs.Pools[prod])
	ours.EmptyNodePool(ours.Pools[prod])
	o.wanted = theirs.State()

	if c.MistakenFlags != nil {
		o.report = ours.teardown(c.MistakenFlags)
		o.after = ours.State()
		o.checkNothingIsHarmed()
		if o.report.exit == exitClean {
			t.Error("with the mistaken flags, the tool says that nothing is left")
		}
	}
	o.report = ours.teardown(c.Flags)
	o.after = ours.State()
	o.checkNothingIsHarmed()
	o.checkDeletedAreGone()
	o.checkEachDifferenceIsNamed()
	o.checkReport()
	if len(c.Left)+len(c.Unattributed)+len(c.NotChecked) == 0 {
		o.checkEqualsTheMakersResult()
	}
}

// outcome has the state before any deletion, after the maker's (wanted), and after teardown-cloud's.
type outcome struct {
	Case

	t                     *testing.T
	before, wanted, after State
	report                report
}

func (o outcome) checkRefusal() {
	if o.report.life() != "Alive" || o.report.exit == exitClean {
		o.t.Errorf("while the node runs, life is %q and the exit code is %d", o.report.life(), o.report.exit)
	}
	if diff := cmp.Diff(o.before.Details(), o.after.Details()); diff != "" {
		o.t.Fatalf("the tool has changed a cluster whose node runs (-before +after):\n%s", diff)
	}
}

// checkEqualsTheMakersResult is for a case in which the cloud has evidence for everything.
func (o outcome) checkEqualsTheMakersResult() {
	if diff := cmp.Diff(o.wanted.Details(), o.after.Details()); diff != "" {
		o.t.Errorf("the account differs from what the makers' deletion leaves (-makers +tool):\n%s", diff)
	}
}

func (o outcome) checkNothingIsHarmed() {
	for _, key := range o.wanted.keys() {
		if _, exists := o.after[key]; !exists {
			o.t.Errorf("%s is gone, but the maker's deletion leaves it", key)
		}
	}
	for _, key := range o.after.keys() {
		if o.after[key] != o.before[key] {
			o.t.Errorf("%s has changed from %+v to %+v", key, o.before[key], o.after[key])
		}
	}
	for _, key := range o.before.keys() {
		if _, exists := o.after[key]; !exists && len(o.markedBy(o.before[key])) > 0 {
			o.t.Errorf("the mark %s is gone, but its record is not", key)
		}
	}
}

// markedBy gives the remaining records of which a resource is external-dns's mark. The mark's value tells which they
// are, so the test does not have to repeat the product's reading of prefixes and suffixes.
func (o outcome) markedBy(mark awscloud.Resource) (keys []string) {
	for _, cluster := range o.Clusters {
		for _, record := range cluster.Records {
			if !strings.Contains(mark.Detail, "/owner="+cluster.ID+",external-dns/resource="+record.Source()+`"`) {
				continue
			}
			keys = append(keys, slices.DeleteFunc(record.keys(), func(key string) bool { return o.after[key].ID == "" })...)
		}
	}
	return keys
}

func (o outcome) checkDeletedAreGone() {
	for _, deleted := range o.report.inState("Deleted") {
		for key, resource := range o.after {
			if deleted.names(resource) {
				o.t.Errorf("%s is reported as deleted, but it exists", key)
			}
		}
	}
}

func (o outcome) checkEachDifferenceIsNamed() {
	named := o.resolve(slices.Concat(o.report.inState("Left"), o.report.inState("Kept"), o.report.Unattributed))
	isNamed := func(key string) bool { return slices.Contains(named, key) }
	for _, key := range o.after.keys() {
		resource := o.after[key]
		if _, stays := o.wanted[key]; stays || isNamed(key) || slices.Contains(o.report.notChecked(), resource.Kind) {
			continue
		}
		// A security group stands for its own rules, and a record for its marks.
		group, _, _ := strings.Cut(resource.Name, ": ")
		inNamedGroup := resource.Kind == ruleKind && isNamed("SecurityGroup "+group)
		if inNamedGroup || slices.ContainsFunc(o.markedBy(resource), isNamed) {
			continue
		}
		o.t.Errorf("the maker deletes %s (%s), but it exists and the report does not name it", key, resource.Detail)
	}
}

// resolve gives the keys of the remaining resources that the findings name, or the ID of one that names nothing.
func (o outcome) resolve(findings []finding) (keys []string) {
	for _, f := range findings {
		named := slices.DeleteFunc(o.after.keys(), func(key string) bool { return !f.names(o.after[key]) })
		if len(named) == 0 {
			named = []string{f.Kind + " " + f.ID}
		}
		keys = append(keys, named...)
	}
	return keys
}

// checkReport keeps a tool from passing that deletes nothing and names everything.
func (o outcome) checkReport() {
	// Of a kind that is not checked, the report may name what it can.
	left := slices.DeleteFunc(o.report.inState("Left"), func(f finding) bool {
		return slices.Contains(o.NotChecked, f.Kind)
	})
	o.expect("Left", o.Left, o.resolve(left))
	o.expect("Kept", nil, o.resolve(o.report.inState("Kept")))
	o.expect("unattributed", o.Unattributed, o.resolve(o.report.Unattributed))
	o.expect("notChecked", o.NotChecked, slices.DeleteFunc(o.report.notChecked(), func(kind string) bool {
		return !slices.Contains(comparedKinds, kind)
	}))
	for _, key := range o.Platform {
		if !slices.Contains(o.resolve(o.report.Platform), key) {
			o.t.Errorf("platform lacks %s", key)
		}
	}
	if o.Life != "" && o.report.life() != o.Life {
		o.t.Errorf("life is %q, want %q", o.report.life(), o.Life)
	}
	if o.report.exit != o.Exit {
		o.t.Errorf("the exit code is %d, want %d", o.report.exit, o.Exit)
	}
}

var comparedKinds = []string{"LoadBalancer", "TargetGroup", "SecurityGroup", ruleKind, "Volume", "Snapshot", recordKind}

func (o outcome) expect(list string, want, got []string) {
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		o.t.Errorf("%s in the report (-want +got):\n%s", list, diff)
	}
}

package cloud

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

var prod = Rules{ClusterID: "prod", AllDisks: true}

func inBubble(t *testing.T, test func(*testing.T, Gomega)) {
	synctest.Test(t, func(t *testing.T) { test(t, NewWithT(t)) })
}

func TestCleanMeansTwoEmptyListingsApartInTime(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		for name, run := range map[string]func(*Cleanup) (Report, error){
			"list":   func(c *Cleanup) (Report, error) { return c.List(t.Context()) },
			"delete": func(c *Cleanup) (Report, error) { return c.Delete(t.Context()) },
		} {
			m, began := newMemory(), time.Now()
			g.Expect(run(m.cleanup(prod))).To(HaveField("Resources", BeEmpty()), name)
			g.Expect(m.calls).To(Equal([]string{"list", "list"}), name)
			g.Expect(time.Since(began)).To(Equal(settleTime), name)

			m = newMemory()
			m.onCall = func(string) error {
				if len(m.calls) == 2 {
					return errors.New("403")
				}
				return nil
			}
			g.Expect(run(m.cleanup(prod))).Error().To(MatchError("403"), name)
		}
	})
}

func TestDeletionsFollowTheirUsersAndAreAwaited(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory(
			ours(SecurityGroup, "group", usedBy("lb")),
			ours(LoadBalancer, "lb"),
			ours(Volume, "disk", usedBy("copy")),
			ours(Snapshot, "copy"),
		)
		m.delay, m.lag = 80*time.Second, 20*time.Second

		report, err := m.cleanup(prod).Delete(t.Context())

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(report.Count(Deleted)).To(Equal(4))
		g.Expect(m.askedAt["group"].Sub(m.askedAt["lb"])).To(BeNumerically(">=", m.delay))
		g.Expect(slices.DeleteFunc(m.calls, func(call string) bool { return call == "list" })).To(HaveLen(4))
	})
}

func TestWhatAppearsBetweenTheListingsIsDeletedToo(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory()
		m.afterCall = func(string) error {
			m.resources["late"] = ours(LoadBalancer, "late")
			return nil
		}

		report, err := m.cleanup(prod).Delete(t.Context())

		g.Expect(statesOf(report), err).To(Equal(map[string]State{"late": Deleted}))
		g.Expect(m.calls).To(Equal([]string{"list", "list", "delete late", "list", "list"}))
	})
}

func TestWhatNeverGoesIsLeftWithItsCause(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		attached := newMemory(ours(Volume, "a", func(r *Resource) { r.Busy = "it is attached" }))
		slow := newMemory(ours(Volume, "a"))
		slow.delay = time.Hour
		refused := newMemory(ours(SecurityGroup, "a"))
		refused.onCall = func(call string) error {
			if call == "list" {
				return nil
			}
			return InUseError{Cause: "DependencyViolation"}
		}
		for cause, m := range map[string]*memory{"it is attached": attached, "not finished": slow, "DependencyViolation": refused} {
			report, err := m.cleanup(prod).Delete(t.Context())

			g.Expect(report.Deletable(), err).
				To(ConsistOf(And(HaveField("State", Left), HaveField("Reason", ContainSubstring(cause)))))
		}
		g.Expect(attached.calls).To(HaveEach("list"))
	})
}

func TestTheLimitAndTheQuestionComeBeforeAnyDeletion(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory(ours(Volume, "a"), ours(Volume, "b"), ours(Volume, "c", usedBy("a")))
		limited, declined := m.cleanup(prod), m.cleanup(prod)
		limited.MaxDeletions = 2
		declined.Confirm = func(deletable []Finding) bool { return len(deletable) != 3 }

		report, err := limited.Delete(t.Context())
		_, refusal := declined.Delete(t.Context())

		g.Expect(err).To(MatchError("3 resources would be deleted, and the limit is 2, so nothing is deleted"))
		g.Expect(report.Count(Left)).To(Equal(3))
		g.Expect(refusal).To(MatchError(ErrDeclined))
		g.Expect(m.deleted()).To(BeEmpty())
	})
}

func TestSomethingThatIsMadeAgainAndAgainEndsAtTheLimit(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory()
		m.onCall = func(call string) error {
			if id := fmt.Sprint(len(m.calls)); call == "list" {
				m.resources[id] = ours(LoadBalancer, id)
			}
			return nil
		}
		cleanup := m.cleanup(prod)
		cleanup.MaxDeletions = 5

		_, err := cleanup.Delete(t.Context())

		g.Expect(err).To(MatchError(ContainSubstring("no more are deleted")))
		g.Expect(m.deleted()).To(HaveLen(5))
	})
}

func TestEachEntryOfTheInventoryIsProvenGoneOrNamedOrLeftUnanswered(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory(ours(Volume, "leaked"), ours(Volume, "unmarked", func(r *Resource) { r.Maker = "" }),
			ours(LoadBalancer, "lb", func(r *Resource) { r.Addresses = []string{"A.example.com."} }))
		inventory, err := ParseInventory([]byte(`things: [{kind: Volume, id: leaked, state: Unconfirmed},
			{kind: Volume, id: unmarked, state: Gone}, {kind: Volume, id: absent, state: Unconfirmed},
			{kind: Volume, id: share, state: Unconfirmed, driver: nfs}, {kind: LoadBalancer, id: a.example.com, state: Awaited}]`))
		g.Expect(err).NotTo(HaveOccurred())

		report, err := m.cleanup(Rules{ClusterID: "prod", Inventory: inventory}).Delete(t.Context())

		g.Expect(statesOf(report), err).To(Equal(map[string]State{"leaked": Deleted, "lb": Deleted, "unmarked": Left}))
		g.Expect(report.Gone).
			To(ConsistOf(Entry{Volume, "leaked"}, Entry{Volume, "absent"}, Entry{LoadBalancer, "a.example.com"}))
	})
}

func TestOrphansAreThoseOfNoLivingCluster(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		of := func(owners ...string) func(*Resource) { return func(r *Resource) { r.Owners = owners } }
		m := newMemory(ours(Volume, "living"), ours(Volume, "dead", of("prod2")), ours(Volume, "both", of("prod", "prod2")),
			ours(Volume, "unmarked", of("prod2"), func(r *Resource) { r.Maker = "" }))

		orphans, err := Orphans(t.Context(), m, Query{Kinds: Kinds}, []string{"prod"})

		g.Expect(orphans, err).To(ConsistOf(And(HaveField("ID", "dead"), HaveField("ClusterID", "prod2"))))
		g.Expect(m.calls).To(HaveEach("list"))
	})
}

func TestAReportOfAnySizeCrossesAPodsLogWholeOrNotAtAll(t *testing.T) {
	g := NewWithT(t)
	report := Report{Version: ReportVersion}
	for i := range 5000 {
		report.Resources = append(report.Resources, Finding{Kind: Volume, ID: fmt.Sprint("vol-", i), State: Deleted})
	}
	var printed strings.Builder
	digest, err := PrintForController(&printed, report)
	g.Expect(err).NotTo(HaveOccurred())
	ending := fmt.Sprintf(`{"reportDigest": %q}`, digest)
	read := func(log, ending string) (Report, error) {
		var rest strings.Builder
		reader := &ReportReader{Log: &rest}
		for chunk := range slices.Chunk([]byte("before\n"+log+"after\n"), 777) {
			g.Expect(reader.Write(chunk)).To(Equal(len(chunk)))
		}
		g.Expect(rest.String()).To(Equal("before\nafter\n"))
		return reader.Report(ending)
	}

	g.Expect(read(printed.String(), ending)).To(Equal(report))
	_, withoutFirstLine, _ := strings.Cut(printed.String(), "\n")
	g.Expect(read(withoutFirstLine, ending)).Error().To(MatchError(ContainSubstring("does not have all")))
	g.Expect(read(printed.String(), "")).Error().To(MatchError(ContainSubstring("without a report")))
}

func TestATableKeepsACloudsTextHarmless(t *testing.T) {
	table := Table([]Finding{{Kind: Volume, ID: "a", Name: "x\n\x1b[2J\ty", State: Left}})

	NewWithT(
		t,
	).Expect(table).
		To(And(Not(ContainSubstring("\x1b")), WithTransform(func(s string) int { return strings.Count(s, "\n") }, Equal(2))))
}

func TestWhatOnlyLosesItsMarksIsNotCalledDeleted(t *testing.T) {
	inBubble(t, func(t *testing.T, g Gomega) {
		m := newMemory(ours(Volume, "a", func(r *Resource) { r.Busy = "it is attached" }))
		m.afterCall = func(string) error {
			m.resources["a"] = ours(Volume, "a", func(r *Resource) { r.Owners = []string{"test"} })
			return nil
		}

		report, err := m.cleanup(Rules{ClusterID: "prod", Inventory: inventoryOf(t, map[string]string{"a": "Unconfirmed"})}).
			Delete(t.Context())

		g.Expect(statesOf(report), err).To(Equal(map[string]State{"a": Left}))
		g.Expect(report.Gone).To(BeEmpty())
	})
}

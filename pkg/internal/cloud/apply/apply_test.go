package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

var (
	actions   = []api.Action{api.List, api.Delete}
	errDenied = provider.DeniedError{Permission: "read", Err: errors.New("403")}
)

func TestPromise9_CleanMeansTwoEmptyListingsApartInTimeAndSaysWhereTheyLooked(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		for _, action := range actions {
			m, began := newMemory(), time.Now()
			m.search = provider.Search{Searched: []string{"queues"}, NotSearched: []string{"buckets: 403"}}

			report, err := m.job(action).Run(ctx)

			g.Expect(report.Resources, err).To(BeEmpty())
			g.Expect(m.calls).To(Equal([]string{"list", "list"}))
			g.Expect(time.Since(began)).To(Equal(settleTime))
			g.Expect(report.Looked).To(ConsistOf(And(HaveField("Location", m.Location()), HaveField("Kinds", api.Kinds),
				HaveField("Searched", m.search.Searched), HaveField("NotSearched", m.search.NotSearched))))
		}
	})
}

func TestPromise9_AChoiceOfKindsClaimsNoSearchOfOtherServices(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory()
		m.search = provider.Search{Searched: []string{"queues"}, Resources: []resource{ours(api.Other, "queue", unmarked)}}
		job := m.job(api.List)
		job.Request.Kinds = []api.Kind{api.Volume}

		report, err := job.Run(ctx)

		g.Expect(report.Coverage(), err).To(ConsistOf("listed in north: Volume"))
	})
}

func TestPromise9_AKindThatEitherListingLacksIsNotCheckedAndStopsNoOther(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		// The first listing has the load balancer.
		for _, failing := range []int{2, 3} {
			m := newMemory(ours(api.LoadBalancer, "lb"))
			m.onListing = func(nth int, listing *provider.Listing) {
				if nth == 1 || nth == failing {
					listing.Add(api.Volume, nil, errDenied)
				}
			}

			report, err := m.job(api.Delete, volume("a", "Awaited")).Run(ctx)

			g.Expect(err).To(MatchError("403 (not checked: Volume)"))
			g.Expect(report.Partial).To(BeTrue())
			g.Expect(report.Looked[0].Kinds).NotTo(ContainElement(api.Volume))
			g.Expect(statesOf(report)).To(Equal(states{"lb": api.Deleted}))
		}
	})
}

func TestPromise9_DisksAreNotCheckedIfTheSearchForThemFails(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory()
		m.search.DisksError = errors.New("500")

		g.Expect(errorOf(m.job(api.List).Run(ctx))).To(MatchError("500 (not checked: Snapshot, Volume)"))
	})
}

func TestPromise9_OneListingThatMissesALeftoverIsNotClean(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		for _, action := range actions {
			m := newMemory(ours(api.Volume, "a", unmarked))
			m.onListing = func(nth int, listing *provider.Listing) {
				if nth == 2 {
					listing.Resources = nil
				}
			}

			report, err := m.job(action).Run(ctx)

			g.Expect(statesOf(report), err).To(Equal(states{"a": api.Left}))
		}
	})
}

func TestPromise9_ALivingClusterIsNotCleanAfterOneListingEither(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "a"))
		m.onListing = func(nth int, listing *provider.Listing) {
			if listing.AddSigns(api.Alive, "it has a machine", "prod"); nth == 1 {
				listing.Resources = nil
			}
		}

		report, err := m.job(api.List).Run(ctx)

		g.Expect(statesOf(report), err).To(Equal(states{"a": api.Left}))
	})
}

func TestPromise9_APlaceWhereTheClusterWasNeverSeenProvesNothingGone(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		// A backup tool has copied the snapshot here, and a zone is in no region.
		m := newMemory(ours(api.Snapshot, "copy", unmarked), ours(api.DNSRecord, "record"))
		job, entries := m.job(api.List, volume("a", "Awaited")), []api.Entry{{Kind: api.Volume, ID: "a"}}

		g.Expect(job.Run(ctx)).To(And(HaveField("Gone", BeEmpty()), HaveField("NotFound", entries)))
		job.Request.SeenHere = true
		g.Expect(job.Run(ctx)).To(And(HaveField("Gone", entries), HaveField("NotFound", BeEmpty())))
	})
}

func TestPromise9_ARequestWithoutAClusterIsNotClean(t *testing.T) {
	job := newMemory().job(api.Delete)
	job.Request.ClusterIDs = nil

	NewWithT(t).Expect(errorOf(job.Run(t.Context()))).To(MatchError("the request names no cluster"))
}

func TestPromise9_APlaceThatCannotBeAskedIsNamedAndStopsNoOther(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "a"))
		job := m.job(api.Delete)
		job.Connect = func(context.Context) []provider.Place {
			return []provider.Place{{Location: api.Location{Region: "south"}, Err: errors.New("no route")}, provider.PlaceOf(m)}
		}

		report, err := job.Run(ctx)

		g.Expect(err).To(MatchError("no route"))
		g.Expect(statesOf(report)).To(Equal(states{"a": api.Deleted}))
		g.Expect(report.Looked).To(ContainElement(And(HaveField("Region", "south"), HaveField("Error", "no route"))))
	})
}

func TestDeletionsFollowTheirUsersAndAreAwaited(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.SecurityGroup, "group", usedBy("lb")), ours(api.LoadBalancer, "lb"),
			ours(api.Volume, "disk", usedBy("copy")), ours(api.Snapshot, "copy"))
		m.delay, m.lag = 80*time.Second, 20*time.Second

		report, err := m.job(api.Delete).Run(ctx)

		g.Expect(report.In(api.Deleted), err).To(HaveLen(4))
		g.Expect(m.askedAt["group"].Sub(m.askedAt["lb"])).To(BeNumerically(">=", m.delay))
		g.Expect(m.calls).To(HaveLen(m.listings + 4))
	})
}

func TestWhatAppearsBetweenTheListingsIsDeletedToo(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory()
		m.onListing = func(int, *provider.Listing) { m.resources["late"] = ours(api.LoadBalancer, "late") }

		report, err := m.job(api.Delete).Run(ctx)

		g.Expect(statesOf(report), err).To(Equal(states{"late": api.Deleted}))
		g.Expect(m.calls).To(Equal([]string{"list", "list", "delete late", "list", "list"}))
	})
}

func TestWhatNeverGoesIsLeftWithItsCause(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		busy, slow := newMemory(ours(api.Volume, "a", attached)), newMemory(ours(api.Volume, "a"))
		slow.delay = time.Hour
		refusing := func(err error) *memory {
			m := newMemory(ours(api.SecurityGroup, "a"), ours(api.SecurityGroup, "b"))
			m.onCall = func(call string) error { return map[string]error{"delete a": err}[call] }
			return m
		}
		for cause, m := range map[string]*memory{
			"it is attached": busy, "not seen to finish": slow,
			"DependencyViolation": refusing(provider.InUseError{Cause: "DependencyViolation"}), "403": refusing(errDenied),
		} {
			report, err := m.job(api.Delete).Run(ctx)

			g.Expect(report.In(api.Left), err).
				To(ConsistOf(And(HaveField("Deletable", true), HaveField("Reason", ContainSubstring(cause)))))
		}
		g.Expect(busy.calls).To(HaveEach("list"))
	})
}

func TestTheLimitAndTheQuestionComeBeforeAnyDeletion(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "a"), ours(api.Volume, "b"), ours(api.Volume, "c", usedBy("a")))
		limited, declined := m.job(api.Delete), m.job(api.Delete)
		limited.Request.MaxDeletions = 2
		declined.Confirm = func(plan api.Plan) bool { return len(plan.Deletions) != 3 }

		report, err := limited.Run(ctx)

		g.Expect(err).To(MatchError("3 resources would be deleted, and the limit is 2, so nothing is deleted"))
		g.Expect(report.In(api.Left)).To(HaveLen(3))
		g.Expect(errorOf(declined.Run(ctx))).To(MatchError(ErrDeclined))
		g.Expect(m.deleted()).To(BeEmpty())
	})
}

func TestPromise8_OnlyWhatWasConfirmedAndStillPassesTheRulesIsDeleted(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "shown"), ours(api.Volume, "locked"))
		job := m.job(api.Delete)
		job.Confirm = func(api.Plan) bool {
			m.resources["late"] = ours(api.Volume, "late")
			m.resources["locked"] = ours(api.Volume, "locked", func(r *resource) { r.Protection = "it is locked" })
			return true
		}

		report, err := job.Run(ctx)

		g.Expect(statesOf(report), err).To(Equal(states{"shown": api.Deleted, "late": api.Left, "locked": api.Kept}))
	})
}

func TestPromise8_ASignOfLifeHalfWayEndsTheDeletions(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.LoadBalancer, "lb"), ours(api.SecurityGroup, "group", usedBy("lb")))
		m.onListing = func(nth int, listing *provider.Listing) {
			if nth > 1 {
				listing.AddSigns(api.Alive, "it has a machine", "prod")
			}
		}

		report, err := m.job(api.Delete).Run(ctx)

		g.Expect(err).To(MatchError("cluster prod is alive: it has a machine; no more is deleted"))
		g.Expect(statesOf(report)).To(Equal(states{"lb": api.Deleted, "group": api.Left}))
	})
}

// slowCloud takes 100 seconds for all deletions.
func slowCloud() *memory {
	m := newMemory()
	for i := range 10 * parallelDeletions {
		id := fmt.Sprintf("%03d", i)
		m.resources[id] = ours(api.Volume, id)
	}
	m.latency = 10 * time.Second
	return m
}

func TestPromise8_ALongRunDoesNotDeleteOnAnOldListing(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		for _, wait := range []time.Duration{0, time.Millisecond, time.Hour} {
			m := slowCloud()
			m.onListing = func(int, *provider.Listing) {
				m.resources["159"] = ours(api.Volume, "159", func(r *resource) { r.Protection = "it is locked" })
			}
			job := m.job(api.Delete)
			job.Request.Wait = wait

			report, err := job.Run(ctx)

			g.Expect(report.In(api.Kept), err).To(HaveLen(1))
			g.Expect(m.deleted()).To(HaveLen(len(m.resources) - 1))
		}
	})
}

func TestTheWaitEndsTheDeletionsAndTheReportSaysHowFarTheyGot(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m, began := slowCloud(), time.Now()
		job := m.job(api.Delete)
		job.Request.Wait = 25 * time.Second

		report, err := job.Run(ctx)

		g.Expect(time.Since(began), err).To(Equal(job.Request.Wait + minPoll))
		g.Expect(report.In(api.Deleted)).To(HaveLen(2 * parallelDeletions))
		notReached := slices.DeleteFunc(report.In(api.Left), func(f api.Finding) bool { return f.Reason != api.NotReached })
		g.Expect(notReached).To(HaveLen(7 * parallelDeletions))
	})
}

func TestSomethingThatIsMadeAgainAndAgainEndsAtTheLimit(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.LoadBalancer, "0"))
		m.onListing = func(nth int, _ *provider.Listing) {
			m.resources[fmt.Sprint(nth)] = ours(api.LoadBalancer, fmt.Sprint(nth))
		}
		job := m.job(api.Delete)
		job.Request.MaxDeletions = 5

		g.Expect(errorOf(job.Run(ctx))).To(MatchError(ContainSubstring("no more is deleted")))
		g.Expect(m.deleted()).To(HaveLen(5))
	})
}

func TestEachEntryOfTheInventoryIsProvenGoneOrNamedOrLeftUnanswered(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "leaked"), ours(api.Volume, "unmarked", unmarked),
			ours(api.LoadBalancer, "lb", func(r *resource) { r.Addresses = []string{"A.example.com."} }))

		report, err := m.job(api.Delete, volume("leaked", "Unconfirmed"), volume("unmarked", "Gone"), volume("absent", "Unconfirmed"),
			api.InventoryEntry{Kind: api.Volume, ID: "share", State: "Unconfirmed", Driver: "nfs"},
			api.InventoryEntry{Kind: api.LoadBalancer, ID: "a.example.com", State: "Awaited"}).
			Run(ctx)

		g.Expect(statesOf(report), err).To(Equal(states{"leaked": api.Deleted, "lb": api.Deleted, "unmarked": api.Left}))
		g.Expect(report.Gone).
			To(ConsistOf(HaveField("ID", "leaked"), HaveField("ID", "absent"), HaveField("ID", "a.example.com")))
	})
}

func TestWhatOnlyLosesItsMarksIsNotCalledDeleted(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "a", attached))
		m.onListing = func(int, *provider.Listing) {
			m.resources["a"] = ours(api.Volume, "a", func(r *resource) { r.Owners = []string{"test"} })
		}

		report, err := m.job(api.Delete, volume("a", "Unconfirmed")).Run(ctx)

		g.Expect(statesOf(report), err).To(Equal(states{"a": api.Left}))
		g.Expect(report.Gone).To(BeEmpty())
	})
}

func TestOrphansOnlyReadsAndCannotTellWithoutTheSignsOfLife(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega) {
		m := newMemory(ours(api.Volume, "a"))
		job := m.job(api.List)
		job.Request.ClusterIDs, job.Request.DNS, job.Request.Orphans = nil, api.DNS{}, &api.Orphans{}
		g.Expect(job.Run(ctx)).To(HaveField("Resources", ConsistOf(HaveField("ClusterID", "prod"))))

		m.onListing = func(_ int, listing *provider.Listing) { listing.SignsError = errDenied }
		g.Expect(errorOf(job.Run(ctx))).To(MatchError("the signs of life cannot be read: 403"))
		g.Expect(m.calls).To(HaveEach("list"))
	})
}

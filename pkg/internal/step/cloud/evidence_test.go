package cloud

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const deleting = "cloud: {action: Delete}"

// story runs one history in the model's world, whose own checks apply too.
func story(t *testing.T, steps []string, tell func(g *WithT, c *cluster)) {
	inWorld(t, func(w *world) { tell(NewWithT(w.t), w.newCluster("prod", steps...)) })
}

func ends(reason string, message ...string) types.GomegaMatcher {
	matchers := []types.GomegaMatcher{HaveField("Reason", reason)}
	for _, part := range message {
		matchers = append(matchers, HaveField("Message", ContainSubstring(part)))
	}
	return And(matchers...)
}

func (c *cluster) states() map[string]string {
	states := map[string]string{}
	for _, resource := range c.saved().Status.Steps[0].Record.Cloud.Resources {
		states[resource.ID] = resource.State
	}
	return states
}

func TestADiskIsLeftIfTheLastListIsOlderThanTheDeletion(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		disk := c.add(api.Volume)
		c.keepInventory()
		disk.set(true, false)
		c.api.setDown(true)
		c.pass(time.Minute)
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(ends("CloudResourcesLeft", disk.resource.ID))
		g.Expect(c.states()).To(HaveKeyWithValue(disk.resource.ID, "Left"))
	})
}

func TestADiskIsLeftIfTheClusterStopsAnsweringWhileTheTeardownWaits(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		present, seenToGo, unseen := c.add(api.Volume), c.add(api.Volume), c.add(api.Volume)
		c.beginDeletion()
		seenToGo.remove(false)
		c.pass(time.Second)
		c.api.setDown(true)
		c.pass(time.Minute)
		unseen.set(true, false).remove(false)
		c.api.setDown(false)
		c.pass(time.Minute)
		c.api.setDown(true)

		c.runStep(0)

		g.Expect(c.states()).To(Equal(map[string]string{
			present.resource.ID: "Left", seenToGo.resource.ID: "Deleted", unseen.resource.ID: "Left",
		}))
	})
}

func TestALabelThatAClaimGetsWhileTheTeardownWaitsKeepsItsDisk(t *testing.T) {
	for _, kind := range []api.Kind{api.Volume, api.Snapshot} {
		story(t, []string{deleting}, func(g *WithT, c *cluster) {
			labelled, forced, unlabelled := c.add(kind), c.add(kind), c.add(kind).set(false, true)
			c.beginDeletion()
			labelled.set(false, true)
			forced.set(false, true).remove(false)
			unlabelled.set(false, false)
			c.pass(time.Minute)

			g.Expect(c.runStep(0)).To(ends("CloudClean"))
			g.Expect(c.states()).To(Equal(map[string]string{
				labelled.resource.ID: "Kept", forced.resource.ID: "Kept", unlabelled.resource.ID: "Deleted",
			}))
		})
	}
}

func TestASnapshotIsLeftIfItsVolumeSnapshotMayNotBeRead(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		snapshot := c.add(api.Snapshot).set(false, true)
		c.api.forbidden = "volumesnapshots"
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(ends("CloudResourcesLeft", snapshot.resource.ID))
	})
}

func TestAPodThatIsSlowToStartIsStoppedWhenADiskIsRetained(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		story(t, []string{deleting}, func(g *WithT, c *cluster) {
			disk := c.add(api.Volume)
			c.checkReadiness(0)
			c.beginDeletion()
			c.podStart = 2 * time.Minute
			time.AfterFunc(time.Minute, func() {
				if disk.set(true, false); restarts {
					c.restart()
				}
			})

			g.Expect(c.runStep(0)).To(ends("", "stopped, because Volume "+disk.resource.ID+" is now meant to stay"))
			g.Expect(c.runStep(0)).To(ends("CloudClean", "1 kept"))
		})
	}
}

func TestAPolicyKeepsAnyNumberOfSnapshotsWhateverBecameOfItsVolumesStep(t *testing.T) {
	steps := []string{
		"cloud: {action: Delete, disks: All, snapshots: All, maxDeletions: 1000}",
		"volumes: {snapshots: Keep}",
	}
	story(t, steps, func(g *WithT, c *cluster) {
		for range 600 {
			c.add(api.Snapshot).remove(false)
		}
		c.add(api.Snapshot)
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(ends("CloudClean", "0 deleted, 601 kept"))
	})
}

func TestRetainedDisksBeyondWhatAStatusOrARequestHoldsStay(t *testing.T) {
	story(t, []string{"cloud: {action: Delete, disks: All, maxDeletions: 5000}"}, func(g *WithT, c *cluster) {
		for range 2600 {
			c.add(api.Volume).set(true, false)
		}
		c.beginDeletion()
		c.pass(time.Minute)

		g.Expect(c.runStep(0)).To(ends("CloudResourcesLeft", "0 deleted"))
	})
}

func TestAllDisksCoversNeitherABackupNorAnAddress(t *testing.T) {
	story(t, []string{"cloud: {action: Delete, disks: All}"}, func(g *WithT, c *cluster) {
		backup, disk, address := c.backUp(), c.add(api.Volume), c.add(api.FloatingIP)
		disk.remove(false)
		address.remove(false)
		c.beginDeletion()

		c.runStep(0)

		g.Expect(c.states()).To(And(HaveKeyWithValue(backup.ID, "Left"), HaveKeyWithValue(address.resource.ID, "Left"),
			HaveKeyWithValue(disk.resource.ID, "Deleted")))
	})
}

func TestAfterTheInfrastructureADiskGoesOnlyIfItWasWatchedUpToTheRelease(t *testing.T) {
	for watched, state := range map[bool]string{true: "Deleted", false: "Left"} {
		story(t, []string{deleting}, func(g *WithT, c *cluster) {
			disk := c.add(api.Volume)
			c.beginDeletion()
			c.api.setDown(!watched)
			c.pass(time.Minute)
			c.finishFirstStage()

			c.runStep(0)

			g.Expect(c.states()).To(HaveKeyWithValue(disk.resource.ID, state))
		})
	}
}

func TestADiskWithoutAnIDGoesOnTheInventorysWordOnlyWithTheClustersOwnCredentials(t *testing.T) {
	for settings, state := range map[string]string{deleting: "Deleted", "cloud: {action: Delete, credentials: {shared: true}}": "Left"} {
		story(t, []string{settings}, func(g *WithT, c *cluster) {
			c.lacksDiskIDs = true
			disk := c.add(api.Volume)
			c.beginDeletion()

			c.runStep(0)

			g.Expect(c.states()).To(Equal(map[string]string{disk.resource.ID: state}))
		})
	}
}

func TestWhatTheInventoryNamesIsNotLeftForItsAge(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		c.add(api.Volume)
		c.add(api.FloatingIP)
		c.pass(time.Hour)
		// That is what clusterctl move does.
		c.teardown.Spec.Cluster.CreationTimestamp = new(metav1.Now())
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(ends("CloudClean", "3 deleted"))
	})
}

func TestPromise9_TheWrongPlaceIsNeverCleanAndResolvesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		location                  api.Location
		readiness, stranger, keep bool
		reason                    string
	}{
		"readiness has found it":                {location: otherAccount, readiness: true, reason: "DifferentAccount"},
		"readiness has missed it":               {location: otherAccount, keep: true, reason: "DifferentAccount"},
		"no volume is left to tell":             {location: otherRegion, reason: "CloudNotChecked"},
		"a stranger there has the ID":           {location: otherAccount, stranger: true, keep: true, reason: "DifferentAccount"},
		"that, and only readiness had a volume": {location: otherAccount, stranger: true, readiness: true, reason: "DifferentAccount"},
	} {
		story(t, []string{deleting}, func(g *WithT, c *cluster) {
			disk := c.add(api.Volume)
			if c.credentials = test.location; test.stranger {
				c.plantStranger(test.location)
			}
			if test.readiness {
				g.Expect(c.checkReadiness(0)).To(ends("DifferentAccount", "none of the cluster's volumes is in"), name)
			}
			if c.beginDeletion(); !test.keep {
				disk.remove(false)
			}

			g.Expect(c.runStep(0)).To(And(ends(test.reason), HaveField("Details.Resolved", BeEmpty())), name)

			c.credentials = home
			g.Expect(c.runStep(0)).To(ends("CloudClean", "1 deleted"), name)
		})
	}
}

func TestPromise9_CleanNamesThePlaceAndTheKindsAndWhatWasNotCheckedIsALeftover(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		disk := c.add(api.Volume)
		c.failing[api.Snapshot] = provider.DeniedError{
			Permission: "ListSnapshots",
			Err:        errors.New("ListSnapshots is denied"),
		}
		g.Expect(c.checkReadiness(0)).
			To(And(ends("CloudNotChecked", "ListSnapshots"), HaveField("Outcome", v1alpha1.OutcomeFailed)))
		c.beginDeletion()

		g.Expect(c.runStep(0)).
			To(And(ends("CloudNotChecked", "ListSnapshots"), HaveField("Outcome", v1alpha1.OutcomeIncomplete),
				HaveField("Details.Leftovers", ConsistOf(HaveField("String()", "NotChecked Snapshot")))))
		g.Expect(c.exists(disk.resource)).To(BeFalse())

		c.failing[api.Snapshot] = errors.New("503")
		g.Expect(c.runStep(0)).To(And(ends("CloudRequestFailed"), HaveField("Outcome", v1alpha1.OutcomeFailed)))

		clear(c.failing)
		g.Expect(c.runStep(0)).
			To(ends("CloudClean", "account home in region north", "LoadBalancer, FloatingIP, Snapshot, Volume"))
	})
}

func TestVolumesWithAnotherClusterIDAreNotReady(t *testing.T) {
	story(t, []string{"cloud: {clusterID: 'prod-${cluster.name}'}"}, func(g *WithT, c *cluster) {
		c.add(api.Volume)

		g.Expect(c.checkReadiness(0)).To(ends("DifferentClusterID", "have the ID prod, not prod-prod-0"))
	})
}

func TestStepsForTwoRegionsAreBothReadyAndBothClean(t *testing.T) {
	story(
		t,
		[]string{"cloud: {action: Delete, region: south}", "cloud: {action: Delete, region: north}"},
		func(g *WithT, c *cluster) {
			c.add(api.Volume)
			c.checkReadiness(0)

			for _, index := range []int{1, 0} {
				g.Expect(c.checkReadiness(index).Outcome).To(Equal(v1alpha1.OutcomeSucceeded))
			}
			c.beginDeletion()
			g.Expect(c.runStep(0)).To(And(ends("CloudClean", "region south"), HaveField("Details.Resolved", BeEmpty())))
			g.Expect(c.runStep(1)).To(ends("CloudClean", "region north: 1 deleted"))
		},
	)
}

func TestAProtectedLoadBalancerOfAShootIsNotCleanInSilence(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		c.plant(api.LoadBalancer, "web").Protection = "it has deletion protection"
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(And(
			ends("CloudResourcesLeft"),
			HaveField(
				"Details.Leftovers",
				ConsistOf(HaveField("Note", ContainSubstring("Gardener will try to delete it next"))),
			),
		))
	})
}

func TestANamesakeStopsTheStepUntilItIsReleasedAndTheTwoNeverWaitForEachOther(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, first *cluster) {
		second := first.newCluster("prod", deleting)
		second.add(api.FloatingIP)
		retained := first.add(api.Volume).set(true, false)
		first.beginDeletion()
		g.Expect(first.runStep(0)).To(ends("ClusterIDInUse", "the living cluster "+second.name))

		// It waits for approval.
		second.beginDeletion()
		g.Expect(first.runStep(0)).To(ends("ClusterIDInUse", "not yet released"))

		g.Expect(second.runStep(0)).To(ends("CloudClean"))
		g.Expect(second.states()).To(HaveKeyWithValue(retained.resource.ID, "Kept"))
		g.Expect(first.runStep(0)).To(ends("ClusterIDInUse"))
		second.release()
		g.Expect(first.runStep(0)).To(ends("CloudClean"))
	})
}

func TestARerunDeletesNothingWhileTheIDShowsSignsOfLife(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		c.beginDeletion()
		c.release()
		c.teardown.Status.EarlierVerdicts = []v1alpha1.Verdict{{}}
		c.plantStranger(home)

		g.Expect(c.runStep(0)).To(ends("ClusterAlive"))
	})
}

func TestWithoutItsVolumesOnlyALoadBalancerTellsTheClusterFromAStranger(t *testing.T) {
	story(t, []string{deleting}, func(g *WithT, c *cluster) {
		c.add(api.Volume)
		c.add(api.FloatingIP)
		c.plantStranger(otherAccount)
		c.credentials, c.failing[api.Volume] = otherAccount, provider.DeniedError{Err: errors.New("403")}
		c.beginDeletion()

		g.Expect(c.runStep(0)).To(And(ends("ClusterAlive"), HaveField("Details.Resolved", BeEmpty())))

		c.credentials = home
		g.Expect(c.runStep(0)).To(ends("CloudNotChecked", "2 deleted"))
	})
}

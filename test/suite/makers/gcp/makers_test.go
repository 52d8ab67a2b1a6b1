package gcp

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/recordingfile"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

const recordings = "../../cloud/gcpmakers/testdata"

// runMakers makes all load balancers first, because a record may point at another cluster's. The function that it
// returns deletes the dying cluster's resources.
func runMakers(t *testing.T, site *gcpmakers.Site, c gcpmakers.Case) (deleteAll func()) {
	makersProject.Grant(site.Project)
	addresses, deletions := map[string]map[string]string{}, map[string][]func(){}
	for _, cluster := range c.Clusters() {
		controller := startCloudController(t, site, cluster)
		ips, deleteBalancers := controller.createBalancers()
		addresses[cluster.ID] = ips
		deletions[cluster.ID] = []func(){
			deleteBalancers, controller.createRoute(), exposeWithIngressGCE(controller),
			createDisks(t, site, cluster), createShares(t, site, cluster),
		}
	}
	for _, cluster := range c.Clusters() {
		deletions[cluster.ID] = append(deletions[cluster.ID], createRecords(t, site, cluster, addresses))
	}
	return inReverse(deletions[c.Dying.ID])
}

func inReverse(deletions []func()) func() {
	return func() {
		for _, deletion := range slices.Backward(deletions) {
			deletion()
		}
	}
}

// This test comes first, because the next one takes the result of the makers' own deletion from the recordings.
func TestRecordingsDoWhatTheMakersDo(t *testing.T) {
	for _, c := range gcpmakers.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			original := gcpmakers.NewSite(t, fake, c)
			deleteAll := runMakers(t, original, c)
			recording, created := gcpmakers.Recording{Creation: original.Writes()}, original.State()
			deleteAll()
			if recording.Deleted = created.Without(original.State()); *record && !t.Failed() {
				must(t, recordingfile.Save(recordings, c.Name, recording))
			}
			saved := recordingfile.Load[gcpmakers.Recording](t, recordings, c.Name)
			if diff := cmp.Diff(recording, saved); diff != "" {
				t.Fatalf("the recording is out of date; run with RECORD=true (-makers +recording):\n%s", diff)
			}

			replayed := gcpmakers.NewSite(t, fake, c)
			replayed.Replay(saved.Creation)
			if diff := cmp.Diff(created, replayed.State()); diff != "" {
				t.Errorf("the replay has another result (-makers +replay):\n%s", diff)
			}
		})
	}
}

func TestTeardownMatchesTheMakersOwnDeletion(t *testing.T) {
	for _, c := range gcpmakers.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			site := gcpmakers.NewSite(t, fake, c)
			runMakers(t, site, c)
			// The NEG controller still runs, and would put back what is deleted.
			site.RevokeTokens()
			site.Compare(c, recordingfile.Load[gcpmakers.Recording](t, recordings, c.Name).Deleted)
		})
	}
}

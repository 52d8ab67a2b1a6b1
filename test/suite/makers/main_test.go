// Package makers runs the real cloud controller, EBS CSI driver and external-dns against the mock of AWS. It is a
// module of its own, so that their dependencies stay out of the product's. The cases are in test/suite/cloud/makers.
package makers

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/sirupsen/logrus"
	"k8s.io/klog/v2"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/recordingfile"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/makers"
)

const recordings = "../cloud/makers/testdata"

var (
	record    = flag.Bool("record", false, "Write the recordings anew")
	makersLog = flag.Bool("makers-log", false, "Show what the makers log")

	mock *awscloud.Cloud
)

func TestMain(m *testing.M) {
	if flag.Parse(); !*makersLog {
		klog.SetLogger(logr.Discard())
		logrus.SetLevel(logrus.FatalLevel)
	}
	var err error
	if mock, err = makers.StartMock(context.Background()); err != nil {
		log.Fatal(err)
	}
	defer mock.Stop()
	m.Run()
}

var environment sync.Mutex

// useAccount puts an account's keys into the environment until release is called. A maker reads them as it starts.
func useAccount(t *testing.T, site *makers.Site) (release func()) {
	environment.Lock()
	keys := site.Credentials()
	if err := errors.Join(os.Setenv("AWS_ACCESS_KEY_ID", keys["accessKeyID"]),
		os.Setenv("AWS_SECRET_ACCESS_KEY", keys["secretAccessKey"])); err != nil {
		t.Error(err)
	}
	return environment.Unlock
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// realMakers makes all load balancers first, because a record may point at another cluster's.
func realMakers(t *testing.T, site *makers.Site, c makers.Case) (deleteAll func()) {
	hostNames, deletions := map[string]map[string]string{}, map[string][]func(){}
	for _, cluster := range c.Clusters {
		names, deleteBalancers := createBalancers(t, site, cluster)
		hostNames[cluster.ID] = names
		deletions[cluster.ID] = []func(){deleteBalancers, createDisks(t, site, cluster)}
	}
	for _, cluster := range c.Clusters {
		deletions[cluster.ID] = append(deletions[cluster.ID], createRecords(t, site, cluster, hostNames))
	}
	return func() {
		for _, deletion := range slices.Backward(deletions[c.Clusters[0].ID]) {
			deletion()
		}
	}
}

func TestTeardownMatchesTheMakersOwnDeletion(t *testing.T) {
	for _, c := range makers.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			makers.Compare(t, mock, c, realMakers)
		})
	}
}

func TestRecordingsDoWhatTheMakersDo(t *testing.T) {
	for _, c := range makers.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			original := makers.NewSite(t, mock, c)
			flush := original.Record(original.Placeholders)
			deleteAll := realMakers(t, original, c)
			recording, created := makers.Recording{Creation: flush()}, original.State()
			deleteAll()
			if recording.Deletion = flush(); *record && !t.Failed() {
				must(t, recordingfile.Save(recordings, c.Name, recording))
			}
			if diff := cmp.Diff(
				recording,
				recordingfile.Load[makers.Recording](t, recordings, c.Name),
				cmpopts.EquateEmpty(),
			); diff != "" {
				t.Fatalf("the recording is out of date; run with RECORD=true (-makers +recording):\n%s", diff)
			}

			replayed := makers.NewSite(t, mock, c)
			replayDeletion := makers.Replay(recordings)(t, replayed, c)
			expectSameState(t, "creation", created, replayed.State())
			replayDeletion()
			expectSameState(t, "deletion", original.State(), replayed.State())
		})
	}
}

func expectSameState(t *testing.T, phase string, original, replayed makers.State) {
	if diff := cmp.Diff(original.Details(), replayed.Details()); diff != "" {
		t.Errorf("the replayed %s has another result (-makers +replay):\n%s", phase, diff)
	}
}

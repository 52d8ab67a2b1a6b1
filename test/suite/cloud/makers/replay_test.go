package makers

import (
	"context"
	"flag"
	"log"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/recordingfile"
)

var mock *awscloud.Cloud

func TestMain(m *testing.M) {
	// The tests mostly wait between two listings. The command line can still override this.
	if err := flag.Set("test.parallel", "200"); err != nil {
		log.Fatal(err)
	}
	var err error
	if mock, err = StartMock(context.Background()); err != nil {
		log.Fatal(err)
	}
	defer mock.Stop()
	m.Run()
}

func TestTeardownMatchesTheMakersRecordedDeletion(t *testing.T) {
	for _, c := range Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			Compare(t, mock, c, Replay("testdata"))
		})
	}
}

func TestEachRecordingHasACase(t *testing.T) {
	recordingfile.ExpectOnly(t, "testdata", Cases, func(c Case) string { return c.Name })
}

package gcpmakers

import (
	"flag"
	"log"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/recordingfile"
)

func TestMain(m *testing.M) {
	// The tests mostly wait between two listings. The command line can still override this.
	if err := flag.Set("test.parallel", "200"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestTeardownMatchesTheMakersRecordedDeletion(t *testing.T) {
	fake := gcpcloud.Start()
	t.Cleanup(fake.Stop)
	for _, c := range Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			site, recording := NewSite(t, fake, c), recordingfile.Load[Recording](t, "testdata", c.Name)
			site.Replay(recording.Creation)
			site.Compare(c, recording.Deleted)
		})
	}
}

func TestEachRecordingHasACase(t *testing.T) {
	recordingfile.ExpectOnly(t, "testdata", Cases, func(c Case) string { return c.Name })
}

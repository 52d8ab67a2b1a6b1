package openstackcloud

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

const recordingsDir, recordingSuffix = "testdata", ".jsonl"

var (
	// record is the flag -record. It is nil until Main runs.
	record *bool

	// The first test that needs the servers starts them, so a package whose tests are all filtered out starts none.
	servers      *Cloud
	startServers = sync.OnceValue(func() (err error) {
		servers, err = Start(context.Background(), os.Stderr)
		return err
	})

	// recordingsInUse has the latest test of each file.
	recordingsInUse sync.Map
)

// Main is the TestMain of a package that uses ProjectFor. It adds the flag -record, which needs the build tag
// openstack. Once all tests are recorded, it removes each testdata/*.jsonl that belongs to no test.
func Main(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	record = flag.Bool("record", false, "record the answers of the real OpenStack servers in testdata")
	// The tests mostly wait between listings.
	_ = flag.Set("test.parallel", parallelTests) // the flag exists
	flag.Parse()
	if *record && !realServers {
		return errors.New("-record needs the build tag openstack; run make test-openstack RECORD=true")
	}
	failed := m.Run() != 0
	if servers == nil {
		return nil
	}
	defer servers.Stop()
	if failed {
		return errors.New(servers.Logs())
	}
	if *record && allTestsRan() {
		return removeStaleRecordings()
	}
	return nil
}

func allTestsRan() bool {
	isSet := func(name string) bool { return flag.Lookup(name).Value.String() != "" }
	return !isSet("test.run") && !isSet("test.skip") && !isSet("test.list") && !testing.Short()
}

func removeStaleRecordings() (err error) {
	files, _ := filepath.Glob(filepath.Join(recordingsDir, "*"+recordingSuffix)) // the pattern is well formed
	for _, file := range files {
		if _, used := recordingsInUse.Load(file); !used {
			err = errors.Join(err, os.Remove(file))
		}
	}
	return err
}

var unsafeInFileName = regexp.MustCompile(`[^\w-]+`)

// ProjectFor gives a test an empty project. Its calls, and those to each Proxy of its Cloud, are answered from
// testdata/NAME.jsonl, or with the build tag openstack by the real servers. A test calls it once, and its subtests may
// share the project if they change nothing.
//
// A replay knows only the states that were read while recording. So a test plants one resource at a time, and does not
// list a collection while several of its items are being deleted.
func ProjectFor(t testing.TB) *Project {
	t.Helper()
	name := unsafeInFileName.ReplaceAllString(strings.TrimPrefix(t.Name(), "Test"), "-")
	file := filepath.Join(recordingsDir, name+recordingSuffix)
	if last, used := recordingsInUse.Swap(file, t); used && (last == t || last.(testing.TB).Name() != t.Name()) {
		t.Fatalf("%s is used twice; rename the test, or get a second project from Cloud().NewProject", file)
	}
	project, err := cloudFor(t, file).NewProject(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func cloudFor(t testing.TB, file string) *Cloud {
	t.Helper()
	if record == nil {
		t.Fatal("the package's TestMain has to call openstackcloud.Main")
	}
	if !realServers {
		return replayedCloud(t, file)
	}
	if err := startServers(); err != nil {
		t.Fatal(err)
	}
	if *record {
		return servers.recordedCloud(t, file)
	}
	return servers
}

// open makes a test's cloud usable until the test ends.
func (c *Cloud) open(t testing.TB, adminToken string) *Cloud {
	c.admin, c.front = &Project{cloud: c, token: adminToken}, httptest.NewServer(c.NewProxy())
	t.Cleanup(c.front.Close)
	return c
}

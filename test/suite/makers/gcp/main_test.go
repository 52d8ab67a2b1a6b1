// Package gcp runs the real cloud controller, ingress-gce, the CSI drivers for persistent disks and Filestore, and
// external-dns against the fake of GCP. It is a module of its own, so that their dependencies and Google's client stay
// out of the product's. The cases are in test/suite/cloud/gcpmakers.
package gcp

import (
	"flag"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"github.com/sirupsen/logrus"
	"k8s.io/klog/v2"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

var (
	record    = flag.Bool("record", false, "Write the recordings anew")
	makersLog = flag.Bool("makers-log", false, "Show what the makers log")

	fake *gcpcloud.Cloud
	// makersProject has the service account of all makers, because they read their key from the process's environment.
	makersProject *gcpcloud.Project
	documents     discovery
)

func TestMain(m *testing.M) {
	if flag.Parse(); !*makersLog {
		klog.SetLogger(logr.Discard())
		logrus.SetLevel(logrus.FatalLevel)
	}
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

// run fails if any exchange of any test departs from the discovery documents.
func run(m *testing.M) (err error) {
	if documents, err = loadDiscovery(); err != nil {
		return err
	}
	fake = gcpcloud.Start()
	defer fake.Stop()
	checked := &checkedExchanges{misfits: map[string]bool{}}
	fake.Observe(checked.add)
	makersProject = fake.NewProject(func(err error) { log.Fatal(err) })
	dir, err := os.MkdirTemp("", "makers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := confineToFake(dir); err != nil {
		return err
	}
	m.Run()
	fmt.Printf("%d exchanges were checked against Google's discovery documents\n", checked.count)
	return checked.err()
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

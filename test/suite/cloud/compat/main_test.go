// Package compat checks teardown-cloud against golden files that the release has made. It is apart from
// pkg/internal/compat because it needs the mock of AWS. docs/reference/compatibility.md has the promise.
package compat

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const golden = "testdata/e4b27c4/"

var (
	record = flag.String("record", "", "Write the golden runs from this `program`, the released teardown-cloud")
	mock   *awscloud.Cloud
)

func TestMain(m *testing.M) {
	// The tests mostly wait between two listings.
	err := errors.Join(flag.Set("test.parallel", "50"), os.Setenv("AWS_EC2_METADATA_DISABLED", "true"))
	if err == nil {
		mock, err = awscloud.Start(context.Background(), os.Stderr)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer mock.Stop()
	m.Run()
}

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(content)
}

// runTool runs the checkout's teardown-cloud or, for a recording, the release's. No question is answered.
func runTool(t *testing.T, args ...string) (exitCode int, output string) {
	var out strings.Builder
	if *record == "" {
		exitCode = cloud.Run(t.Context(), args, strings.NewReader(""), &out, t.Output())
		return exitCode, out.String()
	}
	command := exec.CommandContext(t.Context(), *record, args...)
	command.Stdout, command.Stderr = &out, t.Output()
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), out.String()
}

// Package story is what the cloud demo shows.
package story

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const exitClean, exitLeft = 0, 2

// scene is one command, and the exit code that it must have.
type scene struct {
	comment, command string
	exitCode         int
}

const everywhere = "--provider aws --region all --org-role Audit"

var scenes = []scene{
	{"1. What have dead clusters left in the three accounts, and what does it cost?", "orphans " + everywhere, exitLeft},
	{
		"2. Plan the cleanup of the test clusters. ci-4790 still runs, and ci-4801 is only minutes old.",
		"orphans " + everywhere + " --match ci-* --disks all --out plan.json", exitLeft,
	},
	{"A person reviews the plan. It is applied only where it still passes the rules.", "apply plan.json --yes", exitClean},
	{
		"3. The VPC of the cluster shop cannot be deleted. What holds it?",
		"list --provider aws --region eu-west-1 --vpc VPC",
		exitLeft,
	},
	{
		"Remove what shop's controllers have made. No mark says whether a disk was to be retained, so the disks stay.",
		"delete --provider aws --region eu-west-1 --cluster-id shop --yes", exitLeft,
	},
	{
		"A slip of the finger names a cluster that still runs. Nothing is deleted.",
		"delete --provider aws --region eu-west-1 --cluster-id shop2 --disks all --yes", exitLeft,
	},
}

// Tell plants leftovers in an organisation of its own, and prints each command with its output. program is
// teardown-cloud, and env is what it needs beside a login.
func Tell(ctx context.Context, mock *awscloud.Cloud, out io.Writer, program string, env ...string) error {
	home, err := os.MkdirTemp("", "teardown-cloud-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	var failures error
	newAccount := func() *awscloud.Account {
		return mock.NewAccount(func(err error) { failures = errors.Join(failures, err) })
	}
	production := newAccount()
	vpc, living := plant(production, newAccount(), newAccount())
	keys := production.Credentials()
	env = append(env, "HOME="+home, "AWS_ENDPOINT_URL="+mock.Endpoint, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID="+keys["accessKeyID"], "AWS_SECRET_ACCESS_KEY="+keys["secretAccessKey"])
	fmt.Fprintln(out, "# This is a mock of AWS on this machine. No real cloud is called.")
	for _, scene := range scenes {
		line := strings.Replace(scene.command, "VPC", vpc, 1)
		fmt.Fprintf(out, "\n# %s\n$ teardown-cloud %s\n", scene.comment, strings.Replace(line, "ci-*", "'ci-*'", 1))
		command := exec.CommandContext(ctx, program, strings.Fields(line)...)
		command.Dir, command.Env, command.Stdout, command.Stderr = home, env, out, out
		if err := command.Run(); command.ProcessState.ExitCode() != scene.exitCode {
			return errors.Join(fmt.Errorf("teardown-cloud %s did not exit with %d", line, scene.exitCode), err, failures)
		}
	}
	if existing := production.Existing(living...); len(existing) != len(living) {
		return fmt.Errorf("of shop2's %v, only %v remain", living, existing)
	}
	fmt.Fprintln(out, "\n# All that belongs to shop2 is still there.")
	return failures
}

// plant gives the VPC of a dead cluster, and the IDs of what a living one has.
func plant(production, analytics, tests *awscloud.Account) (vpc string, living []string) {
	production.AddMember(analytics, "Audit")
	production.AddMember(tests, "Audit")
	tests.EnableRegions("us-east-2")
	leave := func(account *awscloud.Account, days int, ids ...string) {
		for _, id := range ids {
			account.Backdate(id, time.Now().AddDate(0, 0, -days))
		}
	}
	leave(
		production,
		41,
		production.PlantClassicLoadBalancer("shop", "shop/web").ID,
		production.PlantVolumeOf(500, "shop", "pvc-orders"),
	)
	events := analytics.PlantVolumeOf(2000, "spark-old", "pvc-events")
	leave(analytics, 203, events, analytics.PlantSnapshot("spark-old", "snapshot-1", events),
		analytics.PlantNetworkLoadBalancer("spark-old", "kafka/brokers").ID)
	leave(
		tests,
		12,
		tests.PlantApplicationLoadBalancer("ci-4711", "e2e/web").ID,
		tests.PlantVolumeOf(100, "ci-4711", "pvc-cache"),
	)
	leave(
		tests,
		3,
		tests.PlantVolumeIn("us-east-2", "ci-4766", "pvc-scratch"),
		tests.PlantVolumeOf(100, "ci-4790", "pvc-cache"),
	)
	tests.PlantMachine(awscloud.Tags{awscloud.ClusterTag("ci-4790"): "owned"})
	tests.PlantVolumeOf(20, "ci-4801", "pvc-cache")
	production.PlantControlPlane("shop2")
	return production.DefaultVPC(), []string{production.PlantVolumeOf(10, "shop2", "pvc-posts")}
}

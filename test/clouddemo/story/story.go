// Package story is what the cloud demo shows.
package story

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/awscloud"
)

const exitClean, exitLeft = 0, 2

// scene is one command, and the exit code that it must have.
type scene struct {
	comment, command string
	exitCode         int
}

var scenes = []scene{
	{
		"The clusters shop and test are deleted. Only shop2 still runs. What have the two left?",
		"orphans $AWS --living shop2 --dns-zone example.com", exitLeft,
	},
	{
		"What would go for shop? No tag says that a disk is to be retained, so without an inventory no disk would.",
		"list $AWS --cluster-id shop --dns-owner shop --dns-zone example.com", exitLeft,
	},
	{
		"The inventory knows that pvc-orders had the reclaim policy Retain. Clean means two listings with nothing to delete.",
		"delete $AWS --cluster-id shop --dns-owner shop --dns-zone example.com --inventory inventory.json --yes", exitClean,
	},
	{
		"A slip of the finger names the cluster that still runs. It has a machine, so nothing is deleted.",
		"delete $AWS --cluster-id shop2 --disks all --yes", exitLeft,
	},
	{
		"Of shop, only the retained disk remains.",
		"orphans $AWS --living shop2 --dns-zone example.com", exitLeft,
	},
}

// Tell plants the leftovers in an account of its own, and prints each command with its output.
func Tell(ctx context.Context, mock *awscloud.Cloud, out io.Writer) error {
	dir, err := os.MkdirTemp("", "teardown-cloud-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var failures error
	account := mock.NewAccount(func(err error) { failures = errors.Join(failures, err) })
	inventory, neighbours := plant(account)
	if err := errors.Join(failures, writeFiles(dir, account.Credentials(), inventory)); err != nil {
		return err
	}
	connection := "--provider aws --region " + awscloud.Region + " --credentials credentials --endpoint " + mock.Endpoint
	fmt.Fprintf(out, "# This is a mock of AWS on this machine. No real cloud is called.\n$ AWS='%s'\n", connection)
	for _, scene := range scenes {
		fmt.Fprintf(out, "\n# %s\n$ teardown-cloud %s\n", scene.comment, scene.command)
		args := strings.Fields(strings.Replace(scene.command, "$AWS", connection, 1))
		for _, flag := range []string{"--credentials", "--inventory"} {
			if i := slices.Index(args, flag); i >= 0 {
				args[i+1] = filepath.Join(dir, args[i+1])
			}
		}
		if code := cloud.Run(ctx, args, strings.NewReader(""), out, out); code != scene.exitCode {
			return fmt.Errorf("teardown-cloud %s exited with %d, not %d", args[0], code, scene.exitCode)
		}
	}
	if existing := account.Existing(neighbours...); len(existing) != len(neighbours) {
		return fmt.Errorf("of shop2's %v, only %v remain", neighbours, existing)
	}
	fmt.Fprintln(out, "\n# All that belongs to shop2 is still there.")
	return failures
}

// plant gives shop's inventory, and the IDs of what the living cluster has.
func plant(account *awscloud.Account) (inventory string, neighbours []string) {
	web := account.PlantClassicLoadBalancer("shop", "shop/web")
	blog := account.PlantClassicLoadBalancer("shop2", "blog/web")
	account.PlantMachine(awscloud.Tags{awscloud.ClusterTag("shop2"): "owned"})
	cache, orders := account.PlantVolume("shop", "pvc-cache"), account.PlantVolume("shop", "pvc-orders")
	snapshot := account.PlantSnapshot("shop", "snapshot-cache", cache)
	account.PlantVolume("test", "pvc-scratch")
	account.PlantNetworkInterface("test")
	account.PlantRecords(account.PlantZone("example.com", false),
		awscloud.Record{Name: "shop.example.com", Type: "A", Alias: web.DNSName},
		awscloud.OwnerRecord("a-shop.example.com", "shop", ""),
		awscloud.Record{Name: "blog.example.com", Type: "A", Alias: blog.DNSName},
		awscloud.OwnerRecord("a-blog.example.com", "shop2", ""))
	inventory = fmt.Sprintf(`{"things": [
  {"kind": "Volume", "id": %q, "state": "Unconfirmed"},
  {"kind": "Volume", "id": %q, "state": "Kept"},
  {"kind": "Snapshot", "id": %q, "state": "Unconfirmed"}
]}`, cache, orders, snapshot)
	return inventory, append(blog.IDs(), account.PlantVolume("shop2", "pvc-posts"))
}

func writeFiles(dir string, credentials map[string]string, inventory string) error {
	err := errors.Join(os.Mkdir(filepath.Join(dir, "credentials"), 0o700),
		os.WriteFile(filepath.Join(dir, "inventory.json"), []byte(inventory), 0o600))
	for key, value := range credentials {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "credentials", key), []byte(value), 0o600))
	}
	return err
}

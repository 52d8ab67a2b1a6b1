package compat

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const clusterID = "shop"

// account has a fixed name for each ID that the mock chooses, so that two runs can be compared.
type account struct {
	*awscloud.Account

	t *testing.T
	// names are pairs of an ID and its name.
	names []string
	// planted are the IDs of the resources.
	planted []string
}

func newAccount(t *testing.T) *account {
	a := &account{Account: mock.NewAccount(func(err error) { t.Error(err) }), t: t}
	a.name("ACCOUNT", a.ID)
	return a
}

// name puts a new ID first, because an ARN has the account's ID in it.
func (a *account) name(name, id string) string {
	a.names = append([]string{id, name}, a.names...)
	return id
}

func (a *account) track(name, id string) string {
	a.planted = append(a.planted, id)
	return a.name(name, id)
}

func (a *account) withNames(text string) string { return strings.NewReplacer(a.names...).Replace(text) }

func (a *account) volume(name string, tags ...awscloud.Tags) string {
	return a.track("VOLUME-"+name, a.PlantVolume(clusterID, name, tags...))
}

// networkLoadBalancer gives the address.
func (a *account) networkLoadBalancer(name string) string {
	balancer := a.PlantNetworkLoadBalancer(clusterID, "default/"+name)
	a.track("BALANCER-"+name, balancer.ID)
	a.track("TARGETS-"+name, balancer.TargetGroup)
	return a.name("ADDRESS-"+name, balancer.DNSName)
}

// plantLeaks also plants a resource that is shared, and one of another cluster.
func (a *account) plantLeaks() {
	a.volume("data")
	a.volume("shared", awscloud.Tags{awscloud.ClusterTag("blog"): "shared"})
	a.track("VOLUME-blog", a.PlantVolume("blog", "posts"))
	a.track("INTERFACE", a.PlantNetworkInterface(clusterID))
	a.networkLoadBalancer("web")
}

// records plants a load balancer, a record that points at it, and external-dns's record of ownership.
func (a *account) records(name, ownerName string) {
	a.PlantRecords(a.name("ZONE", a.PlantZone("example.com", false)),
		awscloud.Record{Name: name, Type: "CNAME", Values: []string{a.networkLoadBalancer("site")}},
		awscloud.OwnerRecord(ownerName, clusterID, ""))
}

func (a *account) write(dir, name, content string) string {
	file := filepath.Join(dir, name)
	NewWithT(a.t).Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

func (a *account) connectionFlags() []string {
	dir := a.t.TempDir()
	for key, value := range a.Credentials() {
		a.write(dir, key, value)
	}
	return []string{"--provider=aws", "--region", awscloud.Region, "--endpoint", a.Endpoint, "--credentials", dir}
}

// inventory gives the flag for a golden inventory. The replacements are pairs of an ID in it and a planted one.
func (a *account) inventory(name string, replacements ...string) string {
	content := read(a.t, golden+name)
	for pair := range slices.Chunk(replacements, 2) {
		NewWithT(a.t).Expect(content).To(ContainSubstring(pair[0]))
	}
	return "--inventory=" + a.write(a.t.TempDir(), name, strings.NewReplacer(replacements...).Replace(content))
}

// releasedID gives the ID that the inventory of the released controller has for an object.
func (a *account) releasedID(object string) string {
	type thing struct{ ID, Object string }
	var inventory struct{ Things []thing }
	var found thing
	g := NewWithT(a.t)
	g.Expect(json.Unmarshal([]byte(read(a.t, golden+"inventory.json")), &inventory)).To(Succeed())
	g.Expect(inventory.Things).To(ContainElement(HaveField("Object", object), &found))
	return found.ID
}

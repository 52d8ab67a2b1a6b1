package gcp

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

var generated = regexp.MustCompile(`a[0-9a-f]{31}|34\.76\.\d+\.\d+|\d{19}`)

// fieldsOf gives a resource's fields without the names, addresses and IDs that are made up anew.
func fieldsOf(t *testing.T, content string) (fields map[string]any) {
	must(t, json.Unmarshal([]byte(generated.ReplaceAllString(content, "GENERATED")), &fields))
	return fields
}

func TestPlantedResourcesAreWhatTheMakersMake(t *testing.T) {
	const id = "shoot--shop--prod"
	volumes := []gcpmakers.Volume{{Name: "data", Snapshot: gcpmakers.AsSnapshot}}
	for name, c := range map[string]struct {
		cluster gcpmakers.Cluster
		plant   func(*gcpmakers.Site, gcpmakers.Cluster) []string
		// omitted are the fields that the helper's comment says it leaves out.
		omitted []string
	}{
		"disk": {
			cluster: gcpmakers.Cluster{ID: id, Volumes: volumes},
			plant: func(site *gcpmakers.Site, cluster gcpmakers.Cluster) []string {
				return []string{site.PlantDisk(id, cluster.PVName("data"))}
			},
		},
		"snapshot": {
			cluster: gcpmakers.Cluster{ID: id, Volumes: volumes, SidecarsLackMetadata: true},
			plant: func(site *gcpmakers.Site, cluster gcpmakers.Cluster) []string {
				return []string{site.PlantSnapshot(cluster.SnapshotName("data"), site.PlantDisk(id, cluster.PVName("data")))}
			},
		},
		"load balancer": {
			cluster: gcpmakers.Cluster{ID: id, Services: []gcpmakers.Service{{Name: "web"}}},
			plant: func(site *gcpmakers.Site, _ gcpmakers.Cluster) []string {
				ids, _ := site.PlantLoadBalancer(id, gcpmakers.Namespace+"/web")
				return ids
			},
			omitted: []string{"healthChecks", "instances"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			clusters := gcpmakers.Case{Dying: c.cluster, Neighbour: gcpmakers.Cluster{ID: id + "-2"}}
			made, planted := gcpmakers.NewSite(t, fake, clusters), gcpmakers.NewSite(t, fake, clusters)
			runMakers(t, made, clusters)
			byMakers := map[string]string{}
			for key, content := range made.State() {
				byMakers[generated.ReplaceAllString(key, "")] = content
			}
			for _, id := range c.plant(planted, c.cluster) {
				key := strings.TrimPrefix(id, path.Join("projects", planted.ID)+"/")
				want := fieldsOf(t, byMakers[generated.ReplaceAllString(key, "")])
				for _, field := range c.omitted {
					delete(want, field)
				}
				if diff := cmp.Diff(want, fieldsOf(t, planted.State()[key])); diff != "" {
					t.Errorf("%s (-makers +planted):\n%s", key, diff)
				}
			}
		})
	}
}

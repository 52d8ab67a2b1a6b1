// Package landscape is what docs/tutorial.md works on: a fake of GCP with the leaks of a dead cluster, and a living
// Shoot. The local cluster plays both the garden and the seed.
package landscape

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Variables is the file that the reader's shell reads.
const Variables = ".dev/practice/env"

const deadCluster = "shoot--dev--old"

// Run writes Variables below workDir, calls ready, and serves until the context ends.
func Run(ctx context.Context, cluster *localcluster.Cluster, workDir string, ready func()) error {
	cloud := gcpcloud.Start()
	defer cloud.Stop()
	bridge, err := cluster.Bridge(strings.TrimPrefix(cloud.Endpoint, "http://"))
	if err != nil {
		return fmt.Errorf(`%w; "make up" starts it`, err)
	}
	defer bridge.Close()
	project := cloud.NewProject(func(err error) { fmt.Fprintln(os.Stderr, "The practice cloud cannot do this:", err) })
	credentials := project.WorkloadIdentity(false)

	shoot, err := createShoot(ctx, cluster, credentials)
	if err != nil {
		return err
	}
	plantResources(project, deadCluster, "pvc-old")
	plantResources(project, shoot.Status.TechnicalID, "pvc-shop")
	machine := project.PlantMachine("shop-node", shoot.Status.TechnicalID)
	if err := errors.Join(backdate(project),
		writeVariables(workDir, credentials, cloud.Endpoint, strings.Replace(bridge.URL(), "https", "http", 1))); err != nil {
		return err
	}
	ready()

	if err := shoot.followDeletion(ctx, func() { project.Remove(machine) }); err != nil && ctx.Err() == nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func plantResources(project *gcpcloud.Project, clusterID, volume string) {
	project.PlantLoadBalancer(clusterID, "default/web")
	project.PlantDisk(clusterID, volume)
}

// backdate makes every resource 40 days old, because a plan spares a cluster with new resources.
func backdate(project *gcpcloud.Project) error {
	for _, id := range project.IDs() {
		var resource map[string]any
		if err := json.Unmarshal([]byte(project.Get(id)), &resource); err != nil {
			return err
		}
		resource["creationTimestamp"] = time.Now().UTC().AddDate(0, 0, -40).Format(time.RFC3339)
		content, err := json.Marshal(resource)
		if err != nil {
			return err
		}
		project.Put(strings.TrimPrefix(id, "projects/"+project.ID+"/"), string(content))
	}
	return nil
}

func writeVariables(workDir string, credentials map[string]string, endpoint, podEndpoint string) error {
	file := filepath.Join(workDir, Variables)
	dir := filepath.Join(filepath.Dir(file), "credentials")
	err := os.MkdirAll(dir, 0o700)
	for key, value := range credentials {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600))
	}
	variables := fmt.Appendf(nil, "CREDENTIALS=%q\nENDPOINT=%q\nPOD_ENDPOINT=%q\n", dir, endpoint, podEndpoint)
	return errors.Join(err, os.WriteFile(file, variables, 0o600))
}

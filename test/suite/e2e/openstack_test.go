//go:build openstack

package e2e

import (
	"os"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func TestTheCloudStepOnOpenStack(t *testing.T) {
	servers, err := openstackcloud.Start(t.Context(), os.Stdout)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer servers.Stop()
	for name, inCluster := range map[string]bool{"alone": false, "after the steps in the cluster": true} {
		t.Run(name, func(t *testing.T) {
			p := withoutControllers(t)
			project, err := servers.NewProject(p.Ctx)
			p.Expect(err).NotTo(HaveOccurred())
			planted := map[string]openstackcloud.Resource{}
			remember := func(err error, resources ...openstackcloud.Resource) (ids []string) {
				p.Expect(err).NotTo(HaveOccurred())
				for _, resource := range resources {
					planted[resource.ID], ids = resource, append(ids, resource.ID)
				}
				return ids
			}
			testLeaksOfAShoot(p, leakyCloud{
				provider: "openstack", region: openstackcloud.Region, account: project.ID, driver: "cinder.csi.openstack.org",
				credentials: project.Credentials(openstackcloud.AuthURL(reachable(p.Scenario, servers.Address()))),
				plantDisk: func(clusterID, volume string) string {
					disk, err := project.PlantVolume(p.Ctx, clusterID, volume)
					return remember(err, disk)[0]
				},
				plantLoadBalancer: func(clusterID, service string) ([]string, corev1.LoadBalancerIngress) {
					made, err := project.PlantLoadBalancer(p.Ctx, clusterID, service)
					ids := remember(err, made.Resource, made.FloatingIP, made.SecurityGroup)
					return ids, corev1.LoadBalancerIngress{IP: made.Address}
				},
				existing: func(ids ...string) []string {
					return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
						exists, err := project.Exists(p.Ctx, planted[id])
						p.Expect(err).NotTo(HaveOccurred())
						return !exists
					})
				},
			}, inCluster)
		})
	}
}

package e2e

import (
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func testJanitor(s *Scenario, mock *awscloud.Cloud) {
	account := mock.NewAccount(func(err error) { s.T.Error(err) })
	dead, living, other := account.PlantVolume(
		"ci-1",
		"a",
	), account.PlantVolume(
		"ci-2",
		"a",
	), account.PlantVolume(
		"prod",
		"a",
	)
	account.PlantNetwork(awscloud.Tags{awscloud.ClusterTag("ci-2"): "owned"})
	for _, disk := range []string{dead, living, other} {
		account.Backdate(disk, time.Now().Add(-48*time.Hour))
	}
	recent, keys := account.PlantVolume("ci-3", "a"), account.Credentials()
	s.Create(cloudSecret(s.Name, "cloud-janitor", map[string]string{
		"AWS_ACCESS_KEY_ID": keys["accessKeyID"], "AWS_SECRET_ACCESS_KEY": keys["secretAccessKey"],
		"AWS_ENDPOINT_URL": "http://" + reachable(s, mock.Endpoint), "AWS_EC2_METADATA_DISABLED": "true",
	}))

	s.Run("apply -n NAME -f example/cloud/janitor-cronjob.yaml")
	s.Run("create -n NAME job tonight --from=cronjob/cloud-janitor")

	s.Run("wait -n NAME --for=condition=Complete --timeout=3m job/tonight")
	s.Expect(account.Existing(dead, living, other, recent)).To(ConsistOf(living, other, recent))
}

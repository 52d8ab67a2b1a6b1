package providers

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/aws"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/providertest"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

var awsKinds = map[string]api.Kind{
	"elb:DescribeLoadBalancers": api.LoadBalancer, "elb:DeleteLoadBalancer": api.LoadBalancer,
	"ec2:DescribeNetworkInterfaces": api.NetworkInterface, "ec2:DeleteNetworkInterface": api.NetworkInterface,
	"ec2:DescribeSecurityGroups": api.SecurityGroup, "ec2:DeleteSecurityGroup": api.SecurityGroup,
	"ec2:DescribeSnapshots": api.Snapshot, "ec2:DeleteSnapshot": api.Snapshot,
	"ec2:DescribeVolumes": api.Volume, "ec2:DeleteVolume": api.Volume,
}

func TestAWS(t *testing.T) {
	t.Parallel()
	mock, err := awscloud.Start(t.Context(), os.Stderr)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(mock.Stop)
	providertest.Run(t, providertest.Cloud{
		LogIn: aws.LogIn, Driver: "ebs.csi.aws.com",
		Kinds: []api.Kind{api.LoadBalancer, api.NetworkInterface, api.SecurityGroup, api.Snapshot, api.Volume},
		Open: func(t *testing.T, intercept func(providertest.Call) providertest.Answer) providertest.Account {
			a := &awsAccount{Account: mock.NewAccount(func(err error) { t.Error(err) }), intercept: intercept}
			a.SetPageSize(1)
			a.Intercept(a.answer)
			return a
		},
	})
}

type awsAccount struct {
	*awscloud.Account

	intercept func(providertest.Call) providertest.Answer
	answers   answers[awscloud.Answer]
	groups    int
}

func (a *awsAccount) answer(call awscloud.Call, pass func() awscloud.Answer) awscloud.Answer {
	kind, known := awsKinds[call.Name]
	if !known {
		return pass()
	}
	decision := a.intercept(providertest.Call{
		Kind: kind, Deletes: !call.Reads(), LaterPage: call.IsLaterPage(), Permission: call.Action(),
	})
	return a.answers.give(decision, call.Params.Encode(), pass, map[providertest.Answer]awscloud.Answer{
		providertest.Deny: call.Refuse(http.StatusForbidden, "AccessDenied", "no"), providertest.Throttle: call.Throttle(),
		providertest.Fail: call.Refuse(http.StatusInternalServerError, "InternalError", "no"),
	})
}

func (a *awsAccount) Login() providertest.Login {
	return providertest.Login{Credentials: a.Credentials(), Region: awscloud.Region, Endpoint: a.Endpoint}
}

func (a *awsAccount) Plant(kind api.Kind, clusterID string) string {
	switch kind {
	case api.LoadBalancer:
		return a.PlantClassicLoadBalancer(clusterID, "shop/web").ID
	case api.NetworkInterface:
		return a.PlantNetworkInterface(clusterID)
	case api.SecurityGroup:
		a.groups++
		return a.PlantSecurityGroup(fmt.Sprint("k8s-elb-", a.groups), awscloud.Tags{awscloud.ClusterTag(clusterID): "owned"})
	case api.Snapshot:
		return a.PlantSnapshot(clusterID, "snapshot-1", a.PlantVolume("other", "pvc-1"))
	}
	return a.PlantVolume(clusterID, "pvc-1")
}

func (a *awsAccount) Use(kind api.Kind, id string) {
	if kind == api.SecurityGroup {
		a.AllowFrom(a.PlantSecurityGroup("database", nil), id)
	} else {
		a.Attach(id, a.PlantMachine(nil))
	}
}

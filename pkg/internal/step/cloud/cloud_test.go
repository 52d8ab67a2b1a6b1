package cloud

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

var (
	shoot = v1alpha1.Cluster{
		Namespace: "garden-a",
		Name:      "prod",
		Shoot:     &v1alpha1.Shoot{Provider: "aws", Region: "north", TechnicalID: "shoot--a--prod"},
	}
	other = v1alpha1.Cluster{Namespace: "team", Name: "prod"}
)

func stepOf(t *testing.T, fields string) v1alpha1.Step {
	definition := v1alpha1.Step{Name: "leaks"}
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("cloud: {"+fields+"}"), &definition)).To(Succeed())
	return definition
}

func taskOf(t *testing.T, fields string, cluster v1alpha1.Cluster) *task {
	made, err := runner{}.newTask(step.Attempt{Definition: stepOf(t, fields), Scope: step.Scope{
		Teardown: &v1alpha1.Teardown{
			Spec: v1alpha1.TeardownSpec{Cluster: cluster},
		},
		Step: plan.StepID{Policy: "p", Name: "leaks"},
	}})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return made
}

func TestPromise7_ATenantNeverChoosesWhoseResourcesAreDeleted(t *testing.T) {
	const shared = "credentials: {secret: all, shared: true}, "
	variables := plan.Variables{Cluster: shoot, Parameters: map[string]string{"p": "x"}}
	for fields, want := range map[string]string{
		"": "", shared: "", shared + "clusterID: '${cluster.namespace}_${cluster.name}'": "", "region: '${params.p}'": "",
		"clusterID: kubernetes":                                                               "cloud.clusterID: Invalid value: \"kubernetes\": \"kubernetes\" is a default",
		"clusterID: 'shoot--*'":                                                               "has a wildcard",
		"clusterID: '${params.p}'":                                                            "a parameter may not choose whose resources",
		"dns: {ownerID: '${params.p}', zones: [a]}":                                           "dns.ownerID: Invalid value",
		"dns: {ownerID: default, zones: [a]}":                                                 "is a default",
		"dns: {ownerID: a, zones: ['a,b']}":                                                   "dns.zones[0]",
		shared + "clusterID: '${cluster.name}'":                                               "has to identify one cluster",
		shared + "dns: {ownerID: '${cluster.name}', zones: [a]}":                              "dns.ownerID: Invalid value",
		"credentials: {secret: '${params.p}'}":                                                "a parameter may not choose a Secret",
		"credentials: {secret: '${cluster.name}', shared: true}":                              "may not choose among shared Secrets",
		"endpoint: 'https://a/${cluster.name}'":                                               "cloud.endpoint: Invalid value: it may have no variable",
		"endpoint: 'https://me:password@a/'":                                                  "with no user or password",
		"dns: {ownerID: a, zones: [a], txtPrefix: '${params.p}'}":                             "dns.txtPrefix: Invalid value",
		"dns: {ownerID: a, zones: ['${params.p}']}":                                           "dns.zones[0]: Invalid value",
		shared + "dns: {ownerID: '${cluster.uid}', zones: [a], txtSuffix: '${cluster.name}'}": "dns.txtSuffix: Invalid value",
		"credentials: {keepCopy: true}":                                                       "",
		"kinds: [DNSRecord]":                                                                  "cloud.dns: Required value",
		"kinds: [Volume], dns: {ownerID: a, zones: [a]}":                                      "add DNSRecord",
	} {
		err := read(stepOf(t, fields)).Validate(variables, field.NewPath("cloud")).ToAggregate()
		if want == "" {
			NewWithT(t).Expect(err).NotTo(HaveOccurred(), fields)
		} else {
			NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("me:")))), fields)
		}
	}
}

func TestOnlyAShootHasDefaults(t *testing.T) {
	g := NewWithT(t)
	describe := func(fields string, cluster v1alpha1.Cluster) (string, error) {
		return read(stepOf(t, fields)).Describe(plan.Variables{Cluster: cluster})
	}
	g.Expect(describe("action: Delete", shoot)).To(Equal("would delete what cluster shoot--a--prod has left in aws north"))
	g.Expect(describe("provider: openstack, clusterID: '${cluster.name}'", other)).
		To(Equal("would report what cluster prod has left in openstack"))
	g.Expect(describe("", other)).Error().
		To(MatchError(And(ContainSubstring("cloud.provider: Required"), ContainSubstring("cloud.clusterID: Required"))))
	g.Expect(describe("", v1alpha1.Cluster{Shoot: &v1alpha1.Shoot{Provider: "azure", TechnicalID: "a"}})).
		To(And(HavePrefix("would not check"), ContainSubstring("azure")))
	g.Expect(describe("provider: aws, clusterID: '${cluster.name}'", v1alpha1.Cluster{Name: "default"})).Error().
		To(MatchError(ContainSubstring("is a default")))
}

func TestANamesakeCountsUnlessItIsKnownToBeInAnotherAccount(t *testing.T) {
	const byName = "provider: aws, clusterID: '${cluster.name}'"
	in := func(account, id string) v1alpha1.TeardownStatus {
		return v1alpha1.TeardownStatus{
			CloudAccounts: []v1alpha1.CloudAccount{
				{Step: "p/leaks", Account: account, ClusterID: id, Match: v1alpha1.CloudSeen},
			},
		}
	}
	unseen := in("2", "prod")
	unseen.CloudAccounts[0].Match = ""
	planned := v1alpha1.TeardownStatus{Plan: []v1alpha1.PlannedStep{{Policy: "p", Name: "leaks"}}}
	for name, test := range map[string]struct {
		fields, other string
		status        v1alpha1.TeardownStatus
		want          string
	}{
		"another name":               {byName, "prod2", planned, ""},
		"outside the policy":         {byName, "prod", v1alpha1.TeardownStatus{}, "prod"},
		"in the same account":        {byName, "prod", in("1", "prod"), "prod"},
		"in another account":         {byName, "prod", in("2", "prod"), ""},
		"never seen in its account":  {byName, "prod", unseen, "prod"},
		"with the ID by another way": {byName, "b", in("1", "prod"), "prod"},
		"a constant of both":         {"provider: aws, clusterID: one", "b", planned, "one"},
		"a constant of this one":     {"provider: aws, clusterID: one", "b", v1alpha1.TeardownStatus{}, ""},
		"one DNS owner":              {byName + ", dns: {ownerID: all, zones: [a]}", "b", planned, "all"},
	} {
		task := taskOf(t, test.fields, other)
		task.Teardown.Status = in("1", "prod")
		living := &v1alpha1.Teardown{
			Spec:   v1alpha1.TeardownSpec{Cluster: v1alpha1.Cluster{Name: test.other}},
			Status: test.status,
		}

		NewWithT(t).Expect(task.sharedID(living)).To(Equal(test.want), name)
	}
}

func answerOf(code int32, findings ...api.Finding) answer {
	said := answer{report: api.Report{Location: api.Location{Account: "1", Region: "north"}, Resources: findings}}
	if said.Outcome, said.ExitCode = podrunner.Succeeded, &code; code != 0 {
		said.Outcome = podrunner.Failed
	}
	return said
}

func TestPromise2_OnlyAWholeReportIsClean(t *testing.T) {
	left := api.Finding{Kind: api.Volume, ID: "a", State: api.Left}
	attached := api.Finding{Kind: api.Volume, ID: "a", State: api.Left, Deletable: true}
	with := func(said answer, change func(*answer)) answer {
		change(&said)
		return said
	}
	for name, test := range map[string]struct {
		action string
		said   answer
		want   string
	}{
		"nothing":            {"Delete", answerOf(0), "Succeeded CloudClean"},
		"kept":               {"Delete", answerOf(0, api.Finding{State: api.Kept}), "Succeeded CloudClean"},
		"in doubt":           {"Delete", answerOf(2, left), "Incomplete CloudResourcesLeft"},
		"reported":           {"Report", answerOf(2, attached), "Incomplete CloudResourcesLeft"},
		"attached":           {"Delete", answerOf(2, attached), "Failed CloudResourcesInUse"},
		"exit 0 and no word": {"Delete", with(answerOf(0), func(a *answer) { a.unreadable = errors.New("cut") }), "Failed ReportUnreadable"},
		"stopped":            {"Delete", with(answerOf(0), func(a *answer) { a.Outcome = podrunner.Interrupted }), "Interrupted "},
		"a failed call": {
			"Delete", with(answerOf(1), func(a *answer) { a.report.Error, a.report.Reason = "403", "CloudRequestFailed" }),
			"Failed CloudRequestFailed",
		},
	} {
		result := v1alpha1.Result{Outcome: v1alpha1.Outcome(test.said.Outcome), Details: &v1alpha1.Details{}}

		task := taskOf(t, "action: "+test.action, shoot)
		task.Teardown.Status.CloudAccounts = []v1alpha1.CloudAccount{{Account: "1", Match: v1alpha1.CloudSeen}}

		task.judge(&result, test.said)

		NewWithT(t).Expect(string(result.Outcome)+" "+result.Reason).To(Equal(test.want), name)
	}
}

func TestTheRecordKeepsWhatEarlierAttemptsDeletedAndCountsWhatDoesNotFit(t *testing.T) {
	g := NewWithT(t)
	first := answerOf(
		1,
		api.Finding{ID: "a", State: api.Deleted},
		api.Finding{ID: "b", State: api.Left, Deleting: true},
		api.Finding{ID: "retagged", State: api.Left},
	)
	first.report.Error = "stopped"
	record := recordOf(v1alpha1.Record{}, first)

	g.Expect(recordOf(record, answerOf(0)).Cloud.Resources).
		To(And(HaveLen(2), HaveEach(HaveField("State", "Deleted"))))

	var many []api.Finding
	for i := range 5000 {
		many = append(many, api.Finding{ID: fmt.Sprintf("%0120d", i), Name: fmt.Sprintf("%060d", i), State: api.Deleted})
	}
	full := recordOf(record, answerOf(2, append(many, api.Finding{ID: "b", State: api.Left})...)).Cloud
	g.Expect(len(full.Resources)).To(BeNumerically(">", 1000))
	g.Expect(full.Resources[0].ID).To(Equal("b"))
	g.Expect(len(full.Resources) + int(full.Omitted)).To(Equal(5002))
}

func TestWhatAStepHasSparedIsKeptInTheCloudToo(t *testing.T) {
	teardown := &v1alpha1.Teardown{Status: v1alpha1.TeardownStatus{
		Inventory: &v1alpha1.Inventory{Assets: []v1alpha1.Asset{{UID: "a", State: v1alpha1.AssetAwaited}}},
		Steps: []v1alpha1.StepStatus{{Record: &v1alpha1.Record{OmitsKept: true, Assets: []v1alpha1.Asset{
			{
				UID:   "a",
				State: v1alpha1.AssetKept,
			},
			{UID: "b", State: v1alpha1.AssetUnconfirmed},
			{UID: "c", State: v1alpha1.AssetGone},
		}}}},
	}}
	g := NewWithT(t)

	g.Expect(merge(teardown, cloudresource.Saved{Assets: teardown.Status.Inventory.Assets}, true)).
		To(Equal(cloudresource.Saved{
			OmitsKept: true, Assets: []v1alpha1.Asset{
				{UID: "a", State: v1alpha1.AssetKept},
				{UID: "b", State: v1alpha1.AssetUnconfirmed, Unwatched: true},
				{UID: "c", State: v1alpha1.AssetGone},
			},
		}))
	g.Expect(teardown.Status.Inventory.Assets).To(ConsistOf(HaveField("State", v1alpha1.AssetAwaited)))
}

func TestTheProxysPasswordIsInNoPodsSpec(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://user:s3cr3t@proxy:3128")
	g, settings := NewWithT(t), read(v1alpha1.Step{Cloud: &v1alpha1.CloudStep{}}).(definition)

	template, err := settings.PodTemplate()

	g.Expect(template.String(), err).NotTo(ContainSubstring("s3cr3t"))
	g.Expect(settings.SecretEnvironment()).To(HaveKeyWithValue("HTTPS_PROXY", "http://user:s3cr3t@proxy:3128"))
}

func TestPromise7_TheUIDOfKubeSystemCountsOnlyWithTheClustersOwnCredentials(t *testing.T) {
	shoot := v1alpha1.Cluster{Shoot: &v1alpha1.Shoot{Provider: "gcp", TechnicalID: "a"}}
	for fields, uids := range map[string][]string{"action: Delete": {"1"}, "credentials: {secret: all, shared: true}": nil} {
		task := taskOf(t, fields, shoot)
		task.Teardown.Status.Inventory = &v1alpha1.Inventory{KubeSystemUID: "1"}

		request := task.request(api.Delete, evidence{})

		NewWithT(t).Expect(request.Inventory.KubeSystemUIDs).To(Equal(uids))
		NewWithT(t).Expect(request.PlatformDeletesLoadBalancers).To(BeFalse())
	}
}

package openstack

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func (p *project) useApplicationCredential(roles ...string) {
	id, secret, err := p.NewApplicationCredential(p.t.Context(), strings.Join(roles, "+"), roles...)
	p.Expect(err).NotTo(HaveOccurred())
	delete(p.credentials, "password")
	p.credentials["applicationCredentialID"], p.credentials["applicationCredentialSecret"] = id, secret
}

func (p *project) expectLogin(args ...string) {
	p.t.Helper()
	r := p.run(append([]string{"account"}, args...)...)
	p.expect(r, exitClean)
	p.Expect([]string{r.Account, r.Region}).To(Equal([]string{p.ID, "RegionOne"}))
	p.Expect(r.Looked).To(ConsistOf(And(HaveField("Account", p.ID), HaveField("Region", "RegionOne"))))
}

func (p *project) expectFailure(reason, message string, args ...string) {
	p.t.Helper()
	r := p.run(deleteAll("prod", args...)...)
	p.Expect(r.Error).To(ContainSubstring(message))
	p.Expect(r.Reason).To(Equal(reason))
	p.Expect(r.Exit).To(Equal(exitUnknown))
}

func TestAnotherProjectsCredentialsAreRefused(t *testing.T) {
	p := newProject(t)
	first := must(p.Cloud().NewProject(t.Context()))(p)
	p.volume("prod", "pvc-1")
	p.expectFailure("DifferentAccount",
		fmt.Sprintf("account %s in region RegionOne, not to account %s", p.ID, first.ID), "--expect-account="+first.ID)
	p.expectGone()
}

func TestAKeyMayEndInANewlineAndNoOtherCredentialsAreLookedFor(t *testing.T) {
	p := newProject(t)
	for key := range p.credentials {
		p.credentials[key] += "\n"
	}
	p.expectLogin()
	calls := len(p.proxy.Calls())

	delete(p.credentials, "password")
	p.expectFailure("InputInvalid", "none of password, applicationCredentialSecret and clouds.yaml is set")
	clear(p.credentials)
	p.expectFailure("InputInvalid", "are empty, and no others are looked for")
	p.Expect(p.proxy.Calls()).To(HaveLen(calls))
}

func TestAWrongPasswordOrRegionIsNamed(t *testing.T) {
	p := newProject(t)
	p.expectFailure("InvalidStep", "the catalog has no region Elsewhere", "--region=Elsewhere")
	p.credentials["password"] = "a-wrong-password"
	p.expectFailure("InputInvalid", "401 Unauthorized; check username, password, domainName, tenantName")
}

func TestTheEndpointReplacesTheAuthURL(t *testing.T) {
	p := newProject(t)
	endpoint := strings.TrimSuffix(p.credentials["authURL"], "v3")
	p.credentials["authURL"] = endpoint + "elsewhere"
	p.expectLogin("--endpoint=" + endpoint)
}

func TestTheDocumentedRolesAreEnough(t *testing.T) {
	p := newProject(t)
	own := p.plantOneOfEachKind()
	p.Expect(p.Grant(t.Context(), "reader", "load-balancer_observer")).To(Succeed())

	p.useApplicationCredential("reader", "load-balancer_observer")
	r := p.run("list", "--cluster-id=prod", p.inventory(lostThings...))
	p.Expect(r.Error).To(BeEmpty())
	p.Expect(r.Resources).To(HaveLen(len(own)))

	p.useApplicationCredential("member", "load-balancer_member")
	delete(p.credentials, "applicationCredentialID")
	p.credentials["applicationCredentialName"] = "member+load-balancer_member"
	p.Expect(p.run(deleteAll("prod")...).Exit).To(Equal(exitClean))
	p.expectGone(own...)
}

// The reference warns of this.
func TestTheDefaultPoliciesLetAReaderDelete(t *testing.T) {
	p := newProject(t)
	p.volume("prod", "pvc-1")
	p.securityGroup("lb-sg-1-shop-web", openstackcloud.SecurityGroupDescription("prod", "shop/web"))
	p.Expect(p.Grant(t.Context(), "reader", "load-balancer_observer")).To(Succeed())
	p.useApplicationCredential("reader", "load-balancer_observer")
	p.expect(p.run(deleteAll("prod")...), exitClean, "Volume pvc-1: Deleted", "SecurityGroup shop/web: Deleted")
}

func TestBothFormatsWorkOverTLS(t *testing.T) {
	p := newProject(t)
	volume := p.volume("prod", "pvc-1")
	server := httptest.NewTLSServer(p.proxy)
	t.Cleanup(server.Close)
	authURL := server.URL + "/keystone/v3"
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	p.credentials = p.Credentials(authURL)
	p.expectFailure("CloudRequestFailed", "certificate")
	p.credentials["insecure"] = "true"
	p.expectLogin()
	p.credentials["insecure"], p.credentials["caCert"] = "false", ca
	p.expectLogin()

	id, secret, err := p.NewApplicationCredential(t.Context(), "cluster-api")
	p.Expect(err).NotTo(HaveOccurred())
	p.credentials = map[string]string{"cacert": ca, "clouds.yaml": fmt.Sprintf(`
clouds:
  openstack:
    region_name: RegionOne
    auth: {auth_url: %[1]q, username: %[2]q, password: %[3]q, user_domain_name: Default, project_id: %[4]q}
  application:
    auth_type: v3applicationcredential
    auth: {auth_url: %[1]q, application_credential_id: %[5]q, application_credential_secret: %[6]q}
`, authURL, p.Name, p.Password, p.ID, id, secret)}
	p.expectLogin()
	p.credentials["cloud"] = "application"
	p.expect(p.run(deleteAll("prod")...), exitClean, "Volume pvc-1: Deleted")
	p.expectGone(volume)
}

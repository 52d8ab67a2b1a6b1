package openstack

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

// newProjectInEnvironment logs in with the variables of Horizon's openrc file, and hides the machine's own. Its test is not
// parallel, so it has ended before the others go on.
func newProjectInEnvironment(t *testing.T) *project {
	p := connect(t, openstackcloud.ProjectFor(t))
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"OS_AUTH_URL": p.credentials["authURL"], "OS_PROJECT_ID": p.ID, "OS_PROJECT_NAME": p.Name,
		"OS_USER_DOMAIN_NAME": "Default", "OS_PROJECT_DOMAIN_ID": "default", "OS_USERNAME": p.Name, "OS_PASSWORD": p.Password,
		"OS_REGION_NAME": "RegionOne", "OS_INTERFACE": "public", "OS_IDENTITY_API_VERSION": "3",
	} {
		t.Setenv(name, value)
	}
	return p
}

func (c client) writeFile(content string) string {
	file := filepath.Join(c.t.TempDir(), "file")
	c.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

func TestTheToolUsesAnOpenrcAndTheStepNeverDoes(t *testing.T) {
	p := newProjectInEnvironment(t)
	delete(p.credentials, "password")
	var log strings.Builder
	request := p.writeFile(`{"version": 1, "action": "List", "provider": "openstack", "clusterIDs": ["prod"]}`)
	exit := cloud.Run(
		t.Context(),
		[]string{"step", request, p.writeCredentials(), p.writeFile("")},
		strings.NewReader(""),
		&log,
		&log,
	)
	p.Expect(exit).To(Equal(exitUnknown))
	p.Expect(log.String()).To(ContainSubstring("none of password, applicationCredentialSecret and clouds.yaml is set"))
	p.Expect(p.proxy.Calls()).To(BeEmpty())

	r := p.runAsGiven(t.Context(), "account")
	p.expect(r, exitClean)
	p.Expect(r.Account).To(Equal(p.ID))
}

func TestEachProfileIsAPlaceAndOneThatFailsStopsNoOther(t *testing.T) {
	p := newProjectInEnvironment(t)
	other := &project{client: p.client, Project: must(p.Cloud().NewProject(t.Context()))(p)}
	p.volume("prod", "pvc-1")
	other.volume("prod", "pvc-2")
	const entry = "{auth: {auth_url: %q, username: %[2]s, project_name: %[2]s, user_domain_name: Default}}"
	own, others := fmt.Sprintf(
		entry,
		p.credentials["authURL"],
		p.Name,
	), fmt.Sprintf(
		entry,
		p.credentials["authURL"],
		other.Name,
	)
	t.Setenv("OS_PASSWORD", "")
	t.Setenv("OS_CLIENT_CONFIG_FILE", p.writeFile(fmt.Sprintf("clouds: {a: %s, b: %s, stale: %[1]s}", own, others)))
	t.Setenv("OS_CLIENT_SECURE_FILE", p.writeFile(fmt.Sprintf(
		"clouds: {a: {auth: {password: %s}}, b: {auth: {password: %s}}, stale: {auth: {password: old}}}",
		p.Password,
		other.Password,
	)))

	r := p.runAsGiven(t.Context(), "list", "--cluster-id=prod", "--disks=all", "--profile=stale,a,b", "--region=all")
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(And(HavePrefix("profile stale: "), ContainSubstring("401 Unauthorized")))
	p.Expect(r.lines()).To(ConsistOf("Volume pvc-1: Left, it can be deleted", "Volume pvc-2: Left, it can be deleted"))
	p.Expect(r.Looked).
		To(ConsistOf(HaveField("Account", p.ID), HaveField("Account", other.ID), HaveField("Error", r.Error)))

	line := strings.NewReplacer("mycloud", "a", "shoot--team--prod", "prod").
		Replace(manual.Commands(t, "docs/clouds/openstack.md")[0].Content)
	var log strings.Builder
	p.Expect(cloud.Run(t.Context(), strings.Fields(line)[1:], strings.NewReader(""), &log, &log)).To(Equal(exitLeft))
	p.Expect(log.String()).To(And(ContainSubstring("pvc-1"), Not(ContainSubstring("pvc-2"))))
}

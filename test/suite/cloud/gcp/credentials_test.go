package gcp

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
)

func TestGardenersSecretWorksAsItIs(t *testing.T) {
	p := newProject(t)
	typed := map[string]string{
		"serviceaccount.json": "\ufeff" + strings.ReplaceAll(p.Credentials()["serviceaccount.json"], "\n", "\r\n") + "\r\n",
	}
	for _, secret := range []map[string]string{p.Credentials(), typed, p.WorkloadIdentity(false), p.WorkloadIdentity(true)} {
		p.useSecret(secret)
		p.Expect(p.run("account").Looked).To(ConsistOf(HaveField("Account", p.ID)))
	}
}

func TestNoURLOrFileOfASecretIsFollowed(t *testing.T) {
	p := newProject(t)
	trap := httptest.NewServer(
		http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was called", r.URL) }),
	)
	defer trap.Close()
	with := func(secret map[string]string, key, field, value string) {
		secret = maps.Clone(secret)
		// The last of two fields counts.
		secret[key] = fmt.Sprintf("%s, %q: %s}", strings.TrimSuffix(strings.TrimSpace(secret[key]), "}"), field, value)
		p.useSecret(secret)
	}
	host := strings.TrimPrefix(trap.URL, "http://")
	for _, address := range []string{trap.URL, "https://sts.googleapis.com@" + host + "/", "https://storage.googleapis.com/bucket"} {
		with(p.Credentials(), "serviceaccount.json", "token_uri", `"`+address+`"`)
		p.Expect(p.run("account")).
			To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring("token_uri: it has to begin"))))
		for _, field := range []string{"token_url", "service_account_impersonation_url"} {
			with(p.WorkloadIdentity(true), "credentialsConfig", field, `"`+address+`"`)
			p.Expect(p.run("account").Error).To(ContainSubstring(field + ": it has to begin"))
		}
	}
	for _, source := range []string{`{"url": "` + trap.URL + `"}`, `{"file": "/no/such/file"}`} {
		with(p.WorkloadIdentity(false), "credentialsConfig", "credential_source", source)
		p.Expect(p.run("account")).To(exitWith(exitClean))
	}
	with(p.Credentials(), "serviceaccount.json", "project_id", `"a/../b"`)
	p.Expect(p.run("account").Error).To(ContainSubstring("is not the ID of a project"))
}

func TestABrokenSecretIsNamedAndNeverQuoted(t *testing.T) {
	p := newProject(t)
	key, withoutToken := p.Credentials()["serviceaccount.json"], p.WorkloadIdentity(false)
	delete(withoutToken, "token")
	for cause, secret := range map[string]map[string]string{
		"neither serviceaccount.json": {"accessKeyID": "a"},
		"is not the JSON":             {"serviceaccount.json": key[:len(key)/2]},
		"type: it has to be":          {"serviceaccount.json": strings.Replace(key, "service_account", "authorized_user", 1)},
		"private key":                 {"serviceaccount.json": regexp.MustCompile(`-----BEGIN[^"]*`).ReplaceAllString(key, "MIIsecret")},
		"lack the key token":          withoutToken,
	} {
		p.useSecret(secret)
		p.Expect(p.run("account")).
			To(And(exitWith(exitUnknown), HaveField("Error", And(ContainSubstring(cause), Not(ContainSubstring("MII"))))))
	}
}

func TestTheToolTakesTheApplicationDefaultCredentials(t *testing.T) {
	p, second := openProject(t), openProject(t)
	p.Grant(second.Project)
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(p.credentials, "serviceaccount.json"))
	t.Setenv("GOOGLE_CLOUD_PROJECT", "")
	t.Setenv("CLOUDSDK_CORE_PROJECT", "")
	p.credentials = ""

	p.Expect(p.run("account").Looked).To(ConsistOf(HaveField("Account", p.ID)))
	p.Expect(p.run("account", "--profile", p.ID+","+second.ID).Looked).
		To(ConsistOf(HaveField("Account", p.ID), HaveField("Account", second.ID)))
	t.Setenv("GOOGLE_CLOUD_PROJECT", second.ID)
	p.Expect(p.run("account").Looked).To(ConsistOf(HaveField("Account", second.ID)))

	ids, _ := p.PlantLoadBalancer(prod, "shop/web")
	line := strings.ReplaceAll(manual.Commands(t, "docs/clouds/gcp.md")[0].Content, "my-project", p.ID)
	p.Expect(p.run(strings.Fields(line)[1:]...).Resources).To(ContainElement(HaveField("ID", ids[0])))

	p.credentials = t.TempDir()
	p.Expect(os.WriteFile(filepath.Join(p.credentials, "other"), []byte("key"), 0o600)).To(Succeed())
	p.Expect(p.run("account")).To(exitWith(exitUnknown), "a Secret never falls back to them")
}

package openstack

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

type keys = map[string]string

const secret = "hunter2"

func connectionWith(t *testing.T, values keys) provider.Connection {
	g, dir := NewWithT(t), t.TempDir()
	for key, value := range values {
		g.Expect(os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600)).To(Succeed())
	}
	credentials, err := provider.ReadCredentials(dir)
	g.Expect(err).NotTo(HaveOccurred())
	return provider.Connection{Credentials: credentials}
}

func gardenerKeys(changes keys) keys {
	values := keys{
		"authURL": "https://keystone.example/v3/", "domainName": "d", "tenantName": "p", "username": "u", "password": secret,
	}
	maps.Copy(values, changes)
	return values
}

const authYAML = "auth: {auth_url: 'https://keystone.example', username: u, password: " + secret +
	", user_domain_name: d, project_name: p}"

func TestEachFormOfCredentialsGivesTheSameLogin(t *testing.T) {
	for name, values := range map[string]keys{
		"Gardener's keys":  gardenerKeys(nil),
		"an old URL":       gardenerKeys(keys{"authURL": "https://keystone.example/v2.0\n"}),
		"both formats":     gardenerKeys(keys{cloudsKey: "{"}),
		"the only cloud":   {cloudsKey: "clouds: {mine: {" + authYAML + "}}"},
		"the default name": {cloudsKey: "clouds: {a: {}, openstack: {" + authYAML + "}}"},
		"a named cloud":    {cloudsKey: "clouds: {openstack: {}, b: {" + authYAML + "}}", "cloud": "b\n"},
		"as an editor may save it": {
			cloudsKey: "\ufeff# mine\r\n---\r\ncache: {}\r\n---\r\nclouds:\r\n  mine: # here\r\n    " + authYAML + "\r\n---\r\n",
		},
		"an alias": {cloudsKey: "base: &base {" + authYAML + "}\nclouds: {mine: {<<: *base, identity_api_version: 3}}"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			t.Setenv("OS_PASSWORD", "other")
			t.Setenv("OS_REGION_NAME", "other")
			s, err := readSettings(connectionWith(t, values))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(s.identityURL).To(Equal("https://keystone.example/v3/"))
			g.Expect(s.auth).To(Equal(gophercloud.AuthOptions{
				Username: "u", Password: secret, DomainName: "d", Scope: &gophercloud.AuthScope{ProjectName: "p", DomainName: "d"},
			}))
			g.Expect(s.region).To(BeEmpty())
			g.Expect(s.tls.InsecureSkipVerify).To(BeFalse())
		})
	}
}

func TestTheConnectionComesBeforeTheCredentials(t *testing.T) {
	g := NewWithT(t)
	connection := connectionWith(t, keys{cloudsKey: `clouds: {a: {region_name: 1, verify: false, interface: internalURL,
  auth: {application_credential_id: 123, application_credential_secret: s}}}`})
	connection.Endpoint = "https://other.example/identity"
	s, err := readSettings(connection)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.auth).To(Equal(gophercloud.AuthOptions{ApplicationCredentialID: "123", ApplicationCredentialSecret: "s"}))
	g.Expect([]string{s.identityURL, s.region, s.endpointInterface}).
		To(Equal([]string{"https://other.example/identity/v3/", "1", "internal"}))
	g.Expect(s.tls.InsecureSkipVerify).To(BeTrue())

	connection.Region = "2"
	s, err = readSettings(connection)
	g.Expect(s.region, err).To(Equal("2"))
}

func TestBadCredentialsNameTheKeyAndNeverTheSecret(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "ca.pem")
	NewWithT(t).Expect(os.WriteFile(outside, []byte(secret), 0o600)).To(Succeed())
	for message, values := range map[string]keys{
		"the keys are accessKeyID":                {"accessKeyID": secret},
		"authURL is missing":                      gardenerKeys(keys{"authURL": ""}),
		"authURL: it must be a URL":               gardenerKeys(keys{"authURL": "https://u:" + secret + "@keystone.example"}),
		"username is missing":                     gardenerKeys(keys{"username": " "}),
		"domainName is missing":                   gardenerKeys(keys{"domainName": ""}),
		"tenantName is missing":                   gardenerKeys(keys{"tenantName": ""}),
		"caCert has no certificate":               gardenerKeys(keys{"caCert": secret}),
		"both password and":                       gardenerKeys(keys{"applicationCredentialSecret": secret}),
		"needs applicationCredentialID":           gardenerKeys(keys{"password": "", "applicationCredentialSecret": secret}),
		"is not valid YAML":                       {cloudsKey: "clouds: {a: {auth: {password: *" + secret + "}}}"},
		"near line 2":                             {cloudsKey: "clouds:\n  a: b: " + secret},
		"must have the form":                      {cloudsKey: "clouds: " + secret},
		"has no clouds":                           {cloudsKey: "# nothing"},
		"has the cloud a twice":                   {cloudsKey: "clouds: {a: {}}\n---\nclouds: {a: {}}"},
		"has the clouds a, b":                     {cloudsKey: "clouds: {a: {}, b: {}}"},
		"has the clouds a; set":                   {cloudsKey: "clouds: {a: {" + authYAML + "}}", "cloud": "b"},
		"auth.password in clouds.yaml is missing": {cloudsKey: "clouds: {a: {auth: {username: u}}}"},
		"auth_type":                               {cloudsKey: "clouds: {a: {auth_type: v3token}}"},
		"a file that is not beside it":            {cloudsKey: "clouds: {a: {cacert: '" + outside + "', " + authYAML + "}}"},
		"ca.pem has no certificate":               {cloudsKey: "clouds: {a: {cacert: /etc/ca.pem, " + authYAML + "}}", "ca.pem": "x"},
	} {
		t.Run(message, func(t *testing.T) {
			_, err := readSettings(connectionWith(t, values))
			NewWithT(t).Expect(err).To(And(HaveField("Reason", reason.InputInvalid),
				HaveField("Message", And(ContainSubstring(message), Not(ContainSubstring(secret))))))
		})
	}
}

package openstack

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	usersClouds = ".config/openstack/clouds.yaml"
	usersSecure = ".config/openstack/secure.yaml"
	oneCloud    = "clouds: {mine: {" + authYAML + "}}"
)

// onMachineWith hides the real variables and files. The files are below the home and working directory. A test that calls
// it cannot be parallel.
func onMachineWith(t *testing.T, variables, files keys) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OS_") {
			t.Setenv(name, "")
		}
	}
	g, home := NewWithT(t), t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, value := range variables {
		t.Setenv(name, value)
	}
	// These end the search before /etc/openstack.
	all := keys{usersClouds: "clouds: {}", usersSecure: "clouds: {}"}
	maps.Copy(all, files)
	for name, content := range all {
		g.Expect(os.MkdirAll(filepath.Dir(name), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(name, []byte(content), 0o600)).To(Succeed())
	}
}

func openrc(changes keys) keys {
	variables := keys{
		"OS_AUTH_URL": "https://keystone.example/v3", "OS_USERNAME": "u", "OS_PASSWORD": secret,
		"OS_USER_DOMAIN_NAME": "d", "OS_PROJECT_NAME": "p",
	}
	maps.Copy(variables, changes)
	return variables
}

var (
	withoutPassword = strings.Replace(oneCloud, "password: "+secret+", ", "", 1)
	onlyPassword    = "clouds: {mine: {auth: {password: " + secret + "}}}"
)

func TestEachAmbientFormGivesTheSameLogin(t *testing.T) {
	for name, test := range map[string]struct {
		profile          string
		variables, files keys
	}{
		"variables":                       {variables: openrc(nil)},
		"OS_CLOUD":                        {"", keys{"OS_CLOUD": "mine"}, keys{usersClouds: oneCloud}},
		"a profile before OS_CLOUD":       {"mine", keys{"OS_CLOUD": "other"}, keys{usersClouds: oneCloud}},
		"a profile before the variables":  {"mine", openrc(keys{"OS_PASSWORD": "x", "OS_PROJECT_NAME": "x"}), keys{usersClouds: oneCloud}},
		"the working directory":           {"mine", nil, keys{"clouds.yaml": oneCloud}},
		"secure.yaml":                     {"mine", nil, keys{usersClouds: withoutPassword, usersSecure: onlyPassword}},
		"only the password in a variable": {"mine", keys{"OS_PASSWORD": secret}, keys{usersClouds: withoutPassword}},
		"files that variables name": {
			"mine", keys{"OS_CLIENT_CONFIG_FILE": "a", "OS_CLIENT_SECURE_FILE": "b"}, keys{"a": withoutPassword, "b": onlyPassword},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			onMachineWith(t, test.variables, test.files)
			s, err := readSettings(provider.Connection{Ambient: true, Profile: test.profile})
			g.Expect(s.identityURL, err).To(Equal("https://keystone.example/v3/"))
			g.Expect(s.auth).To(Equal(gophercloud.AuthOptions{
				Username: "u", Password: secret, DomainName: "d", Scope: &gophercloud.AuthScope{ProjectName: "p", DomainName: "d"},
			}))
			g.Expect([]string{s.region, s.endpointInterface}).To(Equal([]string{"", "public"}))
			g.Expect(s.tls.InsecureSkipVerify).To(BeFalse())
		})
	}
}

func TestAnAmbientLoginHasItsRegionInterfaceAndTLS(t *testing.T) {
	for profile, variables := range map[string]keys{"mine": nil, "": {
		"OS_AUTH_URL": "https://keystone.example", "OS_AUTH_TYPE": "v3applicationcredential", "OS_PASSWORD": "stale",
		"OS_APPLICATION_CREDENTIAL_ID": "1", "OS_APPLICATION_CREDENTIAL_SECRET": "s",
		"OS_REGION_NAME": "north", "OS_ENDPOINT_TYPE": "internalURL", "OS_INSECURE": "true",
	}} {
		t.Run("profile "+profile, func(t *testing.T) {
			g := NewWithT(t)
			onMachineWith(
				t,
				variables,
				keys{usersClouds: `clouds: {mine: {region_name: north, interface: internal, verify: false,
  auth: {auth_url: 'https://keystone.example', application_credential_id: 1, application_credential_secret: s}}}`},
			)
			s, err := readSettings(provider.Connection{Ambient: true, Profile: profile})
			g.Expect(s.auth, err).
				To(Equal(gophercloud.AuthOptions{ApplicationCredentialID: "1", ApplicationCredentialSecret: "s"}))
			g.Expect([]string{s.region, s.endpointInterface}).To(Equal([]string{"north", "internal"}))
			g.Expect(s.tls.InsecureSkipVerify).To(BeTrue())
		})
	}
}

func TestABadAmbientLoginNamesTheCauseAndNeverTheSecret(t *testing.T) {
	named := keys{"OS_CLOUD": "mine"}
	for message, test := range map[string]struct {
		variables keys
		clouds    string
	}{
		"none of OS_CLOUD, OS_PASSWORD":               {nil, oneCloud},
		"OS_PROJECT_NAME is missing":                  {openrc(keys{"OS_PROJECT_NAME": ""}), ""},
		"OS_AUTH_URL is missing":                      {openrc(keys{"OS_AUTH_URL": ""}), ""},
		"OS_AUTH_TYPE is none of":                     {openrc(keys{"OS_AUTH_TYPE": "v3oidcpassword"}), ""},
		"failed to open the CA cert":                  {openrc(keys{"OS_CACERT": "absent.pem"}), ""},
		`cloud "other" not found`:                     {openrc(keys{"OS_CLOUD": "other"}), oneCloud},
		"it has no auth":                              {named, "clouds: {mine: {region_name: north}}"},
		"is not valid, near line 1":                   {named, "clouds: {mine: {auth: " + secret + "}}"},
		"is not valid":                                {named, "clouds: {mine: {auth: {password: *" + secret + "}}}"},
		"auth.password in clouds.yaml is missing":     {named, withoutPassword},
		"auth.project_name in clouds.yaml is missing": {named, strings.Replace(oneCloud, "project_name: p", "domain_name: d", 1)},
	} {
		t.Run(message, func(t *testing.T) {
			onMachineWith(t, test.variables, keys{usersClouds: test.clouds})
			_, err := readSettings(provider.Connection{Ambient: true})
			NewWithT(t).Expect(err).To(And(HaveField("Reason", reason.InputInvalid),
				HaveField("Message", And(ContainSubstring(message), Not(ContainSubstring(secret))))))
		})
	}
}

func TestASecretIsNeverCompletedFromTheMachine(t *testing.T) {
	g := NewWithT(t)
	onMachineWith(t, openrc(keys{
		"OS_CLOUD":       "mine",
		"OS_REGION_NAME": "north",
		"OS_INTERFACE":   "admin",
		"OS_CACERT":      "absent.pem",
		"OS_INSECURE":    "true",
	}), keys{usersClouds: oneCloud, usersSecure: onlyPassword, "secure.yaml": onlyPassword})
	for _, values := range []keys{{cloudsKey: withoutPassword}, {"cloud": "mine"}, gardenerKeys(keys{"password": ""})} {
		_, err := readSettings(connectionWith(t, values))
		g.Expect(err).To(MatchError(ContainSubstring("password")))
	}
	s, err := readSettings(connectionWith(t, keys{
		cloudsKey: "clouds: {own: {profile: absent, cert: absent.pem, key: absent.pem, " + authYAML + "}}",
	}))
	g.Expect([]string{s.region, s.endpointInterface}, err).To(Equal([]string{"", "public"}))
	g.Expect(s.tls).
		To(And(HaveField("InsecureSkipVerify", false), HaveField("RootCAs", BeNil()), HaveField("Certificates", BeEmpty())))
}

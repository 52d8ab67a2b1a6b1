package openstack

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// settings are what a login needs.
type settings struct {
	// identityURL ends with /v3/.
	identityURL string
	auth        gophercloud.AuthOptions
	// authKeys names the keys that auth was made from, for the message about a refused login.
	authKeys                  string
	region, endpointInterface string
	tls                       *tls.Config
}

// field is one value of the credentials. A message names its key, and never its value.
type field struct{ key, value string }

// fields are the credentials in either format.
type fields struct {
	authURL, username, userID, password               field
	userDomainName, userDomainID                      field
	projectName, projectID                            field
	projectDomainName, projectDomainID                field
	applicationID, applicationName, applicationSecret field
	// tls is set for ambient credentials, in place of caCert and insecure.
	tls                       *tls.Config
	caCert                    field
	insecure                  bool
	region, endpointInterface string
}

func invalid(message string) error {
	return api.Failure{Reason: reason.InputInvalid, Message: "the credentials: " + message}
}

func readSettings(connection provider.Connection) (settings, error) {
	f, err := readFields(connection)
	if err != nil {
		return settings{}, err
	}
	s := settings{region: cmp.Or(connection.Region, f.region), endpointInterface: cmp.Or(f.endpointInterface, "public")}
	if f.applicationSecret.value != "" {
		s.auth, s.authKeys, err = f.applicationLogin()
	} else {
		s.auth, s.authKeys, err = f.passwordLogin()
	}
	if err != nil {
		return settings{}, err
	}
	authURL := cmp.Or(connection.Endpoint, f.authURL.value)
	if authURL == "" {
		return settings{}, missing(f.authURL)
	}
	if err := api.ValidateEndpoint(authURL); err != nil {
		return settings{}, invalid(f.authURL.key + ": " + err.Error())
	}
	s.identityURL = withoutVersion(authURL) + "/v3/"
	s.tls = cmp.Or(f.tls, &tls.Config{InsecureSkipVerify: f.insecure, MinVersion: tls.VersionTLS12})
	if f.caCert.value != "" {
		s.tls.RootCAs = x509.NewCertPool()
		if !s.tls.RootCAs.AppendCertsFromPEM([]byte(f.caCert.value)) {
			return settings{}, invalid(f.caCert.key + " has no certificate in PEM format")
		}
	}
	return s, nil
}

func readFields(connection provider.Connection) (fields, error) {
	if connection.Ambient {
		return readAmbient(connection.Profile)
	}
	credentials := connection.Credentials
	get := func(key string) field { return field{key, credentials.Value(key)} }
	if credentials.Value("password", "applicationCredentialSecret") == "" {
		if credentials.Value(cloudsKey) != "" {
			return readCloudsYAML(credentials)
		}
		return fields{}, invalid("none of password, applicationCredentialSecret and " + cloudsKey +
			" is set; the keys are " + strings.Join(credentials.Keys(), ", "))
	}
	return fields{
		authURL: get("authURL"), username: get("username"), password: get("password"),
		userDomainName: get("domainName"), projectDomainName: get("domainName"), projectName: get("tenantName"),
		applicationID: get("applicationCredentialID"), applicationName: get("applicationCredentialName"),
		applicationSecret: get("applicationCredentialSecret"),
		caCert:            get("caCert"), insecure: strings.EqualFold(credentials.Value("insecure"), "true"),
		region: credentials.Value("region"),
	}, nil
}

func missing(f field) error { return invalid(f.key + " is missing or empty") }

// applicationLogin has no scope, because an application credential belongs to one project.
func (f fields) applicationLogin() (auth gophercloud.AuthOptions, keys string, err error) {
	switch {
	case f.password.value != "":
		return auth, "", invalid("both " + f.password.key + " and " + f.applicationSecret.key + " are set; remove one")
	case f.applicationID.value != "":
		auth.ApplicationCredentialID = f.applicationID.value
		keys = keysOf(f.applicationID, f.applicationSecret)
	case f.applicationName.value != "":
		auth, err = f.user()
		auth.ApplicationCredentialName = f.applicationName.value
		keys = keysOf(f.applicationName, f.applicationSecret, f.username, f.userID, f.userDomainName, f.userDomainID)
	default:
		err = invalid(f.applicationSecret.key + " needs " + f.applicationID.key + " or " + f.applicationName.key)
	}
	auth.ApplicationCredentialSecret = f.applicationSecret.value
	return auth, keys, err
}

// passwordLogin needs a project. Without one Keystone would choose the user's default project, which may look clean.
func (f fields) passwordLogin() (gophercloud.AuthOptions, string, error) {
	auth, err := f.user()
	auth.Password, auth.Scope = f.password.value, &gophercloud.AuthScope{}
	switch {
	case f.password.value == "":
		err = missing(f.password)
	case err != nil:
	case f.projectID.value != "":
		auth.Scope.ProjectID = f.projectID.value
	case f.projectName.value == "":
		err = missing(f.projectName)
	case f.projectDomainID.value != "":
		auth.Scope.ProjectName, auth.Scope.DomainID = f.projectName.value, f.projectDomainID.value
	case f.projectDomainName.value != "":
		auth.Scope.ProjectName, auth.Scope.DomainName = f.projectName.value, f.projectDomainName.value
	default:
		err = missing(f.projectDomainName)
	}
	return auth, keysOf(
		f.username,
		f.userID,
		f.password,
		f.userDomainName,
		f.userDomainID,
		f.projectName,
		f.projectID,
	), err
}

func (f fields) user() (auth gophercloud.AuthOptions, err error) {
	switch {
	case f.userID.value != "":
		auth.UserID = f.userID.value
	case f.username.value == "":
		err = missing(f.username)
	case f.userDomainID.value != "":
		auth.Username, auth.DomainID = f.username.value, f.userDomainID.value
	case f.userDomainName.value != "":
		auth.Username, auth.DomainName = f.username.value, f.userDomainName.value
	default:
		err = missing(f.userDomainName)
	}
	return auth, err
}

func keysOf(all ...field) string {
	var keys []string
	for _, f := range all {
		if f.value != "" {
			keys = append(keys, f.key)
		}
	}
	return strings.Join(keys, ", ")
}

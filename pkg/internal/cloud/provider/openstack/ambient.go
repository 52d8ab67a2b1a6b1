package openstack

import (
	"cmp"
	"crypto/tls"
	"errors"
	"os"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
)

// readAmbient finds a login as the openstack command does: a cloud that is named, or else the OS_* variables.
func readAmbient(profile string) (fields, error) {
	if name := cmp.Or(profile, os.Getenv("OS_CLOUD")); name != "" {
		return readNamedCloud(name)
	}
	return readVariables()
}

func readNamedCloud(name string) (fields, error) {
	options := []clouds.ParseOption{clouds.WithCloudName(name)}
	if file := os.Getenv("OS_CLIENT_SECURE_FILE"); file != "" {
		options = append(options, clouds.WithSecureLocations(file))
	}
	parsed, err := parseCloud(options...)
	if err != nil {
		return fields{}, invalid("cloud " + name + ": " + err.Error())
	}
	auth, scope := parsed.auth, cmp.Or(parsed.auth.Scope, &gophercloud.AuthScope{})
	// The clouds.yaml that Horizon offers has no password.
	if auth.Password+auth.ApplicationCredentialSecret == "" {
		auth.Password = os.Getenv("OS_PASSWORD")
	}
	return parsed.fields(inCloudsYAML, cloudEntry{Auth: map[string]scalar{
		"auth_url": scalar(auth.IdentityEndpoint), "password": scalar(auth.Password),
		"username": scalar(auth.Username), "user_id": scalar(auth.UserID),
		"user_domain_name": scalar(auth.DomainName), "user_domain_id": scalar(auth.DomainID),
		"project_name": scalar(scope.ProjectName), "project_id": scalar(scope.ProjectID),
		"project_domain_name": scalar(scope.DomainName), "project_domain_id": scalar(scope.DomainID),
		"application_credential_id":     scalar(auth.ApplicationCredentialID),
		"application_credential_name":   scalar(auth.ApplicationCredentialName),
		"application_credential_secret": scalar(auth.ApplicationCredentialSecret),
	}})
}

// readVariables takes OS_KEY for the key of a clouds.yaml. Gophercloud's AuthOptionsFromEnv lacks OS_USER_DOMAIN_NAME and
// OS_PROJECT_DOMAIN_ID, so it cannot log in with the openrc file that Horizon offers.
func readVariables() (fields, error) {
	entry := cloudEntry{Auth: map[string]scalar{}}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if key, found := strings.CutPrefix(name, "OS_"); found {
			entry.Auth[strings.ToLower(key)] = scalar(value)
		}
	}
	if entry.Auth["password"]+entry.Auth["application_credential_secret"] == "" {
		return fields{}, invalid("none of OS_CLOUD, OS_PASSWORD and OS_APPLICATION_CREDENTIAL_SECRET is set; " +
			"set one, or pass --profile or --credentials")
	}
	entry.AuthType = entry.Auth["auth_type"]
	// Gophercloud adds the region, the interface and the certificates of the variables to any cloud.
	parsed, err := parseCloud(
		clouds.WithCloudName("empty"), clouds.WithCloudsYAML(strings.NewReader("clouds: {empty: {auth: {}}}")),
		clouds.WithEndpointType(string(cmp.Or(entry.Auth["interface"], entry.Auth["endpoint_type"]))),
		clouds.WithInsecure(strings.EqualFold(string(entry.Auth["insecure"]), "true")))
	if err != nil {
		return fields{}, invalid("OS_CACERT, OS_CERT or OS_KEY: " + err.Error())
	}
	return parsed.fields(func(key string) string { return "OS_" + strings.ToUpper(key) }, entry)
}

// parsedCloud is what Gophercloud has made of the files and the variables.
type parsedCloud struct {
	auth     gophercloud.AuthOptions
	endpoint gophercloud.EndpointOpts
	tls      *tls.Config
}

func parseCloud(options ...clouds.ParseOption) (parsed parsedCloud, err error) {
	// Gophercloud follows a nil pointer for a cloud without auth.
	defer func() {
		if recover() != nil {
			err = errors.New("it has no auth in clouds.yaml or secure.yaml")
		}
	}()
	parsed.auth, parsed.endpoint, parsed.tls, err = clouds.Parse(options...)
	// The YAML parser's message may quote a password.
	if err != nil && strings.HasPrefix(err.Error(), "yaml:") {
		err = errors.New("clouds.yaml or secure.yaml is not valid" + nearLine(err))
	}
	return parsed, err
}

func (p parsedCloud) fields(spell spelling, entry cloudEntry) (fields, error) {
	f, err := entry.fields(spell)
	f.region, f.endpointInterface, f.tls = p.endpoint.Region, string(p.endpoint.Availability), p.tls
	return f, err
}

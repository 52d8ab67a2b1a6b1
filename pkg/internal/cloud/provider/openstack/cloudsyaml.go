package openstack

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const (
	cloudsKey     = "clouds.yaml"
	maxAliasBytes = 1 << 20
)

// cloudEntry is one of the clouds in a clouds.yaml.
type cloudEntry struct {
	Auth         map[string]scalar `json:"auth"`
	AuthType     scalar            `json:"auth_type"`
	Region       scalar            `json:"region_name"`
	Interface    scalar            `json:"interface"`
	EndpointType scalar            `json:"endpoint_type"`
	CACert       scalar            `json:"cacert"`
	Verify       scalar            `json:"verify"`
	Insecure     scalar            `json:"insecure"`
}

// scalar is text that YAML may have read as a number or a truth value.
type scalar string

func (s *scalar) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '"' || string(encoded) == "null" {
		return json.Unmarshal(encoded, (*string)(s))
	}
	*s = scalar(encoded)
	return nil
}

// readCloudsYAML is for a Secret. Gophercloud's reader would open the files that it names, and read OS_* variables.
func readCloudsYAML(credentials provider.Credentials) (fields, error) {
	entries, err := parseClouds(credentials.Value(cloudsKey))
	if err != nil {
		return fields{}, err
	}
	name := credentials.Value("cloud")
	names := slices.Sorted(maps.Keys(entries))
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	entry, found := entries[cmp.Or(name, "openstack")]
	if !found {
		return fields{}, invalid(
			cloudsKey + " has the clouds " + strings.Join(names, ", ") + "; set the key cloud to one of them",
		)
	}
	f, err := entry.fields(inCloudsYAML)
	if err == nil {
		f.caCert, err = findCACert(credentials, string(entry.CACert))
	}
	return f, err
}

var lineNumber = regexp.MustCompile(`\bline \d+`)

func nearLine(err error) string {
	return phrase.Optional(", near %s", lineNumber.FindString(err.Error()))
}

// parseClouds does not pass the parser's message on, because that may quote a password.
func parseClouds(content string) (map[string]cloudEntry, error) {
	entries := map[string]cloudEntry{}
	for document, err := range userfile.Documents([]byte(content), maxAliasBytes) {
		if err != nil {
			if line := nearLine(err); line != "" {
				return nil, invalid(cloudsKey + " is not valid YAML" + line)
			}
			return nil, invalid(cloudsKey + " is not valid YAML, or its aliases are too large")
		}
		var file struct {
			Clouds map[string]cloudEntry `json:"clouds"`
		}
		if json.Unmarshal(document, &file) != nil {
			return nil, invalid(cloudsKey + " must have the form clouds: {NAME: {auth: {...}}}")
		}
		for name, entry := range file.Clouds {
			if _, repeated := entries[name]; repeated {
				return nil, invalid(cloudsKey + " has the cloud " + name + " twice")
			}
			entries[name] = entry
		}
	}
	if len(entries) == 0 {
		return nil, invalid(cloudsKey + " has no clouds")
	}
	return entries, nil
}

// spelling gives the name by which a user knows a key of auth, or the key auth_type.
type spelling func(key string) string

func inCloudsYAML(key string) string {
	if key != "auth_type" {
		key = "auth." + key
	}
	return key + " in " + cloudsKey
}

func (e cloudEntry) fields(spell spelling) (fields, error) {
	get := func(keys ...string) field {
		for _, key := range keys {
			if value := e.Auth[key]; value != "" {
				return field{spell(key), string(value)}
			}
		}
		return field{key: spell(keys[0])}
	}
	// The user's and the project's own domain come before one that is given for both.
	domain := func(owner string) (name, id field) {
		if name, id = get(owner+"_domain_name"), get(owner+"_domain_id"); name.value+id.value != "" {
			return name, id
		}
		return get(owner+"_domain_name", "domain_name"), get(owner+"_domain_id", "domain_id", "default_domain")
	}
	f := fields{
		authURL: get("auth_url"), username: get("username"), userID: get("user_id"), password: get("password"),
		projectName: get("project_name", "tenant_name"), projectID: get("project_id", "tenant_id"),
		applicationID: get("application_credential_id"), applicationName: get("application_credential_name"),
		applicationSecret: get("application_credential_secret"),
		insecure:          strings.EqualFold(string(e.Verify), "false") || strings.EqualFold(string(e.Insecure), "true"),
		region:            string(e.Region),
		endpointInterface: strings.TrimSuffix(string(cmp.Or(e.Interface, e.EndpointType)), "URL"),
	}
	f.userDomainName, f.userDomainID = domain("user")
	f.projectDomainName, f.projectDomainID = domain("project")
	if f.projectDomainName.value+f.projectDomainID.value == "" {
		f.projectDomainName.value, f.projectDomainID.value = f.userDomainName.value, f.userDomainID.value
	}
	switch e.AuthType {
	case "":
	case "password", "v3password":
		f.applicationSecret.value = ""
	case "v3applicationcredential":
		if f.password.value = ""; f.applicationSecret.value == "" {
			return f, missing(f.applicationSecret)
		}
	default:
		return f, invalid(spell("auth_type") + " is none of password, v3password, v3applicationcredential")
	}
	return f, nil
}

// findCACert opens no path. Whoever writes a Secret must not be able to read the files of the machine.
func findCACert(credentials provider.Credentials, file string) (field, error) {
	for _, key := range []string{path.Base(file), "cacert"} {
		if value := credentials.Value(key); value != "" {
			return field{key, value}, nil
		}
	}
	if file != "" {
		return field{}, invalid(
			"cacert in " + cloudsKey + " names a file that is not beside it; put the certificates in the key cacert",
		)
	}
	return field{}, nil
}

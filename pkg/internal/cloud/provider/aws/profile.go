package aws

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"gopkg.in/ini.v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const defaultProfile = "default"

// profile is what a Secret has under the keys credentials and config.
type profile struct {
	keys   sdk.Credentials
	region string
}

// readProfile takes only keys that are in the file. The SDK's reader would run the programs that a profile names.
func readProfile(source provider.Credentials) (found profile, _ error) {
	options := ini.LoadOptions{InsensitiveKeys: true, SpaceBeforeInlineComment: true, SkipUnrecognizableLines: true}
	file, err := ini.LoadSources(options, []byte(source.Value("credentials")))
	if err != nil { // the error may quote a key
		return found, errors.New("the file credentials is no INI file")
	}
	config, err := ini.LoadSources(options, []byte(source.Value("config")))
	if err != nil { // Gardener's is YAML
		config = ini.Empty()
	}
	sections, settings := sectionsOf(file), sectionsOf(config)
	name, names := defaultProfile, slices.Sorted(maps.Keys(sections))
	if len(names) == 1 {
		name = names[0]
	}
	found.region = cmp.Or(sections[name]["region"], settings[name]["region"])
	found.keys = sdk.Credentials{
		AccessKeyID: sections[name]["aws_access_key_id"], SecretAccessKey: sections[name]["aws_secret_access_key"],
		SessionToken: cmp.Or(sections[name]["aws_session_token"], sections[name]["aws_security_token"]),
	}
	switch {
	case len(names) == 0:
		return found, errors.New("the file credentials has no profile, such as [default]")
	case sections[name] == nil:
		return found, fmt.Errorf(
			"the file credentials has the profiles %s, and none is named default",
			strings.Join(names, ", "),
		)
	// With a role, the keys themselves would lead to another account than the one that is meant.
	case !found.keys.HasKeys(),
		sections[name]["role_arn"]+settings[name]["role_arn"]+settings[defaultProfile]["role_arn"] != "":
		return found, fmt.Errorf("profile %s in the file credentials needs aws_access_key_id and aws_secret_access_key; "+
			"role_arn, credential_process and single sign-on are not used here", name)
	}
	return found, nil
}

func sectionsOf(file *ini.File) map[string]map[string]string {
	sections := map[string]map[string]string{}
	for _, section := range file.Sections()[1:] { // the first has the keys before any header
		sections[strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(section.Name()), "profile "))] = section.KeysHash()
	}
	return sections
}

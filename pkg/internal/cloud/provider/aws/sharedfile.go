package aws

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
)

const defaultProfile = "default"

// comment starts a line or follows white space. A secret key has neither character.
var comment = regexp.MustCompile(`(^|\s)[#;].*`)

// parseProfiles reads ~/.aws/credentials or ~/.aws/config.
func parseProfiles(file string) map[string]map[string]string {
	profiles := map[string]map[string]string{}
	var current map[string]string
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(comment.ReplaceAllString(line, ""))
		if name, isHeader := strings.CutPrefix(line, "["); isHeader {
			name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(strings.TrimSuffix(name, "]")), "profile "))
			if profiles[name] == nil {
				profiles[name] = map[string]string{}
			}
			current = profiles[name]
		} else if key, value, found := strings.Cut(line, "="); found && current != nil {
			current[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	return profiles
}

// readSharedFile takes only keys that are in the file. It runs no program and assumes no role.
func readSharedFile(file, config string) (_ login, name string, _ error) {
	profiles := parseProfiles(file)
	names := slices.Sorted(maps.Keys(profiles))
	switch {
	case len(names) == 0:
		return login{}, "", errors.New("the file credentials has no profile, such as [default]")
	case len(names) == 1:
		name = names[0]
	case slices.Contains(names, defaultProfile):
		name = defaultProfile
	default:
		return login{}, "", fmt.Errorf("the file credentials has the profiles %s, and none is named default",
			strings.Join(names, ", "))
	}
	profile := profiles[name]
	keys := sdk.Credentials{
		AccessKeyID: profile["aws_access_key_id"], SecretAccessKey: profile["aws_secret_access_key"],
		SessionToken: cmp.Or(profile["aws_session_token"], profile["aws_security_token"]),
	}
	// With a role, the keys themselves would lead to another account than the one that is meant.
	settings := parseProfiles(config)
	if !keys.HasKeys() || profile["role_arn"]+settings[name]["role_arn"]+settings[defaultProfile]["role_arn"] != "" {
		return login{}, "", fmt.Errorf("profile %s in the file credentials needs aws_access_key_id and "+
			"aws_secret_access_key; role_arn, credential_process and single sign-on are not used", name)
	}
	return login{keys: keys, region: profile["region"]}, name, nil
}

func configuredRegion(config, profile string) string { return parseProfiles(config)[profile]["region"] }

package aws

import (
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

type secret = map[string]string

func loginWith(t *testing.T, region string, data secret) (sdk.Config, error) {
	return configFromSecret(t.Context(), provider.Connection{Credentials: credentialsWith(t, data), Region: region})
}

func credentialsWith(t *testing.T, data secret) provider.Credentials {
	g, dir := NewWithT(t), t.TempDir()
	for key, value := range data {
		g.Expect(os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600)).To(Succeed())
	}
	credentials, err := provider.ReadCredentials(dir)
	g.Expect(err).NotTo(HaveOccurred())
	return credentials
}

const profileKeys = "aws_access_key_id=id\naws_secret_access_key = hidden\n"

func TestEachSpellingOfKeysIsRead(t *testing.T) {
	for _, data := range []secret{
		{"accessKeyID": "id", "secretAccessKey": "hidden", "sessionToken": "session", "token": "t", "roleARN": "r"},
		{"AccessKeyID": "id", "SecretAccessKey": "hidden", "SessionToken": "session"},
		{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "hidden", "AWS_SESSION_TOKEN": "session"},
		{"credentials": "[only]\n" + profileKeys + "aws_session_token = session"},
		{"credentials": "\ufeff; a comment\r\n[a]\r\naws_access_key_id = a\r\n[ default ] # mine\r\n" +
			"AWS_ACCESS_KEY_ID = id ; new\r\n#aws_access_key_id = old\r\naws_secret_access_key=\"hidden\"\r\n" +
			"aws_session_token=session\r\n[b]\r\naws_access_key_id = b"},
	} {
		found, err := loginWith(t, "eu-west-1", data)
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%q", data)
		keys, err := found.Credentials.Retrieve(t.Context())
		NewWithT(t).Expect([]string{keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken}, err).
			To(Equal([]string{"id", "hidden", "session"}), "%q", data)
	}
}

func TestTheRoleIsAKeyOrPartOfGardenersConfig(t *testing.T) {
	for _, data := range []secret{
		{"token": "t", "roleARN": "arn", "config": "roleARN: other"},
		{"token": "t", "config": "kind: WorkloadIdentityConfig\nroleARN: arn"},
	} {
		NewWithT(t).Expect(roleOf(credentialsWith(t, data))).To(Equal("arn"))
	}
}

func TestTheRegionHasAnOrderOfSources(t *testing.T) {
	g := NewWithT(t)
	data := secret{
		"region": "eusc-de-east-1", "credentials": "[default]\n" + profileKeys + "region = us-gov-west-1",
		"config": "[profile other]\nregion = us-east-1\n[default]\nregion = cn-north-1",
	}
	expectRegion := func(given, expected string) {
		found, err := loginWith(t, given, data)
		g.Expect(found.Region, err).To(Equal(expected))
	}

	expectRegion("eu-west-1", "eu-west-1")
	expectRegion("", "eusc-de-east-1")
	delete(data, "region")
	expectRegion("", "us-gov-west-1")
	data["credentials"] = "[default]\n" + profileKeys
	expectRegion("", "cn-north-1")
}

func TestARegionCannotChangeTheHostName(t *testing.T) {
	for _, region := range []string{"example.com/", "eu-west-1.example.com#", "eu-west-1a", "EU-WEST-1", "eu-west-1\n"} {
		_, err := loginWith(t, region, secret{"accessKeyID": "id", "secretAccessKey": "hidden"})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("is not spelled like eu-west-1")), region)
	}
}

func TestUnusableCredentialsAreExplainedWithoutTheirValues(t *testing.T) {
	for message, data := range map[string]secret{
		"have the keys accesskeyid, token, and need one of": {"accesskeyid": "hidden", "token": "hidden"},
		"need both AccessKeyID and SecretAccessKey":         {"SecretAccessKey": "hidden"},
		"a key has a space":                                 {"accessKeyID": "id", "secretAccessKey": "hidden\nhidden"},
		"has no profile":                                    {"credentials": profileKeys},
		"profiles a, b, and none is named default":          {"credentials": "[a]\n" + profileKeys + "[b]\n" + profileKeys},
		"profile a in the file credentials needs":           {"credentials": "[a]\ncredential_process = hidden"},
		"single sign-on":                                    {"credentials": "[a]\n" + profileKeys, "config": "[default]\nrole_arn = hidden\nsource_profile = a"},
		"role_arn":                                          {"credentials": "[a]\nrole_arn = hidden\n" + profileKeys},
	} {
		_, err := LogIn(t.Context(), provider.Connection{
			Credentials: credentialsWith(t, data), Region: "eu-west-1", Endpoint: "http://127.0.0.1:1",
		})
		NewWithT(t).Expect(err).To(And(HaveField("Reason", "InputInvalid"),
			MatchError(And(ContainSubstring(message), Not(ContainSubstring("hidden"))))))
	}
}

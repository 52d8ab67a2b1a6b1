package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// renewBefore is how long before their end a role's keys are renewed.
	renewBefore    = time.Minute
	maxConfigBytes = 1 << 20
)

// keyNames are the spellings of an access key's ID, its secret and its session token.
var keyNames = [][3]string{
	{"accessKeyID", "secretAccessKey", "sessionToken"},
	{"AccessKeyID", "SecretAccessKey", "SessionToken"},
	{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"},
}

var (
	// regionPattern keeps a region from changing the host name that it becomes part of.
	regionPattern = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+){1,3}-[0-9]{1,2}$`)
	keyPattern    = regexp.MustCompile(`^[!-~]*$`)
)

// login is either keys, or a role with the source of its token.
type login struct {
	region string
	keys   sdk.Credentials

	roleARN string
	source  provider.Credentials
}

func invalidCredentials(err error) error {
	return api.Failure{Reason: reason.InputInvalid, Message: "the credentials cannot be used: " + err.Error()}
}

func readLogin(connection provider.Connection) (login, error) {
	source := connection.Credentials
	found, profile, err := readIdentity(source)
	if err != nil {
		return login{}, invalidCredentials(err)
	}
	if !keyPattern.MatchString(found.keys.AccessKeyID + found.keys.SecretAccessKey + found.keys.SessionToken) {
		return login{}, invalidCredentials(errors.New("a key has a space or a character that is not ASCII"))
	}
	found.region = cmp.Or(connection.Region, source.Value("region", "AWS_REGION"), found.region,
		configuredRegion(source.Value("config"), profile))
	switch {
	case found.region == "":
		return login{}, api.Failure{
			Reason: reason.InvalidStep, Message: "no region is given, and the credentials have no key region",
		}
	case regionPattern.MatchString(found.region):
		return found, nil
	case connection.Region == "":
		return login{}, invalidCredentials(errors.New("their region is not spelled like eu-west-1"))
	}
	return login{}, api.Failure{
		Reason: reason.InvalidStep, Message: fmt.Sprintf("region %q is not spelled like eu-west-1", found.region),
	}
}

// readIdentity never puts a value into an error.
func readIdentity(source provider.Credentials) (_ login, profile string, _ error) {
	for _, names := range keyNames {
		keys := sdk.Credentials{
			AccessKeyID: source.Value(names[0]), SecretAccessKey: source.Value(names[1]),
			SessionToken: source.Value(names[2]),
		}
		if keys.HasKeys() {
			return login{keys: keys}, defaultProfile, nil
		} else if keys.AccessKeyID+keys.SecretAccessKey != "" {
			return login{}, "", fmt.Errorf("they need both %s and %s, and have the keys %s", names[0], names[1],
				strings.Join(source.Keys(), ", "))
		}
	}
	if role := roleOf(source); role != "" && source.Value("token") != "" {
		return login{roleARN: role, source: source}, defaultProfile, nil
	}
	if file := source.Value("credentials"); file != "" {
		return readSharedFile(file, source.Value("config"))
	}
	return login{}, "", fmt.Errorf("they have the keys %s, and need one of: accessKeyID and secretAccessKey; "+
		"AccessKeyID and SecretAccessKey; AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; token and roleARN; "+
		"a shared credentials file under credentials", strings.Join(source.Keys(), ", "))
}

// roleOf also looks where Gardener keeps the role until its AWS extension has copied it to roleARN.
func roleOf(source provider.Credentials) string {
	var config struct {
		RoleARN string `json:"roleARN"`
	}
	for document := range text.Documents([]byte(source.Value("config")), maxConfigBytes) {
		_ = json.Unmarshal(document, &config) // in ~/.aws, config is something else
	}
	return cmp.Or(source.Value("roleARN"), config.RoleARN)
}

func (l login) credentialsProvider(exchange *sts.Client) sdk.CredentialsProvider {
	if l.roleARN == "" {
		return sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) { return l.keys, nil })
	}
	assumeRole := func(ctx context.Context) (sdk.Credentials, error) { return l.assumeRole(ctx, exchange) }
	return sdk.NewCredentialsCache(sdk.CredentialsProviderFunc(assumeRole),
		func(options *sdk.CredentialsCacheOptions) { options.ExpiryWindow = renewBefore })
}

// assumeRole reads the token anew. The role stays the first one, whose account has been checked.
func (l login) assumeRole(ctx context.Context, exchange *sts.Client) (sdk.Credentials, error) {
	source, err := l.source.Reload()
	if err != nil {
		return sdk.Credentials{}, invalidCredentials(err)
	} else if source.Value("token") == "" {
		return sdk.Credentials{}, invalidCredentials(errors.New("they no longer have the key token"))
	}
	answer, err := exchange.AssumeRoleWithWebIdentity(ctx, &sts.AssumeRoleWithWebIdentityInput{
		RoleArn: &l.roleARN, RoleSessionName: new("teardown-cloud"), WebIdentityToken: new(source.Value("token")),
	})
	if err != nil {
		return sdk.Credentials{}, err
	} else if answer.Credentials == nil {
		return sdk.Credentials{}, callError{"sts:AssumeRoleWithWebIdentity", errors.New("the answer has no keys")}
	}
	keys := answer.Credentials
	return sdk.Credentials{
		AccessKeyID: sdk.ToString(keys.AccessKeyId), SecretAccessKey: sdk.ToString(keys.SecretAccessKey),
		SessionToken: sdk.ToString(keys.SessionToken), CanExpire: true, Expires: sdk.ToTime(keys.Expiration),
	}, nil
}

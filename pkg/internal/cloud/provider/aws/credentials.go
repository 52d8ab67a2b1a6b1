package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/userfile"
)

const (
	// renewBefore is how long before their end a role's keys are renewed.
	renewBefore    = time.Minute
	maxConfigBytes = 1 << 20
	// maxIdleConnections serves many accounts that share a region's host.
	maxIdleConnections = 512
)

// keyNames are the spellings of an access key's ID, its secret and its session token.
var keyNames = [][3]string{
	{"accessKeyID", "secretAccessKey", "sessionToken"},
	{"AccessKeyID", "SecretAccessKey", "SessionToken"},
	{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"},
}

var keyPattern = regexp.MustCompile(`^[!-~]*$`)

func invalidCredentials(err error) error {
	return api.Failure{Reason: reason.InputInvalid, Message: "the credentials cannot be used: " + err.Error()}
}

// ambientConfig is the SDK's own chain: the environment, profiles, single sign-on, roles and web identity.
func ambientConfig(ctx context.Context, connection provider.Connection) (sdk.Config, error) {
	client := awshttp.NewBuildableClient().
		WithTimeout(requestTimeout).
		WithTransportOptions(func(transport *http.Transport) {
			transport.MaxIdleConns, transport.MaxIdleConnsPerHost = maxIdleConnections, maxIdleConnections
		})
	load := func(region string) (sdk.Config, error) {
		return config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(connection.Profile), config.WithRegion(region),
			config.WithBaseEndpoint(connection.Endpoint), config.WithHTTPClient(client),
			config.WithAssumeRoleCredentialOptions(
				func(options *stscreds.AssumeRoleOptions) { options.TokenProvider = stscreds.StdinTokenProvider }))
	}
	loaded, err := load(connection.Region)
	// The chain cannot assume a role without a region, but that region is no place to look in.
	if err == nil && loaded.Region == "" {
		loaded, err = load(loginRegion)
		loaded.Region = ""
	}
	if err == nil {
		err = checkRegion(loaded.Region)
	}
	return loaded, err
}

// configFromSecret is built by hand, so that the SDK reads no variable, other file or metadata address. It never puts
// a value into an error.
func configFromSecret(_ context.Context, connection provider.Connection) (sdk.Config, error) {
	source := connection.Credentials
	made := sdk.Config{HTTPClient: transport.NewHTTPClient(requestTimeout, nil)}
	if connection.Endpoint != "" {
		made.BaseEndpoint = &connection.Endpoint
	}
	keys, err := keysIn(source)
	role := roleOf(source)
	profile, profileErr := readProfile(source)
	switch {
	case err != nil:
	case keys.HasKeys(), role != "" && source.Value("token") != "":
	case source.Value("credentials") != "":
		keys, err = profile.keys, profileErr
	default:
		err = fmt.Errorf("they have the keys %s, and need one of: accessKeyID and secretAccessKey; "+
			"AccessKeyID and SecretAccessKey; AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; token and roleARN; "+
			"a shared credentials file under credentials", strings.Join(source.Keys(), ", "))
	}
	switch made.Region = cmp.Or(connection.Region, source.Value("region", "AWS_REGION"), profile.region); {
	case err != nil:
		return made, err
	case checkRegion(made.Region) != nil:
		return made, errors.New("their region is not spelled like eu-west-1")
	case !keyPattern.MatchString(keys.AccessKeyID + keys.SecretAccessKey + keys.SessionToken):
		return made, errors.New("a key has a space or a character that is not ASCII")
	case keys.HasKeys():
		made.Credentials = credentials.StaticCredentialsProvider{Value: keys}
	default:
		made.Credentials = renewed(stscreds.NewWebIdentityRoleProvider(sts.NewFromConfig(global(made, "sts")), role,
			tokenIn{source}, func(options *stscreds.WebIdentityRoleOptions) { options.RoleSessionName = sessionName }))
	}
	return made, nil
}

func keysIn(source provider.Credentials) (sdk.Credentials, error) {
	for _, names := range keyNames {
		keys := sdk.Credentials{
			AccessKeyID: source.Value(names[0]), SecretAccessKey: source.Value(names[1]),
			SessionToken: source.Value(names[2]),
		}
		if keys.HasKeys() {
			return keys, nil
		} else if keys.AccessKeyID+keys.SecretAccessKey != "" {
			return keys, fmt.Errorf("they need both %s and %s, and have the keys %s", names[0], names[1],
				strings.Join(source.Keys(), ", "))
		}
	}
	return sdk.Credentials{}, nil
}

// roleOf also looks where Gardener keeps the role until its AWS extension has copied it to roleARN.
func roleOf(source provider.Credentials) string {
	var config struct {
		RoleARN string `json:"roleARN"`
	}
	for document := range userfile.Documents([]byte(source.Value("config")), maxConfigBytes) {
		_ = json.Unmarshal(document, &config) // in ~/.aws, config is something else
	}
	return cmp.Or(source.Value("roleARN"), config.RoleARN)
}

func renewed(source sdk.CredentialsProvider) sdk.CredentialsProvider {
	return sdk.NewCredentialsCache(
		source,
		func(options *sdk.CredentialsCacheOptions) { options.ExpiryWindow = renewBefore },
	)
}

// tokenIn reads the token anew each time. The role stays the first one, whose account has been checked.
type tokenIn struct{ source provider.Credentials }

func (t tokenIn) GetIdentityToken() ([]byte, error) {
	source, err := t.source.Reload()
	if err != nil {
		return nil, invalidCredentials(err)
	} else if source.Value("token") == "" {
		return nil, invalidCredentials(errors.New("they no longer have the key token"))
	}
	return []byte(source.Value("token")), nil
}

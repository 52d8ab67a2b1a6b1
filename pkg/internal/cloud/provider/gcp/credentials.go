package gcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"golang.org/x/oauth2/google/externalaccount"
	"golang.org/x/oauth2/jwt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	scope    = "https://www.googleapis.com/auth/cloud-platform"
	tokenURL = "https://oauth2.googleapis.com/token"
	// requestTimeout allows for a listing of all regions.
	requestTimeout = 90 * time.Second
)

// jsonKeys are those under which Gardener, Cluster API and people keep the JSON of a login.
var jsonKeys = []string{"serviceaccount.json", "credentialsConfig", "credentials", "credentials.json"}

type login struct {
	http      *http.Client
	projectID string
}

// loginFile leaves out credential_source, which would make this program read a file, call a URL or run a command.
type loginFile struct {
	Type           string `json:"type"`
	ProjectID      string `json:"project_id"`
	UniverseDomain string `json:"universe_domain"`

	Email      string `json:"client_email"`
	PrivateKey string `json:"private_key"`
	KeyID      string `json:"private_key_id"`
	TokenURI   string `json:"token_uri"`

	Audience         string `json:"audience"`
	SubjectTokenType string `json:"subject_token_type"`
	ExchangeURL      string `json:"token_url"`
	ImpersonationURL string `json:"service_account_impersonation_url"`
}

func findLogin(ctx context.Context, connection provider.Connection) (login, error) {
	plain := transport.NewHTTPClient(requestTimeout, nil)
	if connection.Endpoint != "" {
		endpoint, err := url.Parse(connection.Endpoint)
		if err != nil {
			return login{}, err
		}
		plain.Transport = endpointTransport{endpoint, plain.Transport}
	}
	find := readSecret
	if connection.Ambient {
		find = findDefaultCredentials
	}
	tokens, projectID, err := find(context.WithValue(ctx, oauth2.HTTPClient, plain), connection.Credentials)
	authorized := *plain
	authorized.Transport = &oauth2.Transport{Source: oauth2.ReuseTokenSource(nil, tokens), Base: plain.Transport}
	return login{&authorized, projectID}, err
}

// findDefaultCredentials is for a person. It may ask the metadata server, so a step never comes here.
func findDefaultCredentials(ctx context.Context, _ provider.Credentials) (oauth2.TokenSource, string, error) {
	found, err := google.FindDefaultCredentials(ctx, scope)
	if err != nil {
		return nil, "", invalidLogin("%v; run gcloud auth application-default login, or pass --credentials", err)
	}
	return found.TokenSource, cmp.Or(
		os.Getenv("GOOGLE_CLOUD_PROJECT"),
		os.Getenv("CLOUDSDK_CORE_PROJECT"),
		found.ProjectID,
	), nil
}

func readSecret(ctx context.Context, secret provider.Credentials) (_ oauth2.TokenSource, projectID string, err error) {
	i := slices.IndexFunc(jsonKeys, func(key string) bool { return secret.Value(key) != "" })
	if i < 0 {
		return nil, "", invalidLogin("the credentials have neither serviceaccount.json nor credentialsConfig, but %s",
			strings.Join(secret.Keys(), ", "))
	}
	var file loginFile
	// The parser's error may quote the key.
	if json.Unmarshal([]byte(secret.Value(jsonKeys[i])), &file) != nil {
		return nil, "", invalidLogin("%s: it is not the JSON of a service account or an external account", jsonKeys[i])
	}
	projectID = cmp.Or(file.ProjectID, secret.Value("projectID"))
	if problem := file.findProblem(projectID); problem != "" {
		return nil, "", invalidLogin("%s: %s", jsonKeys[i], problem)
	}
	if file.Type == "service_account" {
		config := jwt.Config{
			Email: file.Email, PrivateKey: []byte(file.PrivateKey), PrivateKeyID: file.KeyID,
			Scopes: []string{scope}, TokenURL: tokenURL,
		}
		return config.TokenSource(ctx), projectID, nil
	}
	tokens, err := externalaccount.NewTokenSource(ctx, externalaccount.Config{
		Audience: file.Audience, SubjectTokenType: file.SubjectTokenType, TokenURL: file.ExchangeURL,
		ServiceAccountImpersonationURL: file.ImpersonationURL, Scopes: []string{scope},
		SubjectTokenSupplier: tokenKey{secret},
	})
	return tokens, projectID, err
}

func (f loginFile) findProblem(projectID string) string {
	switch isKey := f.Type == "service_account"; {
	case !isKey && f.Type != "external_account":
		return "type: it has to be service_account or external_account"
	case isKey && (f.Email == "" || f.PrivateKey == ""):
		return "client_email and private_key are required"
	case !isKey && (f.Audience == "" || f.SubjectTokenType == ""):
		return "audience and subject_token_type are required"
	case projectID == "":
		return "it has no project_id, and there is no key projectID"
	case f.UniverseDomain != "" && f.UniverseDomain != "googleapis.com":
		return "universe_domain: only googleapis.com is supported"
	}
	return cmp.Or(
		checkHost("token_uri", f.TokenURI, "oauth2.googleapis.com", "accounts.google.com", "www.googleapis.com"),
		checkHost("token_url", f.ExchangeURL, "sts.googleapis.com"),
		checkHost("service_account_impersonation_url", f.ImpersonationURL, "iamcredentials.googleapis.com"))
}

// checkHost keeps a tenant's Secret from sending this program, or a token, anywhere else.
func checkHost(field, address string, hosts ...string) string {
	isAt := func(host string) bool { return strings.HasPrefix(address, "https://"+host+"/") }
	if address == "" || slices.ContainsFunc(hosts, isAt) {
		return ""
	}
	return field + ": it has to begin with https://" + hosts[0] + "/"
}

// tokenKey reads the Secret at each exchange, because Gardener renews the token.
type tokenKey struct{ secret provider.Credentials }

func (t tokenKey) SubjectToken(context.Context, externalaccount.SupplierOptions) (string, error) {
	current, err := t.secret.Reload()
	if err == nil && current.Value("token") == "" {
		err = invalidLogin("the credentials are of an external account, and lack the key token")
	}
	return current.Value("token"), err
}

var projectIDPattern = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]{0,100}:)?[a-z0-9][a-z0-9-]{0,62}$`)

func validateProjectID(id string) error {
	if !projectIDPattern.MatchString(id) {
		return invalidLogin("%.80q is not the ID of a project", id)
	}
	return nil
}

func invalidLogin(format string, args ...any) error {
	return api.Failure{Reason: reason.InputInvalid, Message: fmt.Sprintf(format, args...)}
}

// endpointTransport sends the requests for all of Google's services to the operator's endpoint.
type endpointTransport struct {
	endpoint *url.URL
	next     http.RoundTripper
}

func (t endpointTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasSuffix(request.URL.Host, ".googleapis.com") {
		request = request.Clone(request.Context())
		address := request.URL
		request.Host, address.Scheme, address.Host = "", t.endpoint.Scheme, t.endpoint.Host
		address.Path, address.RawPath = strings.TrimSuffix(t.endpoint.Path, "/")+address.Path, ""
	}
	return t.next.RoundTrip(request)
}

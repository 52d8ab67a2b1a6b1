package http

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Request is an HTTP request for one cluster.
type Request struct {
	Method string
	// URL is empty if it is in the Secret.
	URL    *url.URL
	Secret string
	Header http.Header
	Body   string

	name string
}

// String leaves out the query, because a cluster's owner may get to read it.
func (r Request) String() string {
	if r.Secret != "" {
		return r.Method + " to the URL in Secret " + r.Secret
	}
	return r.Method + " " + r.URL.Scheme + "://" + r.URL.Host + r.URL.EscapedPath()
}

// expandRequest adds its faults to errs. They quote no value: a URL may hold the password that it is refused for.
func expandRequest(
	template v1alpha1.HTTPRequest, variables plan.Variables, at *field.Path, errs *field.ErrorList,
) *Request {
	var unquoted field.OmitValueType
	var err error
	request := &Request{Method: cmp.Or(template.Method, http.MethodPost), URL: &url.URL{}}
	switch {
	case template.URLFrom == nil:
		request.URL, err = expandURL(template.URL, variables)
	case template.URL != "":
		err = errors.New("set url or urlFrom, not both")
	default:
		request.Secret = template.URLFrom.Secret
	}
	plan.AddInvalid(errs, at.Child("url"), unquoted, err)
	request.Header = expandHeaders(template.Headers, variables, at, errs)
	if template.Body != "" {
		setDefault(request.Header, "Content-Type", "application/json")
		request.Body, err = expandBody(template.Body, request.Header.Get("Content-Type"), variables)
		plan.AddInvalid(errs, at.Child("body"), unquoted, err)
	}
	return request
}

func expandHeaders(
	templates map[string]string, variables plan.Variables, at *field.Path, errs *field.ErrorList,
) http.Header {
	header := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		value, err := variables.Expand(templates[name], plan.Verbatim)
		plan.AddInvalid(errs, at.Child("headers").Key(name), field.OmitValueType{}, cmp.Or(err, checkHeader(name, value)))
		header.Add(name, value)
	}
	return header
}

func checkHeader(name, value string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("is no header's name")
	case !httpguts.ValidHeaderFieldValue(value):
		return errors.New("may not hold control characters")
	case strings.EqualFold(name, "Host"):
		return errors.New("the URL alone chooses the host")
	}
	return nil
}

func expandURL(template string, variables plan.Variables) (*url.URL, error) {
	location, query, _ := strings.Cut(template, "?")
	scheme, rest, _ := strings.Cut(location, "://")
	switch host, _, _ := strings.Cut(rest, "/"); {
	case scheme != "https" && scheme != "http" || host == "":
		return nil, errors.New("must begin with https://HOST or http://HOST")
	case plan.HasVariable(host):
		return nil, errors.New("a variable may not choose the host")
	case strings.Contains(host, "@"):
		return nil, errors.New("credentials belong in token")
	case strings.ContainsAny(template, "# \t\r\n"):
		return nil, errors.New("may have neither white space nor a #")
	}
	location, err := variables.Expand(location, escapeSegment)
	if err != nil {
		return nil, err
	}
	parsed, err := url.Parse(location)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	// Some servers decode a path before they clean it.
	segments := strings.FieldsFunc(parsed.Path, func(r rune) bool { return r == '/' || r == '\\' || r == ';' })
	if slices.Contains(segments, ".") || slices.Contains(segments, "..") {
		return nil, errors.New("the path may have no . or .. in it")
	}
	parsed.RawQuery, err = variables.Expand(query, url.QueryEscape)
	return parsed, err
}

// escapeSegment is stricter than url.PathEscape, which keeps the colon of such paths as /v1/NAME:purge.
func escapeSegment(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

func expandBody(template, contentType string, variables plan.Variables) (string, error) {
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case mediaType == "application/x-www-form-urlencoded":
		return variables.Expand(template, url.QueryEscape)
	case mediaType == "application/json" || strings.HasSuffix(mediaType, "+json"):
		// An x is valid only inside a string, and only there is escaping enough.
		probe, err := variables.Expand(template, func(string) string { return "x" })
		if err != nil {
			return "", err
		}
		if err := json.Unmarshal([]byte(probe), new(json.RawMessage)); err != nil {
			return "", fmt.Errorf("must be JSON, with variables only inside strings: %w", err)
		}
		return variables.Expand(template, escapeJSON)
	case plan.HasVariable(template):
		return "", errors.New("variables can be escaped only in JSON and in forms")
	}
	return template, nil
}

func escapeJSON(value string) string {
	quoted, _ := json.Marshal(value) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

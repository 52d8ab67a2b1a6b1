package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

// discovery has the methods of all APIs that the fake serves.
type discovery []*method

type document struct {
	resource

	ServicePath string
	Parameters  map[string]*schema
	Schemas     schemas
}

type resource struct {
	Methods   map[string]*method
	Resources map[string]resource
}

type method struct {
	ID, HTTPMethod, Path, FlatPath string
	Parameters                     map[string]*schema
	Request, Response              *schema

	document *document
	// prefix spares most methods the pattern.
	prefix  string
	pattern func() *regexp.Regexp
}

// loadDiscovery reads the documents from which Google's client is generated.
func loadDiscovery() (all discovery, err error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the module google.golang.org/api: %w", err)
	}
	for _, api := range []string{
		"compute/v1", "compute/v0.beta", "compute/v0.alpha", "dns/v1", "file/v1", "file/v1beta1", "container/v1",
		"cloudresourcemanager/v3", "sts/v1", "iamcredentials/v1",
	} {
		content, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), api, filepath.Dir(api)+"-api.json"))
		if err != nil {
			return nil, err
		}
		d := &document{}
		if err := json.Unmarshal(content, d); err != nil {
			return nil, fmt.Errorf("%s: %w", api, err)
		}
		all = append(all, d.methods(d.resource)...)
	}
	return all, nil
}

var pathVariable = regexp.MustCompile(`\{\+?(\w+)\}`)

func (d *document) methods(r resource) (all []*method) {
	for _, m := range r.Methods {
		template := "/" + d.ServicePath + cmp.Or(m.FlatPath, m.Path)
		m.document = d
		m.prefix, _, _ = strings.Cut(template, "{")
		m.pattern = sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile("^" + pathVariable.ReplaceAllString(template, `(?P<$1>[^/:]+)`) + "$")
		})
		all = append(all, m)
	}
	for _, child := range r.Resources {
		all = append(all, d.methods(child)...)
	}
	return all
}

// check passes an exchange that fits any method with its path, because the fake does not see the host. No document
// describes OAuth's /token, or the body of an error.
func (d discovery) check(e gcpcloud.Exchange) error {
	if e.Path == "/token" {
		return nil
	}
	var misfits []error
	for _, m := range d {
		if m.HTTPMethod != e.Method || !strings.HasPrefix(e.Path, m.prefix) || !m.pattern().MatchString(e.Path) {
			continue
		}
		err := errors.Join(m.checkPath(e.Path), m.checkQuery(e.Query), m.checkRequest(e.Body), m.checkAnswer(e.Answer))
		if err == nil {
			return nil
		}
		misfits = append(misfits, fmt.Errorf("%s (%s): %w", m.ID, m.prefix, err))
	}
	return cmp.Or(errors.Join(misfits...), fmt.Errorf("no method is %s %s", e.Method, e.Path))
}

func (m *method) checkPath(path string) (err error) {
	values := m.pattern().FindStringSubmatch(path)
	for i, name := range m.pattern().SubexpNames() {
		if parameter := m.Parameters[name]; parameter != nil {
			err = errors.Join(err, parameter.checkParameter(name, values[i]))
		}
	}
	return err
}

func (m *method) checkQuery(query url.Values) (err error) {
	for name, values := range query {
		parameter := cmp.Or(m.Parameters[name], m.document.Parameters[name])
		if parameter == nil || parameter.Location != "query" {
			return fmt.Errorf("there is no parameter %s", name)
		}
		for _, value := range values {
			err = errors.Join(err, parameter.checkParameter(name, value))
		}
	}
	for name, parameter := range m.Parameters {
		if parameter.Required && parameter.Location == "query" && !query.Has(name) {
			return fmt.Errorf("the parameter %s is missing", name)
		}
	}
	return err
}

func (m *method) checkRequest(body []byte) error {
	switch {
	case len(body) == 0:
		return nil
	case m.Request == nil:
		return errors.New("the method takes no body")
	case m.ID == "sts.token":
		body = formAsJSON(body)
	}
	return m.document.Schemas.checkJSON("request", m.Request, body)
}

var snakeCase = regexp.MustCompile(`_[a-z]`)

// formAsJSON gives OAuth's form the field names of the document.
func formAsJSON(body []byte) []byte {
	form, _ := url.ParseQuery(string(body))
	fields := map[string]string{}
	for name := range form {
		fields[snakeCase.ReplaceAllStringFunc(name, func(s string) string { return strings.ToUpper(s[1:]) })] = form.Get(name)
	}
	content, _ := json.Marshal(fields)
	return content
}

func (m *method) checkAnswer(answer gcpcloud.Answer) error {
	if answer.Status != http.StatusOK {
		return nil
	}
	return m.document.Schemas.checkJSON("answer", m.Response, answer.Body)
}

// checkedExchanges collects how the fake's exchanges depart from the documents.
type checkedExchanges struct {
	mu      sync.Mutex
	count   int
	misfits map[string]bool
}

func (c *checkedExchanges) add(e gcpcloud.Exchange) {
	err := documents.check(e)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count++; err != nil {
		c.misfits[err.Error()] = true
	}
}

func (c *checkedExchanges) err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.misfits) == 0 {
		return nil
	}
	return errors.New(
		"FAIL: Google's discovery documents refuse:\n" + strings.Join(slices.Sorted(maps.Keys(c.misfits)), "\n"),
	)
}

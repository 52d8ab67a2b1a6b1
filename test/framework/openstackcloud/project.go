package openstackcloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Project is a new project with one user, who has the roles member and load-balancer_member.
type Project struct {
	ID, Name         string
	UserID, Password string

	cloud *Cloud
	token string
	uids  atomic.Int32
}

// password is the same for all users, so that a replay sends what was recorded.
const password = "not-a-real-password"

// Cloud gives the project's cloud, for a Proxy or for a second project.
func (p *Project) Cloud() *Cloud { return p.cloud }

// object has the fields of all answers that matter here.
type object struct {
	ID                 string   `json:"id"`
	Name               string   `json:"name"`
	Secret             string   `json:"secret"`
	Status             string   `json:"status"`
	Tags               []string `json:"tags"`
	ProvisioningStatus string   `json:"provisioning_status"`
	VIPAddress         string   `json:"vip_address"`
	VIPPortID          string   `json:"vip_port_id"`
	FloatingIPAddress  string   `json:"floating_ip_address"`
	FixedIPs           []struct {
		Address string `json:"ip_address"`
	} `json:"fixed_ips"`
}

func (o object) status() string { return cmp.Or(o.ProvisioningStatus, o.Status) }

// statusError is an answer other than a success.
type statusError struct {
	status int
	text   string
}

func (e statusError) Error() string { return e.text }

// prepare makes what an operator would, and waits for every service.
func (c *Cloud) prepare(ctx context.Context) error {
	c.admin = &Project{Name: "admin", Password: "admin", cloud: c}
	if err := c.admin.logIn(ctx); err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() error { return c.prepareRoles(ctx) })
	group.Go(func() error { return c.prepareNetworks(ctx) })
	group.Go(func() error {
		_, _, err := c.admin.send(ctx, http.MethodPost, "/manila/v2/types",
			`{"share_type": {"name": "default", "extra_specs": {"driver_handles_share_servers": false}}}`)
		return err
	})
	for _, path := range []string{c.admin.cinder("/volumes"), loadBalancers} {
		group.Go(func() error {
			_, _, err := c.admin.send(ctx, http.MethodGet, path, "")
			return err
		})
	}
	return group.Wait()
}

func (c *Cloud) prepareRoles(ctx context.Context) error {
	if _, err := c.admin.post(ctx, "/keystone/v3/roles", `{"role": {"name": "load-balancer_member"}}`); err != nil {
		return err
	}
	if _, err := c.admin.post(ctx, "/keystone/v3/roles", `{"role": {"name": "load-balancer_observer"}}`); err != nil {
		return err
	}
	body, _, err := c.admin.send(ctx, http.MethodGet, "/keystone/v3/roles", "")
	if err != nil {
		return err
	}
	var answer struct{ Roles []object }
	err = json.Unmarshal(body, &answer)
	c.roles = map[string]string{}
	for _, role := range answer.Roles {
		c.roles[role.Name] = role.ID
	}
	return err
}

func (c *Cloud) prepareNetworks(ctx context.Context) (err error) {
	create := func(kind, fields string) string {
		var made object
		if err == nil {
			made, err = c.admin.post(ctx, "/neutron/v2.0/"+kind+"s", fmt.Sprintf(`{%q: {%s}}`, kind, fields))
		}
		return made.ID
	}
	const subnet = `"network_id": %q, "cidr": %q, "ip_version": 4, "enable_dhcp": false`
	c.externalNetwork = create("network", `"name": "public", "router:external": true`)
	create("subnet", fmt.Sprintf(subnet, c.externalNetwork, "198.18.0.0/16"))
	c.network = create("network", `"name": "nodes", "shared": true`)
	c.subnet = create("subnet", fmt.Sprintf(subnet, c.network, "10.250.0.0/16"))
	router := create("router", fmt.Sprintf(`"external_gateway_info": {"network_id": %q}`, c.externalNetwork))
	if err == nil {
		_, _, err = c.admin.send(ctx, http.MethodPut, "/neutron/v2.0/routers/"+router+"/add_router_interface",
			fmt.Sprintf(`{"subnet_id": %q}`, c.subnet))
	}
	return err
}

func newProjectPrefix() string { return "test-" + strings.ToLower(rand.Text()[:8]) }

// NewProject makes an empty project.
func (c *Cloud) NewProject(ctx context.Context) (*Project, error) {
	name := fmt.Sprintf("%s-%d", c.projectPrefix, c.projects.Add(1))
	made, err := c.admin.post(ctx, "/keystone/v3/projects",
		fmt.Sprintf(`{"project": {"name": %q, "domain_id": "default"}}`, name))
	if err != nil {
		return nil, err
	}
	p := &Project{ID: made.ID, Name: name, Password: password, cloud: c}
	user, err := c.admin.post(ctx, "/keystone/v3/users",
		fmt.Sprintf(`{"user": {"name": %q, "password": %q, "domain_id": "default"}}`, name, p.Password))
	if err != nil {
		return nil, err
	}
	p.UserID = user.ID
	if err := p.Grant(ctx, "member", "load-balancer_member"); err != nil {
		return nil, err
	}
	return p, p.logIn(ctx)
}

// Grant gives the project's user more roles, such as admin.
func (p *Project) Grant(ctx context.Context, roles ...string) error {
	for _, role := range roles {
		// In a recording, a role's name stands for its ID.
		path := "/keystone/v3/projects/" + p.ID + "/users/" + p.UserID + "/roles/" + cmp.Or(p.cloud.roles[role], role)
		if _, _, err := p.cloud.admin.send(ctx, http.MethodPut, path, ""); err != nil {
			return err
		}
	}
	return nil
}

// Credentials gives the keys of Gardener's cloudprovider Secret. The user has the project's name.
func (p *Project) Credentials(authURL string) map[string]string {
	return map[string]string{
		"authURL": authURL, "domainName": "Default", "tenantName": p.Name, "username": p.Name, "password": p.Password,
	}
}

// NewApplicationCredential makes one with some of the user's roles, or else with all.
func (p *Project) NewApplicationCredential(
	ctx context.Context,
	name string,
	roles ...string,
) (id, secret string, _ error) {
	var references []string
	for _, role := range roles {
		references = append(references, fmt.Sprintf(`{"name": %q}`, role))
	}
	// The token has to know of roles that were granted later.
	if err := p.logIn(ctx); err != nil {
		return "", "", err
	}
	made, err := p.post(ctx, "/keystone/v3/users/"+p.UserID+"/application_credentials",
		fmt.Sprintf(`{"application_credential": {"name": %q, "roles": [%s]}}`, name, strings.Join(references, ",")))
	return made.ID, made.Secret, err
}

func (p *Project) logIn(ctx context.Context) error {
	body, header, err := p.send(ctx, http.MethodPost, tokensPath+"?nocatalog", fmt.Sprintf(`{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"name": %[1]q, "password": %[2]q, "domain": {"id": "default"}}}},
		"scope": {"project": {"name": %[1]q, "domain": {"id": "default"}}}}}`, p.Name, p.Password))
	if err != nil {
		return err
	}
	var answer struct{ Token struct{ Project object } }
	err = json.Unmarshal(body, &answer)
	p.token, p.ID = header.Get(newTokenHeader), answer.Token.Project.ID
	return err
}

func (p *Project) cinder(path string) string { return "/cinder/v3/" + p.ID + path }

func (p *Project) post(ctx context.Context, path, body string) (object, error) {
	return p.call(ctx, http.MethodPost, path, body)
}

func (p *Project) call(ctx context.Context, method, path, body string) (object, error) {
	answer, _, err := p.send(ctx, method, path, body)
	if err != nil || len(answer) == 0 {
		return object{}, err
	}
	return unwrap(answer)
}

// unwrap reads an answer such as {"volume": {...}}.
func unwrap(answer []byte) (object, error) {
	var wrapped map[string]object
	err := json.Unmarshal(answer, &wrapped)
	for _, inner := range wrapped {
		return inner, err
	}
	return object{}, err
}

func (p *Project) send(ctx context.Context, method, path, body string) ([]byte, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.cloud.front.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if strings.HasPrefix(path, p.cinder("/backups")) {
		// A backup has metadata from this version on.
		request.Header.Set(versionHeader, "volume 3.43")
	}
	if p.token != "" {
		request.Header.Set(tokenHeader, p.token)
	}
	response, err := p.cloud.front.Client().Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = statusError{response.StatusCode, fmt.Sprintf("%s %s: %s: %s", method, path, response.Status, answer)}
	}
	return answer, response.Header, err
}

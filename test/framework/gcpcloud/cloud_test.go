package gcpcloud

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
)

type client struct {
	*Project

	t      *testing.T
	bearer string
}

func newClient(t *testing.T) client {
	cloud := Start()
	t.Cleanup(cloud.Stop)
	project := cloud.NewProject(func(err error) { t.Error(err) })
	return client{Project: project, t: t, bearer: project.Token()}
}

// expect sends a request, and checks the answer's status and a part of its body.
func (c client) expect(method, target, body string, status int, part string) object {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.cloud.Endpoint+target, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.bearer)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || !strings.Contains(string(answer), part) {
		c.t.Fatalf("%s %s gives %d %s (%v), want %d with %s", method, target, response.StatusCode, answer, err, status, part)
	}
	return c.mustDecode(string(answer))
}

func TestWhatIsInUseIsRefusedInBothWays(t *testing.T) {
	c := newClient(t)
	ids, _ := c.PlantLoadBalancer("prod", "web")
	rule, pool := "/compute/v1/"+ids[0], "/compute/v1/"+ids[1]
	c.expect("DELETE", pool, "", 400, "resourceInUseByAnotherResource")
	operation := c.expect("DELETE", pool, "", 200, "RUNNING")
	link := strings.TrimPrefix(text(operation, "selfLink"), "https://www.googleapis.com")
	c.expect("GET", link, "", 200, "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE")
	c.expect("DELETE", rule, "", 200, "RUNNING")
	c.expect("DELETE", pool, "", 200, "RUNNING")
	if left := c.Existing(ids...); !slices.Equal(left, ids[2:]) {
		t.Errorf("%v exist, want only the firewall", left)
	}
}

func TestADeletionBetweenTwoPagesSkipsNothing(t *testing.T) {
	c := newClient(t)
	c.SetPageSize(1)
	first, second := c.PlantDisk("prod", "first"), c.PlantDisk("prod", "second")
	disks := "/compute/v1/" + c.id("aggregated/disks")
	page := c.expect("GET", disks, "", 200, first)
	c.Remove(first)
	if page = c.expect(
		"GET",
		disks+"?pageToken="+text(page, "nextPageToken"),
		"",
		200,
		second,
	); page["nextPageToken"] != nil {
		t.Error("the last page has a token")
	}
}

func TestADNSChangeWithOneMismatchChangesNothing(t *testing.T) {
	c := newClient(t)
	const (
		web  = `{"name": "web.example.com.", "type": "A", "ttl": 60, "rrdatas": ["192.0.2.1"]}`
		mark = `{"name": "a-web.example.com.", "type": "TXT", "ttl": 60, "rrdatas": ["mark"]}`
	)
	changes := path.Join("/dns/v1", c.Put("managedZones/example", ""), "changes")
	c.PutRecords("example", web, mark)
	c.expect("POST", changes, `{"deletions": [`+web+","+strings.Replace(mark, "60", "61", 1)+`]}`, 412, "conditionNotMet")
	c.expect("POST", changes, `{"deletions": [`+web+","+mark+`]}`, 200, "done")
	if records := c.Records("example"); len(records) > 0 {
		t.Errorf("%v exist", records)
	}
}

func TestATokenWorksOnlyWhereItWasGranted(t *testing.T) {
	c := newClient(t)
	other := c.cloud.NewProject(c.fail)
	routes := "/compute/v1/" + other.id("global/routes")
	c.expect("GET", routes, "", 403, "compute.routes.list")
	c.Grant(other)
	c.expect("GET", routes, "", 200, "{}")
	c.RevokeTokens()
	c.expect("GET", routes, "", 401, "UNAUTHENTICATED")
}

func TestOnlyASignedJWTGetsAToken(t *testing.T) {
	c := newClient(t)
	part := func(o object) string { return base64.RawURLEncoding.EncodeToString(encode(o)) }
	signed := part(object{"alg": "RS256"}) + "." +
		part(object{"iss": c.email(), "scope": "any", "exp": time.Now().Add(time.Hour).Unix()})
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, signingKey(), crypto.SHA256, digest[:])
	if err != nil {
		t.Fatal(err)
	}
	grant := func() string {
		return url.Values{
			"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"},
			"assertion":  {signed + "." + base64.RawURLEncoding.EncodeToString(signature)},
		}.Encode()
	}
	c.expect("POST", "/token", grant(), 200, "access_token")
	signature[0]++
	c.expect("POST", "/token", grant(), 400, "invalid_grant")
}

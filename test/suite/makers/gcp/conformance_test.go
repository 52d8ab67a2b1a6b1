package gcp

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

func TestDiscoveryCheckRefusesWhatGoogleDoesNotDescribe(t *testing.T) {
	const disks = "/compute/v1/projects/shop-prod/zones/europe-west1-b/disks"
	for name, c := range map[string]struct{ method, target, body, answer, refusal string }{
		"a right listing":  {target: disks + "?maxResults=5", answer: `{"items": [{"status": "READY", "sizeGb": "1"}]}`},
		"a right creation": {method: "POST", target: disks, body: `{"labels": {"any": "label"}}`},

		"a wrong path":        {target: disks + "s", refusal: "no method is GET"},
		"a wrong scope":       {target: "/compute/v1/projects/shop-prod/aggregated/firewalls", refusal: "no method is GET"},
		"a wrong method":      {method: "DELETE", target: disks, refusal: "no method is DELETE"},
		"a wrong name":        {method: "DELETE", target: "/compute/v1/projects/shop-prod/global/routes/A_B", refusal: "route cannot be"},
		"a wrong parameter":   {target: disks + "?pageSize=5", refusal: "there is no parameter pageSize"},
		"a parameter's value": {target: disks + "?maxResults=all", refusal: "maxResults cannot be"},
		"a request's field":   {method: "POST", target: disks, body: `{"size": "1"}`, refusal: "request has no field size"},
		"a needless body":     {method: "DELETE", target: disks + "/data", body: `{}`, refusal: "takes no body"},
		"an answer's field":   {target: disks, answer: `{"items": [{"user": []}]}`, refusal: "answer.items[] has no field user"},
		"an answer's type":    {target: disks, answer: `{"items": [{"id": 1}]}`, refusal: "id has the type integer"},
		"an answer's format":  {target: disks, answer: `{"items": [{"id": "x"}]}`, refusal: "id cannot be"},
		"an answer's enum":    {target: disks, answer: `{"items": [{"status": "FINE"}]}`, refusal: "not in the enum"},
	} {
		t.Run(name, func(t *testing.T) {
			target, err := url.Parse(c.target)
			must(t, err)
			err = documents.check(gcpcloud.Exchange{
				Method: cmp.Or(c.method, http.MethodGet), Path: target.Path, Query: target.Query(), Body: []byte(c.body),
				Answer: gcpcloud.Answer{Status: http.StatusOK, Body: []byte(cmp.Or(c.answer, "{}"))},
			})
			if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("the check gives %v, want %q", err, c.refusal)
			}
		})
	}
}

// No case makes the fake give these answers.
func TestFakesRarerAnswersFitTheDiscoveryDocuments(t *testing.T) {
	project := fake.NewProject(func(err error) { t.Error(err) })
	disk := project.PlantDisk("shoot--shop--prod", "data")
	project.PlantMachine("node", "shoot--shop--prod", disk)
	project.Put("locations/europe-west1/clusters/prod", "")
	project.Put("zones/europe-west1-b/instantSnapshots/instant", `{"sourceDisk": "`+disk+`"}`)
	compute := "/compute/v1/projects/" + project.ID
	for _, c := range []struct{ method, path, has string }{
		{"GET", "/v3/projects:search", project.ID},
		{"GET", "/v1/projects/" + project.ID + "/locations/-/clusters", `"prod"`},
		{"GET", compute + "/regions", gcpcloud.Zone},
		{"GET", compute + "/aggregated/instantSnapshots", "sourceDiskId"},
		{"GET", compute + "/aggregated/instances", "deviceName"},
		{"GET", compute + "/aggregated/disks", "users"},
		{"DELETE", "/compute/v1/" + disk, "resourceInUseByAnotherResource"},
		{"DELETE", "/compute/v1/" + disk, "RUNNING"},
		{"GET", compute + "/zones/europe-west1-b/operations/operation-1", "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, fake.Endpoint+c.path, nil)
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+project.Token())
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		body, err := io.ReadAll(response.Body)
		must(t, cmp.Or(err, response.Body.Close()))
		answer := gcpcloud.Answer{Status: response.StatusCode, Body: body}
		err = documents.check(gcpcloud.Exchange{Method: c.method, Path: c.path, Answer: answer})
		if err != nil || !strings.Contains(string(body), c.has) {
			t.Errorf("%s %s gives %s, which should have %s and fit: %v", c.method, c.path, body, c.has, err)
		}
	}
}

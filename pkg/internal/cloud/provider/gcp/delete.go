package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
)

const minOperationPoll, maxOperationPoll = 100 * time.Millisecond, 3 * time.Second

// operation is Compute's or Filestore's.
type operation struct {
	Name       string     `json:"name"`
	Status     string     `json:"status"`
	Done       bool       `json:"done"`
	HTTPStatus int        `json:"httpErrorStatusCode"`
	Error      *errorBody `json:"error"`
}

// rpcStatuses are the codes that matter of Filestore's operations.
var rpcStatuses = map[int]string{5: "NOT_FOUND", 9: "FAILED_PRECONDITION", 10: "ABORTED"}

// Delete follows the operation to its end, because only then does GCP say whether it has refused.
func (p *project) Delete(ctx context.Context, resource provider.Resource) (err error) {
	switch id := link(resource.ID); {
	case resource.Kind == api.DNSRecord:
		err = p.deleteRecords(ctx, resource.ID)
	case !strings.HasPrefix(resource.ID, p.path()+"/") || path.Clean(resource.ID) != resource.ID:
		return fmt.Errorf("%s is not in project %s", resource.ID, p.location.Account)
	case resource.Kind == api.Share:
		err = p.deleteAndFollow(ctx, filestoreURL, id, "file.instances.delete", "file.operations.get")
	case resource.Kind == api.SecurityGroup:
		if err = p.checkNoPartNeeds(ctx, id); err != nil {
			return err
		}
		fallthrough
	default:
		level := levelOf(id)
		err = p.deleteAndFollow(
			ctx,
			computeURL,
			id,
			deletePermission(level, id.collection()),
			"compute."+level+"Operations.get",
		)
	}
	switch r, _ := errors.AsType[refusal](err); {
	case r.status == http.StatusNotFound && resource.Kind != api.DNSRecord, r.has("resourceNotFound"):
		return nil
	case r.has("resourceInUseByAnotherResource", "resourceNotReady", "failedPrecondition", "aborted"),
		r.status == http.StatusNotFound, r.status == http.StatusPreconditionFailed:
		// A DNS record that has changed or gone is judged anew after the next listing.
		return provider.InUseError{Cause: err.Error()}
	}
	return err
}

// levelOf gives zone, region or global.
func levelOf(id link) string {
	if path.Base(id.scope()) == "global" {
		return "global"
	}
	return strings.TrimSuffix(path.Base(path.Dir(id.scope())), "s")
}

// deletePermission knows the collections that IAM names otherwise outside of their usual level.
func deletePermission(level, collection string) string {
	renamed := map[string]string{
		"global forwardingRules": "globalForwardingRules", "global addresses": "globalAddresses",
		"region backendServices": "regionBackendServices", "region healthChecks": "regionHealthChecks",
	}
	return "compute." + cmp.Or(renamed[level+" "+collection], collection) + ".delete"
}

func (p *project) deleteAndFollow(
	ctx context.Context,
	service string,
	id link,
	permission, pollPermission string,
) error {
	var latest operation
	escaped := (&url.URL{Path: string(id)}).EscapedPath()
	if err := p.call(
		ctx,
		request{permission: permission, method: http.MethodDelete, url: service + escaped},
		&latest,
	); err != nil {
		return err
	}
	address := service + link(escaped).scope() + "/operations/" + url.PathEscape(path.Base(latest.Name))
	for pause := minOperationPoll; latest.Status != "DONE" && !latest.Done; pause = min(2*pause, maxOperationPoll) {
		if err := sleep.For(ctx, pause); err != nil {
			return err
		}
		if err := p.get(ctx, pollPermission, address, &latest); err != nil {
			//nolint:errorlint // An operation that is not found says nothing about its resource.
			return fmt.Errorf("the deletion was accepted, and its end is unknown: %v", err)
		}
	}
	if latest.Error == nil {
		return nil
	}
	latest.Error.Status = rpcStatuses[latest.Error.Code]
	return explain(permission, latest.Error.refusal(cmp.Or(latest.HTTPStatus, latest.Error.Code)))
}

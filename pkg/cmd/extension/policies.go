package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/chartvalues"
)

// providePolicies comes before any controller starts: a policy that is not there yet would not hold a
// deletion. It waits out an API server that is away, or has yet to serve the CRD.
func providePolicies(ctx context.Context, mgr manager.Manager, file string) error {
	if file == "" {
		return nil
	}
	var specs chartvalues.Specs
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &specs)
	}
	if err != nil {
		return fmt.Errorf("--policies-file: %w", err)
	}
	uncached, err := client.New(mgr.GetConfig(),
		client.Options{Scheme: mgr.GetScheme(), HTTPClient: mgr.GetHTTPClient(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		err := chartvalues.Sync(ctx, uncached, specs)
		if err != nil {
			mgr.GetLogger().Error(err, "Cannot bring the policies in line with the values, and will try again")
		}
		return err == nil, nil
	})
}

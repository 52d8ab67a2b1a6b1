package aws

import (
	"context"
	"errors"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// unlessSkipped asks no more for a kind that an earlier listing has done without. A service that cannot be reached
// would slow down each listing.
func (l *look) unlessSkipped(
	ctx context.Context, kind api.Kind, list func(context.Context) ([]provider.Resource, error),
) provider.Lister {
	return func() ([]provider.Resource, error) {
		if err, skipped := l.skipped.Load(kind); skipped && !slices.Contains(l.query.Named, kind) {
			return nil, err.(error)
		}
		return list(ctx)
	}
}

// skipOptionalKinds keeps credentials working that have only the permissions which are not optional.
func (l *look) skipOptionalKinds(listing *provider.Listing) {
	for _, failure := range listing.SkipOptional(l.query, isOptional) {
		l.skipped.Store(failure.Kind, failure.Err)
	}
}

func isOptional(failure provider.Failure) bool {
	switch failure.Kind {
	case api.FloatingIP, api.LaunchTemplate:
		_, isDenied := errors.AsType[provider.DeniedError](failure.Err)
		return isDenied
	case api.AccessPoint, api.InstanceProfile:
		return true // a firewall may let only the calls to EC2 and load balancing through
	}
	return false
}

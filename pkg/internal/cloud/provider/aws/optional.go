package aws

import (
	"context"
	"errors"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// unlessSkipped asks no more for a kind that an earlier listing has done without.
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

// isOptional is true for the kinds that Gardener's documented policy may not list. An outage excuses none.
func isOptional(failure provider.Failure) bool {
	_, isDenied := errors.AsType[provider.DeniedError](failure.Err)
	return isDenied && (failure.Kind == api.AccessPoint || failure.Kind == api.InstanceProfile)
}

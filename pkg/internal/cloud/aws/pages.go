package aws

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
)

// paginator is any of the SDK's.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(ctx context.Context, options ...func(*Options)) (*Page, error)
}

// errNoList is for an answer that is not from AWS, such as a proxy's empty one. The SDK reads it as an empty page.
var errNoList = errors.New("the answer has no list")

// collect gives the items of every page, or none.
func collect[Item, Page, Options any](
	ctx context.Context, action string, pages paginator[Page, Options], itemsOf func(*Page) []Item,
) (items []Item, _ error) {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		} else if itemsOf(page) == nil {
			return nil, callError{action, errNoList}
		}
		items = append(items, itemsOf(page)...)
	}
	return items, nil
}

// maxTagBatch is what one DescribeTags takes.
const maxTagBatch = 20

// describeFunc gives the tags of a batch of resources.
type describeFunc func(ctx context.Context, ids []string) (map[string]tags, error)

// describeTags gives the tags of each ID, but has no entry for a resource that has gone since it was listed.
func describeTags(ctx context.Context, ids []string, describe describeFunc) (map[string]tags, error) {
	batches := slices.Collect(slices.Chunk(ids, maxTagBatch))
	described := make([]map[string]tags, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLookups)
	for i, batch := range batches {
		described[i] = map[string]tags{}
		group.Go(func() error { return describeBatch(ctx, batch, describe, described[i]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found := map[string]tags{}
	for _, ofBatch := range described {
		maps.Copy(found, ofBatch)
	}
	return found, nil
}

// describeBatch adds to found.
func describeBatch(ctx context.Context, batch []string, describe describeFunc, found map[string]tags) error {
	described, err := describe(ctx, batch)
	switch {
	// One that has gone fails its whole batch, and the error does not say which.
	case hasCode(err, notFoundCodes...) && len(batch) > 1:
		if err := describeBatch(ctx, batch[:len(batch)/2], describe, found); err != nil {
			return err
		}
		return describeBatch(ctx, batch[len(batch)/2:], describe, found)
	case hasCode(err, notFoundCodes...):
		return nil
	case err != nil:
		return err
	}
	for _, id := range batch {
		found[id] = described[id]
	}
	return nil
}

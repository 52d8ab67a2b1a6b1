package aws

import (
	"context"
	"errors"
	"maps"
	"slices"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"
)

// paginator is any of the SDK's.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(ctx context.Context, options ...func(*Options)) (*Page, error)
}

// errNoList is for an answer that is not from AWS, such as a proxy's empty one. The SDK reads it as an empty page.
var errNoList = errors.New("the answer has no list")

// visit passes on the items of each page, so that no more than one of the SDK's large pages is in memory.
func visit[Item, Page, Options any](
	ctx context.Context, action string, pages paginator[Page, Options], itemsOf func(*Page) []Item, each func(Item),
) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		} else if itemsOf(page) == nil {
			return callError{action, errNoList}
		}
		for _, item := range itemsOf(page) {
			each(item)
		}
	}
	return nil
}

// collect gives the items of every page.
func collect[Item, Page, Options any](
	ctx context.Context, action string, pages paginator[Page, Options], itemsOf func(*Page) []Item,
) (items []Item, _ error) {
	err := visit(ctx, action, pages, itemsOf, func(item Item) { items = append(items, item) })
	return items, err
}

const parallelLookups = 8

// forEach makes calls side by side, and stops at the first error.
func forEach[Item any](
	ctx context.Context,
	items []Item,
	call func(ctx context.Context, i int, item Item) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLookups)
	for i, item := range items {
		group.Go(func() error { return call(ctx, i, item) })
	}
	return group.Wait()
}

const (
	// ec2PageSize is the most that DescribeVolumes gives.
	ec2PageSize int32 = 500
	// maxFilterValues is below the 200 that EC2 takes in all filters of one call.
	maxFilterValues = 180
)

func filter(name string, values ...string) ec2types.Filter {
	return ec2types.Filter{Name: &name, Values: values}
}

// maxTagBatch is what one DescribeTags takes.
const maxTagBatch = 20

// describeFunc gives the tags of a batch of resources.
type describeFunc func(ctx context.Context, ids []string) (map[string]tags, error)

// describeTags gives the tags of each ID, but has no entry for a resource that has gone since it was listed.
func describeTags(ctx context.Context, ids []string, describe describeFunc) (map[string]tags, error) {
	batches := slices.Collect(slices.Chunk(ids, maxTagBatch))
	described := make([]map[string]tags, len(batches))
	err := forEach(ctx, batches, func(ctx context.Context, i int, batch []string) error {
		described[i] = map[string]tags{}
		return describeBatch(ctx, batch, describe, described[i])
	})
	if err != nil {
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

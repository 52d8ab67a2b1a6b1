package aws

import (
	"context"
	"errors"
	"slices"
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

// describeTags gives the tags of each ID, but has no entry for a resource that has gone since it was listed.
func describeTags(
	ctx context.Context, ids []string, describe func(context.Context, []string) (map[string]tags, error),
) (map[string]tags, error) {
	found := map[string]tags{}
	for batches := slices.Collect(slices.Chunk(ids, maxTagBatch)); len(batches) > 0; batches = batches[1:] {
		batch := batches[0]
		described, err := describe(ctx, batch)
		switch {
		// One that has gone fails its whole batch, and the error does not say which.
		case hasCode(err, notFoundCodes...) && len(batch) > 1:
			batches = append(batches, batch[:len(batch)/2], batch[len(batch)/2:])
		case hasCode(err, notFoundCodes...):
		case err != nil:
			return nil, err
		default:
			for _, id := range batch {
				found[id] = described[id]
			}
		}
	}
	return found, nil
}

package clusteraccess

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
)

const (
	pageSize = 500
	// watchSeconds has the server end a watch before the client's timeout does.
	watchSeconds = int64(RequestTimeout/time.Second) - 5
)

// Source is a client for one resource, typed or for metadata only.
type Source[L List] interface {
	List(ctx context.Context, options metav1.ListOptions) (L, error)
	Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error)
}

// List is what a Source gives.
type List interface {
	runtime.Object
	metav1.ListInterface
}

// ListPages lists with one page in memory at a time, and gives the list's resource version. client-go's
// pager gives none, unless it collects all pages.
func ListPages[Item runtime.Object, L List](
	ctx context.Context, source Source[L], options metav1.ListOptions, visit func(Item),
) (version string, _ error) {
	for options.Limit = pageSize; ; {
		page, err := source.List(ctx, options)
		if err == nil {
			err = meta.EachListItem(page, func(item runtime.Object) error {
				visit(item.(Item))
				return nil
			})
		}
		if err != nil {
			return "", err
		}
		options.Continue = page.GetContinue()
		if options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// Watch watches from options.ResourceVersion, and returns only with an error. Unlike client-go's
// watchers, it does not hide that a cluster has gone away.
func Watch[Item metav1.Object, L List](
	ctx context.Context, source Source[L], options metav1.ListOptions, visit func(watch.EventType, Item),
) error {
	options.AllowWatchBookmarks, options.TimeoutSeconds = true, new(watchSeconds)
	for {
		before := options.ResourceVersion
		if err := watchOnce(ctx, source, &options, visit); err != nil {
			return err
		}
		if options.ResourceVersion != before {
			continue
		}
		// A watch that cannot connect looks like one that has ended with no news.
		if _, err := source.List(ctx, metav1.ListOptions{Limit: 1}); err != nil {
			return err
		}
		if err := sleep.For(ctx, time.Second); err != nil {
			return err
		}
	}
}

// IsExpired reports whether a watch needs a new list. An idle one on events does after each of etcd's
// compactions, because they get no bookmarks.
func IsExpired(err error) bool { return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) }

func watchOnce[Item metav1.Object, L List](
	ctx context.Context, source Source[L], options *metav1.ListOptions, visit func(watch.EventType, Item),
) error {
	watcher, err := source.Watch(ctx, *options)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		item, isItem := event.Object.(Item)
		if !isItem {
			// Only an expired version cannot be resumed from; a broken connection can.
			if err := apierrors.FromObject(event.Object); IsExpired(err) {
				return err
			}
			break
		}
		options.ResourceVersion = item.GetResourceVersion()
		if event.Type != watch.Bookmark {
			visit(event.Type, item)
		}
	}
	return ctx.Err()
}

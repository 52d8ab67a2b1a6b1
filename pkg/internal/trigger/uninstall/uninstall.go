// Package uninstall is the work of Helm's pre-delete hook: it stops the controller and removes its finalizer from
// every living cluster, so that none is stranded. It starts no teardown.
package uninstall

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/controllerutils"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Uninstaller reads past any cache.
type Uninstaller struct {
	Client        client.Client
	TeardownStore *trigger.TeardownStore
	// Controller names its Deployment.
	Controller client.ObjectKey
	Triggers   []trigger.Trigger
}

// held is an object with the controller's finalizer, and the Teardowns that name it.
type held struct {
	trigger   trigger.Trigger
	object    *metav1.PartialObjectMetadata
	teardowns []v1alpha1.Teardown
}

// Run refuses while a deletion is held. After any failure the controller runs again, and holds what it held.
func (u Uninstaller) Run(ctx context.Context) error {
	if _, err := u.listLiving(ctx); err != nil {
		return err
	}
	// A controller that runs would put its finalizers back.
	restart, err := u.stopController(ctx)
	if err == nil {
		err = u.releaseAll(ctx)
	}
	if err != nil {
		return errors.Join(err, restart())
	}
	return nil
}

func (u Uninstaller) releaseAll(ctx context.Context) error {
	holds, err := u.listLiving(ctx)
	for _, hold := range holds {
		if err == nil {
			err = client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error { return u.release(ctx, hold) }))
		}
	}
	return err
}

// release looks once more, and locks its writes optimistically, so a cluster that is deleted meanwhile stays held.
func (u Uninstaller) release(ctx context.Context, hold held) error {
	object, kind := hold.object.DeepCopy(), hold.object.GroupVersionKind()
	if err := u.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
		return err
	}
	object.SetGroupVersionKind(kind)
	if dying, err := hold.trigger.IsDeleting(ctx, u.Client, object); err != nil {
		return err
	} else if dying {
		return refusal(keyOf(object))
	}
	for _, known := range hold.teardowns {
		if err := u.TeardownStore.DisarmCluster(ctx, known.Spec.Cluster); err != nil {
			return err
		}
	}
	_, finalizers := hold.trigger.Holder()
	return controllerutils.RemoveFinalizers(ctx, u.Client, object, finalizers...)
}

// listLiving gives the living clusters, or an error that names those which are not.
func (u Uninstaller) listLiving(ctx context.Context) ([]held, error) {
	var teardowns v1alpha1.TeardownList
	if err := u.Client.List(ctx, &teardowns); err != nil && !meta.IsNoMatchError(err) {
		return nil, err
	}
	var busy []string
	armed := map[string][]v1alpha1.Teardown{}
	for _, teardown := range teardowns.Items {
		holder := teardown.Spec.Holder
		key := path.Join(holder.Kind, holder.Namespace, holder.Name)
		if isAtWork(&teardown) {
			busy = append(busy, key)
		} else if !teardown.Started() && teardown.Spec.Doubt == nil {
			armed[key] = append(armed[key], teardown)
		}
	}
	var holds []held
	for _, t := range u.Triggers {
		kind, finalizers := t.Holder()
		list := trigger.MetadataList(kind)
		if err := u.Client.List(ctx, list); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		for _, object := range list.Items {
			if !sets.New(object.Finalizers...).HasAny(finalizers...) {
				continue
			}
			object.SetGroupVersionKind(kind)
			if dying, err := t.IsDeleting(ctx, u.Client, &object); err != nil {
				return nil, err
			} else if dying {
				busy = append(busy, keyOf(&object))
			}
			holds = append(holds, held{trigger: t, object: &object, teardowns: armed[keyOf(&object)]})
		}
	}
	if len(busy) > 0 {
		return nil, refusal(sets.List(sets.New(busy...))...)
	}
	return holds, nil
}

// isAtWork is false for one that has ended and waits only for a pod to go, which nobody could cut short.
func isAtWork(teardown *v1alpha1.Teardown) bool {
	return teardown.Started() && (!teardown.Status.Phase.Ended() ||
		slices.ContainsFunc(engine.Tasks(teardown.Status), func(task engine.Task) bool { return task.Activity == engine.Run }))
}

func keyOf(holder *metav1.PartialObjectMetadata) string {
	return path.Join(holder.GroupVersionKind().GroupKind().String(), holder.Namespace, holder.Name)
}

func refusal(busy ...string) error {
	return fmt.Errorf("not uninstalling, because %s would be left unfinished:\n  %s\n"+
		`Wait, or release them; "kubectl teardown list" says what they wait for`,
		phrase.Count(len(busy), "deletion"), strings.Join(busy, "\n  "))
}

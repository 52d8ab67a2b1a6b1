package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const (
	// stripsAtOnce keeps the step's progress current while it strips many objects.
	stripsAtOnce    = 200
	stripRetryDelay = 30 * time.Second
)

// strip writes the receipt first: a crash must not leave a finalizer stripped without a record.
func (s *sweep) strip(ctx context.Context, objects []*deletion.Object) error {
	allowed := s.settings.StripFinalizers
	if allowed == nil {
		return nil
	}
	isNamed := func(finalizer string) bool { return slices.Contains(allowed.Names, finalizer) }
	due := slices.DeleteFunc(objects, func(object *deletion.Object) bool {
		return object.OnlyAwaited || !object.Terminating() ||
			time.Since(object.TerminatingSince) < allowed.After.Duration.Duration ||
			!slices.ContainsFunc(object.Finalizers, isNamed) ||
			time.Since(s.stripFailed[object.UID]) < stripRetryDelay
	})
	due = due[:min(len(due), stripsAtOnce)]
	if len(due) == 0 {
		return nil
	}
	list := make([]v1alpha1.Thing, len(due))
	for i, object := range due {
		named := slices.DeleteFunc(slices.Clone(object.Finalizers), func(name string) bool { return !isNamed(name) })
		list[i] = object.Thing(strings.Join(named, ", "))
	}
	stripped := slices.Clone(s.Record.Stripped)
	s.Record.Stripped = statuslist.Capped(slices.Concat(stripped, list))
	if err := s.Save(ctx); err != nil {
		return err
	}
	for i, object := range due {
		err := s.setFinalizers(ctx, object, slices.DeleteFunc(slices.Clone(object.Finalizers), isNamed))
		if err == nil || !s.wasRefused(ctx, object, err, isNamed) {
			stripped = append(stripped, list[i])
		}
		if err == nil {
			s.Logf("stripped finalizer %s from %s", list[i].Note, object)
		} else if !apierrors.IsNotFound(err) {
			s.Logf("cannot strip finalizer %s from %s: %v", list[i].Note, object, err)
			object.Cause, s.stripFailed[object.UID] = "stripping it is refused: "+printable.Line(err.Error(), 200), time.Now()
		}
	}
	s.Record.Stripped = statuslist.Capped(stripped)
	return ctx.Err()
}

// wasRefused reports whether a patch is known to have had no effect. A server's error does not show that. Nor does a
// refusal alone, because the client may have sent the patch again after it had taken effect.
func (s *sweep) wasRefused(ctx context.Context, object *deletion.Object, answer error, isNamed func(string) bool) bool {
	refusal, isStatus := errors.AsType[*apierrors.StatusError](answer)
	if !isStatus || refusal.Status().Code >= http.StatusInternalServerError {
		return false
	}
	now, err := s.Objects(object).Get(ctx, object.Name, metav1.GetOptions{})
	return err == nil && now.UID == object.UID && slices.ContainsFunc(now.Finalizers, isNamed)
}

// setFinalizers fails as invalid if the object is another by now, or has other finalizers.
func (s *sweep) setFinalizers(ctx context.Context, object *deletion.Object, finalizers []string) error {
	uid, _ := json.Marshal(object.UID) // strings always encode
	was, _ := json.Marshal(object.Finalizers)
	now, _ := json.Marshal(finalizers)
	const format = `[{"op":"test","path":"/metadata/uid","value":%s},` +
		`{"op":"test","path":"/metadata/finalizers","value":%s},{"op":"replace","path":"/metadata/finalizers","value":%s}]`
	patch := fmt.Appendf(nil, format, uid, was, now)
	_, err := s.Objects(object).Patch(ctx, object.Name, types.JSONPatchType, patch, metav1.PatchOptions{})
	if err == nil {
		object.Finalizers = finalizers
	}
	return err
}

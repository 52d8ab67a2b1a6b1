package deletion

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

const maxCause = 300

// cause is empty while nothing is known to hold an object up.
func cause(object *Object) string {
	switch {
	case object.Gone:
	case !object.Terminating() && object.refusal != "":
		return "the delete is refused: " + object.refusal
	case object.Terminating() && len(object.Finalizers) > 0:
		return phrase.Join(heldBy(object), object.Cause)
	}
	return object.Cause
}

func heldBy(object *Object) string { return "held by finalizer " + phrase.List(object.Finalizers) }

// DescribeHeld names objects and their finalizers.
func DescribeHeld(objects []*Object) string { return describe(objects, heldBy) }

func madeBy(object *Object) string { return "field manager " + cmp.Or(object.manager, "unknown") }

// describe groups objects by what is said of them, with three names and a count for each group. The
// same objects always read the same.
func describe(objects []*Object, say func(*Object) string) string {
	groups := map[string][]*Object{}
	for _, object := range objects {
		said := say(object)
		groups[said] = append(groups[said], object)
	}
	var parts []string
	// Those with no cause come last.
	for _, said := range slices.Backward(slices.Sorted(maps.Keys(groups))) {
		slices.SortFunc(groups[said], compare)
		parts = append(parts, phrase.List(groups[said])+phrase.Optional(" (%s)", said))
	}
	return strings.Join(parts, "; ")
}

// leftovers puts what is outside the cluster first, and then what has a cause, since not all may fit.
func leftovers(objects []*Object) (list []v1alpha1.Thing) {
	rank := func(object *Object) int {
		switch {
		case object.Asset != nil:
			return 0
		case object.refusal != "" || object.Cause != "" || object.Terminating():
			return 1
		}
		return 2
	}
	slices.SortFunc(objects, func(a, b *Object) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), compare(a, b)) })
	for _, object := range objects[:min(len(objects), statuslist.MaxListed+1)] {
		if object.Asset != nil {
			list = append(list, Thing(object.Asset.Kind, object.Asset.ID, phrase.Join(object.String(), cause(object))))
		} else {
			list = append(list, object.Thing(cause(object)))
		}
	}
	return list
}

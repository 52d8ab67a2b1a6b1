package inventory

import (
	"context"
	"slices"

	logf "sigs.k8s.io/controller-runtime/pkg/log"
)

// maxDNSNames takes at most 50 KiB of a status.
const maxDNSNames = 200

// listDNSNames forgets no name once the deletion has begun. After an error it keeps the names that it has: the step that
// reports them lists the DNSEntries too, and says if it cannot.
func (k *keeper) listDNSNames(ctx context.Context, living bool) {
	names, err := k.routes.DNSNames(ctx, k.teardown)
	if err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list the DNSEntries", "teardown", k.teardown.Name)
		return
	}
	if !living {
		names = append(names, k.draft.DNSNames...)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	k.draft.DNSNames = names[:min(len(names), maxDNSNames)]
	k.draft.OmitsDNSNames = len(names) > maxDNSNames || !living && k.draft.OmitsDNSNames
}

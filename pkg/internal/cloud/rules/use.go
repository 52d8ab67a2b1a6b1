package rules

import (
	"cmp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// spareUsed spares what is used by something that stays. It goes on until nothing changes, because a user can be used
// in turn.
func (d *decider) spareUsed() {
	users := map[Key]*Verdict{}
	for i := range d.Resources {
		users[d.Resources[i].Key()] = &d.Resources[i]
	}
	d.dropDeletedUsers()
	for changed := true; changed; {
		changed = false
		for i := range d.Resources {
			used := &d.Resources[i]
			for _, id := range used.UsedBy {
				user := cmp.Or(users[Key{used.Location, id}], &Verdict{Spared: api.Left})
				if used.Spared == "" && user.Spared != "" {
					used.Spared, used.Reason, changed = user.Spared, "it is used by "+id+", which is not deleted", true
				}
			}
		}
	}
}

// dropDeletedUsers is for a listing that lags: a user that this run has deleted is no stranger. If it does still use
// the resource, the cloud refuses the deletion.
func (d *decider) dropDeletedUsers() {
	deleted := map[Key]bool{}
	for _, earlier := range d.Earlier {
		deleted[earlier.Key()] = earlier.Spared == ""
	}
	for _, listed := range d.listed {
		delete(deleted, listed.Key())
	}
	for i, used := range d.Resources {
		d.Resources[i].UsedBy = slices.DeleteFunc(slices.Clone(used.UsedBy),
			func(id string) bool { return deleted[Key{used.Location, id}] })
	}
}

// orderWitnesses lets a resource wait for those whose owner it shows. A run that is cut off then loses no evidence.
func (d *decider) orderWitnesses() {
	goes := map[Key]bool{}
	for _, v := range d.Resources {
		goes[v.Key()] = v.Spared == ""
	}
	for i := range d.Resources {
		v := &d.Resources[i]
		for _, id := range v.GoesAfter {
			if goes[Key{v.Location, id}] {
				v.UsedBy = append(v.UsedBy, id)
			}
		}
	}
}

// holder is what has an address.
type holder struct {
	// own means that it is the cluster's, or was.
	own bool
	// elsewhere means that only the inventory knows it, so that nothing shows whether it goes.
	elsewhere bool
	spared    api.State
}

// followPointers spares a DNS record until all that it points at goes or is gone. It names what has no mark, and
// points at something of the cluster's.
func (d *decider) followPointers() {
	if !slices.ContainsFunc(d.listed, func(v Verdict) bool { return len(v.PointsAt) > 0 }) {
		return
	}
	for changed := true; changed; {
		holders := d.holders()
		changed = false
		for i := range d.Resources {
			v := &d.Resources[i]
			if state, why := whyPointerStays(v.PointsAt, holders); v.Spared == "" && state != "" {
				v.Spared, v.Reason, changed = state, why, true
			}
		}
	}
	holders := d.holders()
	for _, v := range d.unclaimed {
		isOwn := func(pointer provider.Pointer) bool { return holders[plainName(pointer.Address)].own }
		if i := slices.IndexFunc(v.PointsAt, isOwn); i >= 0 {
			address := v.PointsAt[i].Address
			v.Spared = cmp.Or(holders[plainName(address)].spared, api.Left)
			v.Reason = "it has no owner's mark, and points at the cluster's " + address
			d.Resources = append(d.Resources, v)
		} else if v.Kind == api.DNSRecord && v.PointsAt[0].Dangling {
			v.Spared, v.Reason = api.Left, "it has no owner's mark, and points at "+v.PointsAt[0].Address+", which is gone"
			d.Unattributed = append(d.Unattributed, v)
		}
	}
}

// holders lets the newer knowledge win: an address may have passed to somebody else.
func (d *decider) holders() map[string]holder {
	holders := map[string]holder{}
	for address, entry := range d.inventory.entries {
		isAbsent := d.absentIDs[entry.ID]
		if entry.Kind == api.LoadBalancer && !d.inventory.kept[address] && (isAbsent || entry.State != api.EntryGone) {
			holders[address] = holder{own: true, elsewhere: !isAbsent}
		}
	}
	add := func(verdicts []Verdict, holderOf func(Verdict) holder) {
		for _, v := range verdicts {
			for _, address := range slices.Concat(v.Addresses, v.Aliases) {
				holders[plainName(address)] = holderOf(v)
			}
		}
	}
	ofCluster := func(v Verdict) holder { return holder{own: d.isOwn(v), spared: v.Spared} }
	add(d.Earlier, ofCluster)
	add(d.listed, func(Verdict) holder { return holder{spared: api.Left} })
	add(d.Resources, ofCluster)
	for _, v := range d.Platform {
		if v.Kind == api.Machine && v.Spared != api.Kept {
			add([]Verdict{v}, func(Verdict) holder { return holder{} })
		}
	}
	// Records of several types and weights can share a name. It stays while one of them does.
	for _, v := range slices.Concat(d.listed, d.Resources) {
		if isStrangers := d.idOn(v.Resource) == ""; v.Kind == api.DNSRecord && (isStrangers || v.Spared != "") {
			add([]Verdict{v}, func(Verdict) holder { return holder{own: !isStrangers, spared: cmp.Or(v.Spared, api.Left)} })
		}
	}
	return holders
}

// isOwn is false for what only the inventory has brought into the report.
func (d *decider) isOwn(v Verdict) bool { return v.Spared == "" || d.idOn(v.Resource) != "" }

func whyPointerStays(pointers []provider.Pointer, holders map[string]holder) (api.State, string) {
	for _, pointer := range pointers {
		switch holder, held := holders[plainName(pointer.Address)]; {
		case holder.spared != "":
			return holder.spared, "it points at " + pointer.Address + ", which stays"
		case (!held || holder.elsewhere) && !pointer.Dangling:
			return api.Left, "it points at " + pointer.Address + ", and nothing shows that this is gone"
		}
	}
	return "", ""
}

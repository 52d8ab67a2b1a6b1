package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// judgeLife refuses the whole request if one of its clusters is alive, or might be. A sign in one region counts in all.
func (d *decider) judgeLife() {
	var unreadable error
	for _, listing := range d.Listings {
		unreadable = cmp.Or(unreadable, listing.SignsError)
	}
	for _, id := range d.ClusterIDs {
		cluster := lifeOf(id, d.Listings)
		hasID := func(v Verdict) bool { return v.Kind != api.DNSRecord && slices.Contains(v.ClusterIDs(), id) }
		cluster.NoTrace = cluster.Life == api.NoSign && !slices.ContainsFunc(d.listed, hasID) &&
			!slices.ContainsFunc(d.Earlier, hasID)
		if cluster.NoTrace {
			cluster.Similar = d.similarIDs(id)
		}
		if cluster.Life == api.NoSign && unreadable != nil {
			cluster.Life, cluster.Why = api.Unsure, "the signs of life cannot be read"
		}
		if cluster.Life == api.Alive && d.Refusal == nil {
			d.Refusal = api.Failure{Reason: reason.ClusterAlive, Message: "cluster " + id + " is alive: " + cluster.Why}
		}
		d.Clusters = append(d.Clusters, cluster)
	}
	if unreadable != nil && d.Refusal == nil {
		d.Refusal = fmt.Errorf("the signs of life cannot be read: %w", unreadable)
	}
	if d.Going {
		d.Refusal = nil
	}
}

func lifeOf(id string, listings []provider.Listing) api.Cluster {
	cluster := api.Cluster{ID: id, Life: api.NoSign}
	for _, listing := range listings {
		for _, sign := range listing.Signs {
			if sign.ClusterID == id && cluster.Life != api.Alive && sign.Life != cluster.Life {
				cluster.Life, cluster.Why = sign.Life, sign.Why
			}
		}
	}
	return cluster
}

func (d *decider) whyNotGoing() string {
	if failure, _ := errors.AsType[api.Failure](d.Refusal); failure.Reason == reason.ClusterAlive {
		return failure.Message
	} else if d.Refusal != nil {
		return "the signs of life cannot be read"
	}
	return ""
}

func (d *decider) isInfrastructureGone(id string) bool {
	return d.InfrastructureGone ||
		slices.ContainsFunc(
			d.Clusters,
			func(cluster api.Cluster) bool { return cluster.ID == id && cluster.Life == api.NoSign },
		)
}

// similarIDs finds misspellings, and short names such as a Shoot's.
func (d *decider) similarIDs(id string) []string {
	const maxSimilar, maxDistance = 5, 2
	var known []string
	for _, v := range d.listed {
		known = append(known, v.ClusterIDs()...)
	}
	for _, listing := range d.Listings {
		for _, sign := range listing.Signs {
			known = append(known, sign.ClusterID)
		}
	}
	for _, search := range d.Searches {
		known = append(known, search.ClusterIDs...)
	}
	wanted := strings.ToLower(id)
	known = slices.DeleteFunc(provider.SortedSet(known), func(other string) bool {
		other = strings.ToLower(other)
		return !strings.Contains(other, wanted) && !strings.Contains(wanted, other) &&
			levenshtein.ComputeDistance(other, wanted) > maxDistance
	})
	return known[:min(len(known), maxSimilar)]
}

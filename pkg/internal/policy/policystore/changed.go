package policystore

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// Changed is for a watch that queues every cluster when a policy changes. It leaves out the policies that exist when
// a controller starts, because every cluster is queued then anyway.
var Changed = predicate.And[client.Object](predicate.GenerationChangedPredicate{},
	predicate.Funcs{CreateFunc: func(created event.CreateEvent) bool { return !created.IsInInitialList }})

package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default Go lets the heap double between two collections. A large heap is nearly all cached objects, so that
// would be memory for nothing. A small heap keeps the default, because frequent collections would slow a teardown.
const (
	heapGrowth                 = 16 << 20
	minGCPercent, maxGCPercent = 20, 100
)

func gcPercent(liveBytes uint64) int {
	return int(min(max(100*heapGrowth/max(liveBytes, 1), minGCPercent), maxGCPercent))
}

// limitHeapGrowth runs again after each collection.
func limitHeapGrowth() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), func(struct{}) { limitHeapGrowth() }, struct{}{})
}

package main

import (
	"runtime"
	"runtime/metrics"
	"testing"

	. "github.com/onsi/gomega"
)

func TestALargeHeapIsCollectedSoonerThanASmallOne(t *testing.T) {
	g, percent := NewWithT(t), func() uint64 {
		runtime.GC()
		setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(setting)
		return setting[0].Value.Uint64()
	}

	limitHeapGrowth()

	cached := make([]byte, 128<<20)
	g.Eventually(percent, "1m").Should(BeEquivalentTo(20))
	runtime.KeepAlive(cached)
	g.Eventually(percent, "1m").Should(BeEquivalentTo(100))
}

package teardown

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestAPolicyHasItsPlacesBackAfterAnHour(t *testing.T) {
	g, now := NewWithT(t), time.Now()
	var counter rateCounter

	g.Expect(counter.admit("p", 1, "a", now)).To(BeTrue())
	g.Expect(counter.admit("p", 1, "a", now)).To(BeTrue(), "its status may not have been saved")
	g.Expect(counter.admit("other", 1, "b", now)).To(BeTrue())
	g.Expect(counter.admit("p", 1, "b", now.Add(59*time.Minute))).To(BeFalse())
	g.Expect(counter.admit("p", 1, "c", now.Add(time.Hour))).To(BeTrue())
}

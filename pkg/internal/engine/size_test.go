package engine

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAFullInventoryBesideManyLongMessagesStillFitsInEtcd(t *testing.T) {
	const etcdLimit = 1536 << 10
	var names []string
	for i := range 100 {
		names = append(names, fmt.Sprint("s", i))
	}
	// In JSON, each of these characters takes six bytes.
	w, long := newWorld(t, names...), strings.Repeat("<", maxCause)
	var full []v1alpha1.Asset
	for i := range 500 {
		full = append(full, v1alpha1.Asset{
			Kind:   v1alpha1.AssetVolume,
			UID:    types.UID(fmt.Sprint(i)),
			Object: "pv",
			IDs:    []string{strings.Repeat("x", 200)},
			State:  v1alpha1.AssetAwaited,
		})
	}
	w.Teardown.Status.Inventory = &v1alpha1.Inventory{Assets: full}
	now := metav1.NewMicroTime(w.Now)
	for i, name := range names {
		step := v1alpha1.StepStatus{Policy: "dns", Name: name}
		if i < 8 {
			step.Record = &v1alpha1.Record{Assets: full}
		}
		for number := range int32(2) {
			step.Attempts = append(step.Attempts, v1alpha1.Attempt{
				Number: number + 1, StartedAt: now, Revision: "1", Cleaning: &v1alpha1.Cleaning{StartedAt: now, FinishedAt: &now},
				Result: &v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Message: long, FinishedAt: now},
			})
		}
		w.Teardown.Status.Steps = append(w.Teardown.Status.Steps, step)
	}

	w.Teardown.Status = Decide(w.Facts).Status

	w.Expect(len(encode(w.Teardown))).To(BeNumerically("<", etcdLimit))
	record := w.step("s0").Record
	w.Expect(len(record.Assets) == len(full) || record.Gap != "").To(BeTrue(), "assets were dropped without a trace")
}

func TestTheLargestTeardownStillFitsInEtcd(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprintf("%s%03d", strings.Repeat("s", 60), i))
	}
	w, long := newWorld(t, names...), strings.Repeat("x", 4096)
	details := &v1alpha1.Details{TerminationMessage: long, LastLines: []string{long[:2000]}, Events: []string{long[:1500]}}
	for i := range 15 {
		details.Leftovers = append(details.Leftovers, v1alpha1.Thing{Kind: long[:63], ID: fmt.Sprint(i, long[:197])})
	}
	result := &v1alpha1.Result{
		Outcome: v1alpha1.OutcomeFailed,
		Message: long[:maxCause],
		Logs:    &v1alpha1.Logs{Namespace: "teardown-work", Secret: long[:55]},
	}
	now := metav1.NewMicroTime(w.Now)
	for _, name := range names {
		step := v1alpha1.StepStatus{Policy: "dns", Name: name, Leftovers: details.Leftovers}
		for number := range int32(MaxHistory) {
			step.Attempts = append(step.Attempts, v1alpha1.Attempt{
				Number:    number + 1,
				StartedAt: now,
				Revision:  long[:63],
				Result:    result.DeepCopy(),
				Cleaning:  &v1alpha1.Cleaning{StartedAt: now, FinishedAt: &now},
				Objects: []v1alpha1.Object{
					{Kind: "Pod", Namespace: long[:40], Name: long[:50], UID: types.UID(long[:36]), LaunchedAt: now},
				},
			})
		}
		Latest(step).Result.Details = details
		w.Teardown.Status.Steps = append(w.Teardown.Status.Steps, step)
	}

	status := Decide(w.Facts).Status

	w.Expect(len(encode(status))).To(BeNumerically("<", 1300<<10))
	w.Expect(status.Steps[0].Attempts).
		To(HaveExactElements(HaveField("Number", int32(1)), HaveField("Number", int32(5)), HaveField("Number", int32(6))))
	w.Expect(status.Steps[0].Leftovers).NotTo(BeEmpty())
}

package compat

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// A running teardown takes another revision for an edited policy, and a Teardown names its snapshots by it.
func TestAPolicyStaysValidAndKeepsItsSnapshot(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for _, policy := range storedPolicies(t, dir) {
			t.Run(policy.Name, func(t *testing.T) {
				g, file := NewWithT(t), goldenFiles(t, dir, "snapshots/"+policy.Name+"-*.json")[0]

				revision, snapshot, problem := compilePolicy(policy)

				g.Expect(problem).To(BeEmpty())
				g.Expect(string(snapshot)).To(Equal(string(read(t, file))))
				g.Expect(revision + ".json").To(Equal(filepath.Base(file)))
			})
		}
	})
}

func TestAStoredSnapshotOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for _, file := range goldenFiles(t, dir, "snapshots/*.json") {
			revision := strings.TrimSuffix(filepath.Base(file), ".json")
			t.Run(revision, func(t *testing.T) {
				g, c := NewWithT(t), newClient(&appsv1.ControllerRevision{
					ObjectMeta: metav1.ObjectMeta{Namespace: workNamespace, Name: revision},
					Data:       runtime.RawExtension{Raw: read(t, file)},
				})

				spec, err := readSnapshot(t.Context(), c, revision[:strings.LastIndex(revision, "-")], revision)

				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(encode(t, spec)).To(MatchJSON(read(t, file)))
			})
		}
	})
}

// Another label or digest would make the upgrade undo an operator's edit of such a policy.
func TestAPolicyFromUnchangedValuesIsNotWrittenAgain(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		g := NewWithT(t)
		var specs map[string]json.RawMessage
		g.Expect(json.Unmarshal(read(t, dir+"policies.json"), &specs)).To(Succeed())
		g.Expect(specs).NotTo(BeEmpty())
		var policies []client.Object
		for _, policy := range storedPolicies(t, dir) {
			policies = append(policies, policy)
		}
		c := newClient(policies...)
		var before, after v1alpha1.TeardownPolicyList
		g.Expect(c.List(t.Context(), &before)).To(Succeed())

		g.Expect(syncPoliciesFromValues(t.Context(), c, specs)).To(Succeed())

		g.Expect(c.List(t.Context(), &after)).To(Succeed())
		g.Expect(after.Items).To(BeComparableTo(before.Items))
	})
}

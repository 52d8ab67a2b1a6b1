package gardener

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func TestWhatTheDeletionOfAnExtensionMeans(t *testing.T) {
	const (
		deleted  = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}\n"
		labelled = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', labels: {extensions.extensions.gardener.cloud/teardown: 'true'}}\n"
		listed   = "spec: {extensions: [{type: teardown}]}\n"
		deleting = "status: {lastOperation: {type: Delete}}\n"
	)
	for name, test := range map[string]struct {
		shoot    string
		declared bool
		want     shootState
	}{
		"a living Shoot":                       {listed + deleting, true, leaving},
		"a deletion":                           {deleted + listed + deleting, true, dying},
		"disabled":                             {deleted + "spec: {extensions: [{type: teardown, disabled: true}]}\n" + deleting, false, leaving},
		"withdrawn":                            {deleted + deleting, true, leaving},
		"auto-enabled":                         {labelled + deleting, true, dying},
		"auto-enabled since it was last saved": {deleted + deleting, false, dying},
		"still migrating":                      {deleted + listed + "status: {lastOperation: {type: Migrate}}", true, undecided},
		"no operation":                         {deleted + listed, true, undecided},
	} {
		g, shoot := NewWithT(t), &gardencorev1beta1.Shoot{}
		g.Expect(yaml.UnmarshalStrict([]byte(test.shoot), shoot)).To(Succeed())
		g.Expect(stateOf(shoot, test.declared)).To(Equal(test.want), name)
	}
}

func TestTheProjectIsReadFromBothFormsOfTechnicalID(t *testing.T) {
	for _, id := range []string{"shoot--my-team--a-b", "shoot-my-team-a-b"} {
		NewWithT(t).Expect(projectOf(id, "a-b")).To(Equal("my-team"))
	}
}

package clusterapi

import (
	"cmp"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestAClusterWithoutATopologyCountsAsHeldOnlyOnceClusterAPIWasRefused(t *testing.T) {
	const refused = "{type: Deleting, reason: InternalError}"
	for name, test := range map[string]struct {
		version, metadata, status string
		namespaceDeleted          bool
		unheld, awaited           string
	}{
		"refused":            {status: "conditions: [" + refused + "]"},
		"refused in v1beta1": {version: "v1beta1", status: "v1beta2: {conditions: [" + refused + "]}"},
		"too old to say so":  {version: "v1beta1", status: "phase: Deleting"},
		"not noticed":        {status: "conditions: [{type: Deleting, reason: NotDeleting}]", awaited: "to notice"},
		"no status":          {awaited: "to notice"},
		"workers going": {
			status:  "phase: Deleting, conditions: [{type: Deleting, reason: WaitingForWorkersDeletion}]",
			awaited: "the workers",
		},
		"control plane going": {
			status: "conditions: [{type: Deleting, reason: WaitingForControlPlaneDeletion}]", unheld: notRefused,
		},
		"infrastructure going": {
			status: "conditions: [{type: Deleting, reason: WaitingForInfrastructureDeletion}]", unheld: notRefused,
		},
		"refused, but the control plane is gone": {
			status: "conditions: [" + refused + ", {type: ControlPlaneAvailable, reason: ObjectDeleted}]", unheld: notRefused,
		},
		"refused, but the infrastructure is gone": {
			status: "conditions: [" + refused + ", {type: InfrastructureReady, reason: ObjectDeleted}]", unheld: notRefused,
		},
		"refused, but the namespace is going": {
			status: "conditions: [" + refused + "]", namespaceDeleted: true, unheld: inDeletedNamespace,
		},
		"finished":   {metadata: "finalizers: []", unheld: notRefused},
		"foreground": {metadata: "finalizers: [foregroundDeletion, " + finalizer + "]", unheld: inForeground},
		"let go":     {metadata: "annotations: {" + okToDeleteAnnotation + ": ''}", unheld: markedOkToDelete},
	} {
		t.Run(name, func(t *testing.T) {
			g, cluster := NewWithT(t), &unstructured.Unstructured{}
			g.Expect(yaml.Unmarshal([]byte("{kind: Cluster, apiVersion: "+Group+"/"+cmp.Or(test.version, "v1beta2")+
				", metadata: {"+cmp.Or(test.metadata, "finalizers: ["+finalizer+"]")+"}, status: {"+test.status+"}}"), cluster)).
				To(Succeed())

			unheld, awaited := deletion{cluster: cluster, namespaceDeleted: test.namespaceDeleted}.turn()

			g.Expect(unheld).To(Equal(test.unheld))
			if test.awaited == "" {
				g.Expect(awaited).To(BeNil())
			} else {
				g.Expect(awaited).To(HaveField("Message", ContainSubstring(test.awaited)))
			}
		})
	}
}

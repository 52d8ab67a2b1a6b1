package signed

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
)

// NameOf names the TeardownReceipt of a Teardown as it stands. A cluster that turned out to live has a second Teardown
// under the name of its first, so the UID counts.
func NameOf(teardown *v1alpha1.Teardown) string {
	return fmt.Sprintf("%s-%d", objectname.New(teardown.Spec.Cluster.Name, 58, string(teardown.UID)), RevisionOf(teardown))
}

// Object is the public half of a key, as that of a seed.
func (k Key) Object(seed string) *v1alpha1.TeardownKey {
	object := &v1alpha1.TeardownKey{
		ObjectMeta: metav1.ObjectMeta{Name: objectname.New(seed, 63, seed, k.ID)},
		Spec:       v1alpha1.TeardownKeySpec{PublicKey: k.PublicPEM, Seed: seed},
	}
	if seed != "" {
		object.Labels = map[string]string{v1alpha1.LabelSeed: seed}
	}
	return object
}

// KeysOf leaves out an object that has no key. It could verify nothing.
func KeysOf(list v1alpha1.TeardownKeyList) (keys []Key) {
	for _, object := range list.Items {
		if parsed, err := ParseKeys(object.Spec.PublicKey); err == nil {
			parsed[0].Seed = object.Spec.Seed
			keys = append(keys, parsed[0])
		}
	}
	return keys
}

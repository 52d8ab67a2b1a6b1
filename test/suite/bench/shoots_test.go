package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/fleet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
)

// BenchmarkShoots has a seed's objects: large Cluster resources, and Extensions of other types beside ours.
func BenchmarkShoots(b *testing.B) {
	const count = 1000
	r, profile := newBench(b), largeCloudProfile()
	r.Expect(r.Client.Create(r.ctx, fleet.Policy("one", fleet.Shell("true"), "a"))).To(Succeed())
	controller := r.launch()
	r.each(count, func(i int) error {
		member := r.Member(fleet.Gardener, fmt.Sprint("shoot", i), "one")
		member.Shoot.CloudProfile = profile
		addWorkersAndStatus(member.Shoot)
		err := member.Create(r.ctx)
		for _, other := range []string{"shoot-dns-service", "shoot-cert-service", "shoot-networking-filter"} {
			extension := &extensionsv1alpha1.Extension{
				ObjectMeta: metav1.ObjectMeta{Namespace: member.Holder.GetNamespace(), Name: other},
			}
			extension.Spec.Type = other
			err = errors.Join(err, r.Client.Create(r.ctx, extension))
		}
		return err
	})
	r.awaitQuiet(controller)
	var cluster extensionsv1alpha1.Cluster
	r.Expect(r.Client.Get(r.ctx, client.ObjectKey{Name: "shoot--dev--shoot0"}, &cluster)).To(Succeed())
	r.judgeArmed(controller, fmt.Sprintf("Shoots of %d KiB, each with a CloudProfile of %d KiB",
		len(cluster.Spec.Shoot.Raw)>>10, len(cluster.Spec.CloudProfile.Raw)>>10), count, 150)
}

// largeCloudProfile has as many machine types, regions and images as a large provider.
func largeCloudProfile() (profile gardencorev1beta1.CloudProfile) {
	for i := range 600 {
		profile.Spec.MachineTypes = append(profile.Spec.MachineTypes, gardencorev1beta1.MachineType{
			Name: fmt.Sprintf("m%d.4xlarge", i), CPU: resource.MustParse("16"), Memory: resource.MustParse("64Gi"),
			Usable: new(true), Architecture: new("amd64"),
		})
	}
	type image struct{ Region, Version, ID string }
	var images []image
	for i := range 30 {
		name := fmt.Sprint("region-", i)
		profile.Spec.Regions = append(profile.Spec.Regions, gardencorev1beta1.Region{
			Name: name, Zones: []gardencorev1beta1.AvailabilityZone{{Name: name + "a"}, {Name: name + "b"}, {Name: name + "c"}},
		})
		for version := range 20 {
			images = append(images, image{name, fmt.Sprintf("1877.%d.0", version), fmt.Sprintf("ami-%017x", len(images))})
		}
	}
	raw, _ := json.Marshal(struct{ Images []image }{images}) // plain data always encodes
	profile.Spec.ProviderConfig = &runtime.RawExtension{Raw: raw}
	return profile
}

// addWorkersAndStatus also adds the annotation of kubectl apply, which repeats the spec.
func addWorkersAndStatus(shoot *gardenlet.Shoot) {
	for i := range 8 {
		shoot.Spec.Provider.Workers = append(shoot.Spec.Provider.Workers, gardencorev1beta1.Worker{
			Name: fmt.Sprint("pool-", i), Minimum: 3, Maximum: 30, Zones: []string{"region-1a", "region-1b", "region-1c"},
			Machine: gardencorev1beta1.Machine{
				Type: "m1.4xlarge", Architecture: new("amd64"),
				Image: &gardencorev1beta1.ShootMachineImage{Name: "gardenlinux", Version: new("1877.1.0")},
			},
			Volume: &gardencorev1beta1.Volume{Type: new("gp3"), VolumeSize: "100Gi"},
			CRI:    &gardencorev1beta1.CRI{Name: gardencorev1beta1.CRINameContainerD},
			Labels: map[string]string{"example.com/pool": fmt.Sprint("pool-", i), "example.com/team": "platform"},
			Taints: []corev1.Taint{{Key: "example.com/pool", Value: fmt.Sprint("pool-", i), Effect: "NoSchedule"}},
		})
		shoot.Status.Constraints = append(shoot.Status.Constraints, gardencorev1beta1.Condition{
			Type: gardencorev1beta1.ConditionType(fmt.Sprint("Constraint", i)), Status: gardencorev1beta1.ConditionTrue,
			LastTransitionTime: metav1.Now(), LastUpdateTime: metav1.Now(), Reason: "NoProblem",
			Message: strings.Repeat("All is well. ", 8),
		})
	}
	applied, _ := json.Marshal(shoot.Spec) // plain data always encodes
	shoot.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: string(applied)}
}

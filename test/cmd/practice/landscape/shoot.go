package landscape

import (
	"context"
	"errors"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

const shootCRD = "test/cmd/practice/landscape/shoot-crd.yaml"

// simulatedShoot is a Shoot object, and what gardenlet puts on a seed for it. It has no API server.
type simulatedShoot struct {
	*gardenlet.Shoot

	client client.Client
}

// createShoot takes over the Shoot of an earlier run, if that still exists.
func createShoot(
	ctx context.Context,
	cluster *localcluster.Cluster,
	credentials map[string]string,
) (*simulatedShoot, error) {
	c, err := connect(ctx, cluster)
	if err != nil {
		return nil, err
	}
	shoot := gardenlet.NewShoot(c, "shop", map[string]string{"provider.extensions.gardener.cloud/gcp": "true"})
	shoot.Spec.Provider.Type, shoot.Spec.Region = "gcp", gcpcloud.Region
	shoot.UID, shoot.Finalizers = "", []string{gardencorev1beta1.GardenerName}
	// The reader may take any time to unblock a deletion.
	shoot.Patience = 24 * time.Hour
	create := func(object client.Object) error { return client.IgnoreAlreadyExists(c.Create(ctx, object)) }
	if err := errors.Join(
		create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: shoot.Namespace}}),
		create(&shoot.Shoot),
		c.Get(ctx, client.ObjectKeyFromObject(&shoot.Shoot), &shoot.Shoot),
	); err != nil {
		return nil, err
	}
	// The Cluster resource has the Shoot's age, and a cloud step spares what is older than its cluster.
	shoot.CreationTimestamp = metav1.NewTime(time.Now().AddDate(-1, 0, 0))
	controlPlane := shoot.Status.TechnicalID
	err = errors.Join(
		create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: controlPlane}}),
		create(&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: controlPlane, Name: "cloudprovider"}, StringData: credentials,
		}),
	)
	if err == nil && shoot.DeletionTimestamp == nil {
		err = shoot.Reconcile(ctx)
	}
	return &simulatedShoot{Shoot: shoot, client: c}, err
}

// connect gives a client that knows Shoots, and installs their CRD.
func connect(ctx context.Context, cluster *localcluster.Cluster) (client.Client, error) {
	if err := errors.Join(
		tools.Run(cluster.Command(ctx, "kubectl", "apply", "--server-side", "-f", shootCRD)),
		tools.Run(cluster.Command(ctx, "kubectl", "wait", "--for=condition=Established", "-f", shootCRD)),
	); err != nil {
		return nil, err
	}
	config, err := cluster.Config()
	if err != nil {
		return nil, err
	}
	// A custom resource cannot be sent as protobuf, which the client would choose for a Shoot.
	config.ContentType = runtime.ContentTypeJSON
	c, err := localcluster.NewClient(config)
	if err != nil {
		return nil, err
	}
	return c, gardencorev1beta1.AddToScheme(c.Scheme())
}

// followDeletion waits until the reader deletes the Shoot, and then does gardenlet's part.
func (s *simulatedShoot) followDeletion(ctx context.Context, deleteMachines func()) error {
	var object gardencorev1beta1.Shoot
	isDeleted := func(ctx context.Context) (bool, error) {
		err := s.client.Get(ctx, client.ObjectKeyFromObject(&s.Shoot.Shoot), &object)
		return object.DeletionTimestamp != nil, err
	}
	if err := wait.PollUntilContextCancel(ctx, 250*time.Millisecond, true, isDeleted); err != nil {
		return err
	}
	deleteMachines()
	for _, task := range []func(context.Context) error{s.Delete, s.AwaitRelease, s.RemoveFromSeed} {
		if err := task(ctx); err != nil {
			return err
		}
	}
	return s.client.Patch(ctx, &object, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
}

package extension

import (
	"context"
	"errors"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	gardenerhealthz "github.com/gardener/gardener/pkg/healthz"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
)

func run(ctx context.Context, o *options) error {
	mgr, err := newManager(o)
	if err != nil {
		return err
	}
	if err := providePolicies(ctx, mgr, o.policiesFile); err != nil {
		return err
	}
	counters := metrics.New(mgr.GetCache())
	if err := ctrlmetrics.Registry.Register(counters); err != nil {
		return err
	}
	defer ctrlmetrics.Registry.Unregister(counters)
	if err := errors.Join(addControllers(ctx, mgr, o, counters), mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("informers", gardenerhealthz.NewCacheSyncHealthz(mgr.GetCache()))); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// prepareClients also sets the logger.
func prepareClients(o *options) (*rest.Config, manager.Options, error) {
	config, options := o.rest.Completed().Config, o.manager.Completed().Options()
	config.QPS = -1 // the API server's priority and fairness does this better
	logf.SetLogger(options.Logger)
	options.Scheme = runtime.NewScheme()
	return config, options, errors.Join(clientgoscheme.AddToScheme(options.Scheme),
		extensionsv1alpha1.AddToScheme(options.Scheme), v1alpha1.AddToScheme(options.Scheme))
}

func newManager(o *options) (manager.Manager, error) {
	config, options, err := prepareClients(o)
	if err != nil {
		return nil, err
	}
	options.LeaderElectionReleaseOnCancel = true
	// One unreadable kind is no reason to restart, and so to interrupt all the others.
	options.Controller.CacheSyncTimeout = 24 * time.Hour
	// The command can be run again in the same process, with the same names of controllers.
	options.Controller.SkipNameValidation = new(true)
	options.Client.Cache = &client.CacheOptions{
		DisableFor: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &coordinationv1.Lease{}},
	}

	ours, err := labels.Parse(v1alpha1.LabelClusterUID)
	if err != nil {
		return nil, err
	}
	workNamespace := map[string]cache.Config{o.workNamespace: {}}
	launched := cache.ByObject{Label: ours, Namespaces: workNamespace}
	if o.gardenerTrigger {
		launched.Namespaces = nil
	}
	options.Cache = cache.Options{
		DefaultTransform: gardener.Trim,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Pod{}: launched, &batchv1.Job{}: launched,
			&corev1.LimitRange{}: {Namespaces: launched.Namespaces}, &appsv1.ControllerRevision{}: {Namespaces: workNamespace},
		},
	}
	return manager.New(config, options)
}

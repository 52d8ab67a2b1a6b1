package step

import (
	"context"

	"github.com/gardener/gardener/pkg/utils/imagevector"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// Kind is a kind of step.
type Kind struct {
	plan.Kind

	// NewRunner is called once, before the manager starts. The context ends with the controller.
	NewRunner func(ctx context.Context, environment Environment) (Runner, error)
}

// Runner does the work of one kind of step.
type Runner interface {
	// Run carries out an attempt, or its final check. It blocks until there is a result, and can be called again
	// after a crash. An error means that there is no result yet; Run must then leave what it launched as it is.
	Run(ctx context.Context, attempt Attempt) (v1alpha1.Result, error)
	// DryRun tries a step for a cluster that lives, and changes nothing there. A result without an outcome means
	// that it was not tried. Incomplete means that it would not block, but would leave something unchecked.
	DryRun(ctx context.Context, attempt Attempt) (v1alpha1.Result, error)
	// Clean is a CleanFunc for one attempt.
	Clean(ctx context.Context, cleaning Cleaning) (Cleaned, error)
}

// Environment is what runners work with.
type Environment struct {
	// Client must not cache Secrets. Informers are those of its cache.
	Client    client.Client
	Informers cache.Informers
	APIReader client.Reader
	// Host is the cluster that the controller runs in, and Routes lead to the dying ones.
	Host    *rest.Config
	Routes  clusteraccess.Routes
	Pods    *podrunner.Runner
	Inputs  inputs.Store
	Archive Archive
	// Plan gives all steps of a teardown, for a step that has to respect the others.
	Plan func(context.Context, *v1alpha1.Teardown) (plan.Plan, error)

	WorkNamespace, ControllerNamespace string
	// PlatformNamespaces are those of the host that a sweep must not delete, because a platform runs in them.
	PlatformNamespaces []string
	// PriorityClass is for pods whose template names none.
	PriorityClass string
	// PullSecrets name Secrets in the work namespace, with which every pod pulls its images.
	PullSecrets []string
	// Images holds those that a template can ask for by name.
	Images imagevector.ImageVector
}

var kinds []Kind

// Register adds a kind. Call it from an init function.
func Register(kind Kind) {
	kinds = append(kinds, kind)
	plan.Register(kind.Kind)
}

// Package kinds is the list of all kinds of step, which a program imports to register them.
package kinds

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/approval"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/fence"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/http"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/job"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/loadbalancer"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/pod"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/sweep"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/volume"
)

func init() {
	for _, kind := range []step.Kind{
		pod.Kind, job.Kind, fence.Kind, sweep.Kind, loadbalancer.Kind, volume.Kind, http.Kind, cloud.Kind, approval.Kind,
	} {
		step.Register(kind)
	}
}

// Package cloud is the step that asks a cloud what a cluster has left in it, and removes that. The work is
// teardown-cloud's, in a pod, so the controller calls no cloud.
package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// Image is the name of the step's image in the image vector.
const Image = "teardown-cloud"

const (
	inputCredentials = "credentials"
	defaultSecret    = "cloudprovider"
)

// Kind is the cloud step.
var Kind = step.Kind{
	Kind: plan.Kind{Name: "cloud", Read: read},
	NewRunner: func(ctx context.Context, environment step.Environment) (step.Runner, error) {
		pods := workload.NewRunner(ctx, environment)
		return runner{Runner: pods, execute: inPods(pods), resolver: net.DefaultResolver}, nil
	},
}

type definition struct {
	workload.Definition
	v1alpha1.CloudStep
}

func read(step v1alpha1.Step) plan.Definition {
	if step.Cloud == nil {
		return nil
	}
	credentials := credentialsOf(*step.Cloud)
	settings := v1alpha1.Workload{
		Inputs: []v1alpha1.Input{
			{Name: inputCredentials, Secret: credentials.Secret, KeepCopy: credentials.KeepCopy, Shared: credentials.Shared},
		},
	}
	// A Secret that serves all clusters is not copied to any one's namespace.
	if credentials.Shared {
		settings.RunIn = v1alpha1.RunInWorkNamespace
	}
	return definition{
		workload.Definition{
			Settings: settings, PodTemplate: podTemplate, PrivateNetworks: true, OmitsInventory: true,
			SecretEnvironment: proxySettings,
		},
		*step.Cloud,
	}
}

func credentialsOf(settings v1alpha1.CloudStep) v1alpha1.CloudCredentials {
	credentials := ptr.Deref(settings.Credentials, v1alpha1.CloudCredentials{})
	credentials.Secret = cmp.Or(credentials.Secret, defaultSecret)
	return credentials
}

// proxySettings are the controller's. A proxy's URL may have a password.
func proxySettings() map[string]string {
	proxy := httpproxy.FromEnvironment()
	if proxy.HTTPSProxy+proxy.HTTPProxy == "" {
		return nil
	}
	return map[string]string{"HTTPS_PROXY": proxy.HTTPSProxy, "HTTP_PROXY": proxy.HTTPProxy, "NO_PROXY": proxy.NoProxy}
}

// podTemplate lacks the request, which depends on the cluster.
func podTemplate() (corev1.PodTemplateSpec, error) {
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "main", Image: Image, SecurityContext: &corev1.SecurityContext{ReadOnlyRootFilesystem: new(true)},
	}}}}, nil
}

func (definition) MaySetOutput(string) bool { return false }

func (definition) NeedsInventory() bool { return true }

func (d definition) OnlyReads() bool { return d.Action != v1alpha1.CloudDelete }

func (d definition) OwnerMaySeeFindings() bool { return !credentialsOf(d.CloudStep).Shared }

func (d definition) Validate(variables plan.Variables, at *field.Path) field.ErrorList {
	_, errs := expand(d.CloudStep, variables, at)
	errs = append(errs, validateSettings(d.CloudStep, at)...)
	return append(errs, d.Inputs()[0].Validate(variables, at.Child("credentials", "secret"))...)
}

func (d definition) Warnings(_ []v1alpha1.Parameter, at *field.Path) []string {
	if d.ClusterID == "" || plan.HasVariable(d.ClusterID) {
		return nil
	}
	return []string{
		fmt.Sprintf("%s: it has no variable, so the policy may apply to one cluster only", at.Child("clusterID")),
	}
}

func (d definition) Describe(variables plan.Variables) (string, error) {
	settings, err := settingsFor(d.CloudStep, variables)
	if err != nil {
		return "", err
	}
	if hasNoCloud(d.CloudStep, variables.Cluster) {
		return noCloud, nil
	} else if !slices.Contains(v1alpha1.CloudProviders, settings.Provider) {
		return "would not check: " + describeUnknown(settings.Provider), nil
	}
	where := strings.TrimSpace(settings.Provider + " " + settings.Region)
	return fmt.Sprintf("would %s what cluster %s has left in %s",
		strings.ToLower(string(cmp.Or(d.Action, v1alpha1.CloudReport))), settings.ClusterID, where), nil
}

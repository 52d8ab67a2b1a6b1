package fence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apply "k8s.io/client-go/applyconfigurations/admissionregistration/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

const (
	refusal = "the cluster is being deleted, and takes nothing new of this kind"

	isNoLoadBalancer = "object.spec.type != 'LoadBalancer'"
	// Only Services' updates are looked at. One that is a load balancer already has to lose its finalizer.
	isHarmlessUpdate = "request.operation == 'UPDATE' && (" + isNoLoadBalancer + " || oldObject.spec.type == 'LoadBalancer')"
	isPlainService   = "request.resource.resource == 'services' && " + isNoLoadBalancer
)

var (
	services = corev1.Resource("services")
	// byDefault are refused if the step lists nothing. A rule may name a resource that the cluster does not serve.
	byDefault = []schema.GroupResource{
		services,
		corev1.Resource("persistentvolumeclaims"),
		networkingv1.Resource("ingresses"),
		{Group: "gateway.networking.k8s.io", Resource: "gateways"},
		{Group: "snapshot.storage.k8s.io", Resource: "volumesnapshots"},
	}
)

// admissionPolicy is an admission policy and its binding.
type admissionPolicy struct {
	*builtin.Session

	// name follows from what is refused, so one step's fence never opens another's.
	name    string
	subject string
	// listed is empty for the default fence.
	listed []schema.GroupResource
}

func newAdmissionPolicy(ctx context.Context, session *builtin.Session) (*admissionPolicy, error) {
	d := &admissionPolicy{
		Session: session,
		subject: "new LoadBalancer Service, Ingress, Gateway, PersistentVolumeClaim or VolumeSnapshot",
	}
	if names := d.Definition.Fence.Resources; len(names) > 0 {
		served, err := d.Cluster.Discover(ctx)
		if err != nil {
			return nil, err
		}
		var absent []string
		if d.listed, absent, err = d.Resolve(ctx, served, names); err != nil {
			return nil, err
		}
		// Their CRDs may yet come.
		for _, name := range absent {
			d.listed = append(d.listed, schema.ParseGroupResource(strings.ToLower(name)))
		}
		d.subject = "new object of " + phrase.List(names) +
			phrase.Optional(" (it does not serve %s, so that is fenced only if spelled as PLURAL.GROUP)", phrase.List(absent))
	}
	d.name = objectname.New("teardown-fence", 63, fmt.Sprint(d.listed))
	return d, nil
}

func (d *admissionPolicy) install(ctx context.Context) error {
	client := d.Cluster.AdmissionregistrationV1()
	options := metav1.ApplyOptions{FieldManager: "gardener-extension-teardown", Force: true}
	spared := map[string]string{v1alpha1.LabelNoCleanup: "true"}

	policy := apply.ValidatingAdmissionPolicy(d.name).WithLabels(spared).WithSpec(d.spec())
	if _, err := client.ValidatingAdmissionPolicies().Apply(ctx, policy, options); err != nil {
		return err
	}
	binding := apply.ValidatingAdmissionPolicyBinding(d.name).WithLabels(spared).
		WithSpec(apply.ValidatingAdmissionPolicyBindingSpec().WithPolicyName(d.name).WithValidationActions(admissionv1.Deny))
	_, err := client.ValidatingAdmissionPolicyBindings().Apply(ctx, binding, options)
	return err
}

func (d *admissionPolicy) spec() *apply.ValidatingAdmissionPolicySpecApplyConfiguration {
	match, refused, admitted := apply.MatchResources(), d.listed, isHarmlessUpdate
	addRule := func(operation admissionv1.OperationType, of schema.GroupResource, names ...string) {
		rule := apply.NamedRuleWithOperations().WithOperations(operation).WithResourceNames(names...)
		match.WithResourceRules(rule.WithAPIGroups(of.Group).WithAPIVersions("*").WithResources(of.Resource))
	}

	if len(d.listed) == 0 {
		refused, admitted = byDefault, isHarmlessUpdate+" || "+isPlainService
	} else {
		addRule(admissionv1.Create, corev1.Resource("configmaps"), d.name)
	}
	for _, resource := range refused {
		addRule(admissionv1.Create, resource)
	}
	if slices.Contains(refused, services) {
		addRule(admissionv1.Update, services)
	}
	return apply.ValidatingAdmissionPolicySpec().WithFailurePolicy(admissionv1.Fail).WithMatchConstraints(match).
		WithValidations(apply.Validation().WithExpression(admitted).WithMessage(refusal).WithReason(metav1.StatusReasonForbidden))
}

// probe is nil if dry runs are refused by a fence. A valid object of just any resource cannot be made
// up, so a fence that lists resources refuses one ConfigMap too, and that is tried.
func (d *admissionPolicy) probe(ctx context.Context) error {
	const namespace = metav1.NamespaceDefault
	core, meta := d.Cluster.CoreV1(), metav1.ObjectMeta{Name: d.name}
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	if len(d.listed) > 0 {
		_, err := core.ConfigMaps(namespace).Create(ctx, &corev1.ConfigMap{ObjectMeta: meta}, dryRun)
		return judge("ConfigMap", err)
	}

	_, err := core.Services(namespace).Create(ctx, &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Type:                          corev1.ServiceTypeLoadBalancer,
		AllocateLoadBalancerNodePorts: new(false),
		Ports:                         []corev1.ServicePort{{Port: 1}},
	}}, dryRun)
	if err := judge("Service", err); err != nil {
		return err
	}

	ingress := &networkingv1.Ingress{ObjectMeta: meta}
	ingress.Spec.DefaultBackend = &networkingv1.IngressBackend{
		Service: &networkingv1.IngressServiceBackend{Name: d.name, Port: networkingv1.ServiceBackendPort{Number: 1}},
	}
	// An ingress controller's webhook may refuse it first, so only its admission shows an open fence.
	if _, err := d.Cluster.NetworkingV1().Ingresses(namespace).Create(ctx, ingress, dryRun); err == nil {
		return errors.New("a dry run of an Ingress is admitted")
	}

	claim := &corev1.PersistentVolumeClaim{ObjectMeta: meta}
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	_, err = core.PersistentVolumeClaims(namespace).Create(ctx, claim, dryRun)
	return judge("PersistentVolumeClaim", err)
}

// judge goes by the text, because an admission policy's refusal has no other mark.
func judge(kind string, err error) error {
	switch {
	case err == nil:
		return errors.New("a dry run of a " + kind + " is admitted")
	case strings.Contains(err.Error(), refusal):
		return nil
	}
	return fmt.Errorf("a dry run of a %s fails for another reason: %w", kind, err)
}

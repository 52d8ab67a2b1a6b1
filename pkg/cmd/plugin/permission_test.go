package plugin

import (
	"context"
	"errors"
	"os"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAPermissionErrorNamesTheLeastThatIsNeeded(t *testing.T) {
	forbid := func(group, resource string) error {
		return apierrors.NewForbidden(schema.GroupResource{Group: group, Resource: resource}, "", errors.New("no"))
	}
	nobody := interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return forbid(v1alpha1.GroupName, "teardowns")
		},
		List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error {
			return forbid(v1alpha1.GroupName, "teardowns")
		},
	}
	viewer := interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
			if _, isSecret := object.(*corev1.Secret); isSecret {
				return forbid("", "secrets")
			}
			return c.Get(ctx, key, object)
		},
		Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error { return nil },
		Patch: func(context.Context, client.WithWatch, client.Object, client.Patch, ...client.PatchOption) error {
			return forbid(v1alpha1.GroupName, "teardowns")
		},
	}
	const view, more = "ClusterRole gardener-extension-teardown-view", "on-call|skip|release|Secret"
	for _, test := range []struct {
		user             interceptor.Funcs
		args, want, lack string
	}{
		{nobody, "status prod-1", view, more},
		{nobody, "list", view, more},
		{nobody, "logs prod-1", view, more},
		{viewer, "logs prod-1", "get on Secrets in the work namespace", "skip|release"},
		{viewer, "report prod-1", "get on Secrets in the work namespace", "skip|release"},
		{viewer, "retry prod-1", "the verb patch on teardowns", more},
		{viewer, "skip prod-1 records --reason=x", "the verbs patch and skip on teardowns", "release|Secret"},
		{viewer, "release prod-1 --reason=x -y", "the verbs patch and release on teardowns", "skip|Secret"},
		{viewer, "plan armed", "the verbs patch and rehearse on teardowns", more},
	} {
		t.Run(test.args, func(t *testing.T) {
			_, err := execute(withArmed(t, test.user), test.args)
			NewWithT(t).Expect(err).To(MatchError(
				And(HavePrefix("you lack a permission"), ContainSubstring(test.want), Not(MatchRegexp(test.lack)))))
		})
	}
}

func TestTheChartsViewRoleOnlyReads(t *testing.T) {
	g := NewWithT(t)
	template, err := os.ReadFile("../../../charts/gardener-extension-teardown/templates/rbac-view.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	template = regexp.MustCompile(`{{ include "teardown.name" . }}`).ReplaceAll(template, []byte(controllerName))
	var role rbacv1.ClusterRole

	g.Expect(yaml.UnmarshalStrict(regexp.MustCompile(`{{.*}}`).ReplaceAll(template, nil), &role)).To(Succeed())

	g.Expect(role.Name).To(Equal("gardener-extension-teardown-view"))
	g.Expect(role.Rules).To(ContainElement(HaveField("Resources", ContainElement("teardowns"))))
	g.Expect(role.Rules).To(HaveEach(And(
		HaveField("Verbs", HaveEach(BeElementOf("get", "list", "watch"))),
		HaveField(
			"Resources",
			HaveEach(BeElementOf("teardowns", "teardownpolicies", "teardownreceipts", "teardownkeys", "leases")),
		),
	)))
}

package scenario

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Try runs kubectl or helm, and gives all that it printed.
func (s *Scenario) Try(stdin, program string, args ...string) (string, error) {
	output, err := s.execute(context.WithoutCancel(s.Ctx), stdin, program, args)
	if err != nil {
		return output, fmt.Errorf("%s %v: %w: %s", program, args, err, output)
	}
	return output, nil
}

func (s *Scenario) execute(ctx context.Context, stdin, program string, args []string) (string, error) {
	if s.Env.Plugin != nil && program == "kubectl" && args[0] == "teardown" {
		return s.Env.Plugin(ctx, stdin, args[1:])
	}
	cmd := s.Env.Command(ctx, program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// Refusal gives the error of a kubectl command.
func (s *Scenario) Refusal(stdin string, args ...string) error {
	_, err := s.Try(stdin, "kubectl", args...)
	return err
}

// Kubectl fails the test if the command fails.
func (s *Scenario) Kubectl(args ...string) string {
	s.T.Helper()
	output, err := s.Try("", "kubectl", args...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

// Run takes kubectl's arguments in one line, and puts the scenario's name for NAME.
func (s *Scenario) Run(line string) string {
	s.T.Helper()
	return s.Kubectl(strings.Fields(s.Expand(line))...)
}

// Apply takes one object in each argument, and puts the scenario's name for NAME.
func (s *Scenario) Apply(objects ...string) {
	s.T.Helper()
	_, err := s.Try(s.Expand("---\n"+strings.Join(objects, "\n---\n")), "kubectl", "apply", "--server-side", "-f", "-")
	s.Expect(err).NotTo(HaveOccurred())
}

// Names gives what exists of some resources, as KIND/NAME.
func (s *Scenario) Names(arguments string) []string {
	s.T.Helper()
	return strings.Fields(strings.ReplaceAll(s.Run("get -o name --ignore-not-found "+arguments), s.Name, "NAME"))
}

// SetFinalizers takes an object as kubectl names it.
func (s *Scenario) SetFinalizers(object string, finalizers ...string) {
	s.Run("patch " + object + ` --type=merge -p {"metadata":{"finalizers":` + string(Raw(finalizers).Raw) + "}}")
}

// ExpectUntouched checks that the objects exist and are not being deleted.
func (s *Scenario) ExpectUntouched(objects string) {
	s.T.Helper()
	s.Expect(s.Run("get " + objects + " -o yaml")).NotTo(ContainSubstring("deletionTimestamp"))
}

// Helm runs a verb on the release, and waits.
func (s *Scenario) Helm(verb string, args ...string) {
	s.T.Helper()
	_, err := s.Try(
		"",
		"helm",
		append([]string{verb, localcluster.Release, "--namespace", localcluster.Namespace, "--wait"}, args...)...)
	s.Expect(err).NotTo(HaveOccurred())
}

// ControllerUser is the name under which the controller acts.
const ControllerUser = "system:serviceaccount:" + localcluster.Namespace + ":" + localcluster.Release

// ControllerMay takes the arguments of "kubectl auth can-i".
func (s *Scenario) ControllerMay(args ...string) bool {
	_, err := s.Try("", "kubectl", append([]string{"auth", "can-i", "--as", ControllerUser}, args...)...)
	return err == nil
}

// User makes one who may edit Teardowns and their status, and has these verbs as well.
func (s *Scenario) User(name string, verbs ...string) string {
	s.T.Helper()
	meta := metav1.ObjectMeta{Name: s.Name + "-" + name}
	s.Create(&rbacv1.ClusterRole{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{v1alpha1.GroupName}, Resources: []string{"teardowns", "teardowns/status"},
		Verbs: append(verbs, "get", "list", "create", "update", "patch", "delete"),
	}}})
	s.Create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: meta.Name}},
	})
	s.Eventually(s.Try).
		WithArguments("", "kubectl", "auth", "can-i", "patch", "teardowns", "--as", meta.Name).
		Should(ContainSubstring("yes"))
	return meta.Name
}

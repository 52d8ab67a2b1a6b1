package gardenlet

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
)

// deletionFlow is gardenlet's task graph, by the variables in its source. A variable that only groups tasks has no calls.
type deletionFlow struct{ dependencies, calls map[string][]string }

func readDeletionFlow(g *WithT, source string) deletionFlow {
	file, err := parser.ParseFile(token.NewFileSet(), "reconciler_delete.go", source, 0)
	g.Expect(err).NotTo(HaveOccurred())
	flow := deletionFlow{dependencies: map[string][]string{}, calls: map[string][]string{}}
	ast.Inspect(file, func(node ast.Node) bool {
		declaration, isDeclaration := node.(*ast.ValueSpec)
		if !isDeclaration || len(declaration.Values) != 1 || declaration.Names[0].Name == "_" {
			return true
		}
		name := declaration.Names[0].Name
		ast.Inspect(declaration.Values[0], func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				if types.ExprString(node.Fun) == "flow.NewTaskIDs" {
					for _, argument := range node.Args {
						flow.dependencies[name] = append(flow.dependencies[name], types.ExprString(argument))
					}
				}
			case *ast.KeyValueExpr:
				if dependency, isGroup := node.Value.(*ast.Ident); isGroup && types.ExprString(node.Key) == "Dependencies" {
					flow.dependencies[name] = append(flow.dependencies[name], dependency.Name)
				}
			case *ast.SelectorExpr:
				flow.calls[name] = append(flow.calls[name], types.ExprString(node))
			}
			return true
		})
		return false
	})
	return flow
}

// task finds the one task that makes a call.
func (f deletionFlow) task(g *WithT, call string) string {
	var found []string
	for name, calls := range f.calls {
		if slices.ContainsFunc(calls, func(made string) bool { return strings.HasSuffix(made, "."+call) }) {
			found = append(found, name)
		}
	}
	g.Expect(found).To(HaveLen(1), "the tasks that call %s", call)
	return found[0]
}

func (f deletionFlow) waitsFor(task, other string, seen map[string]bool) bool {
	if seen[task] {
		return false
	}
	seen[task] = true
	return slices.ContainsFunc(f.dependencies[task], func(dependency string) bool {
		return dependency == other || f.waitsFor(dependency, other, seen)
	})
}

const (
	firstHook, firstRelease   = "Extension.DestroyBeforeKubeAPIServer", "Extension.WaitCleanupBeforeKubeAPIServer"
	secondHook, secondRelease = "Extension.DestroyAfterKubeAPIServer", "Extension.WaitCleanupAfterKubeAPIServer"
)

// reliances are what the product, its docs and the other files of this package assume.
var reliances = []struct {
	why, later, earlier string
	waits               bool
}{
	{"Services and PersistentVolumeClaims are gone at our turn", firstHook, "CleanKubernetesResources", true},
	{"the nodes are gone at our turn", firstHook, "Worker.WaitCleanup", true},
	{"the API server lives during the first stage", "DeleteKubeAPIServer", firstRelease, true},
	{"the cloud controller and the CSI driver live during the first stage", "ControlPlane.Destroy", firstRelease, true},
	{"the infrastructure waits for the first stage", "Infrastructure.Destroy", firstRelease, true},
	{"a second Extension that goes before the API server was switched off", secondHook, "KubeAPIServer.WaitCleanup", true},
	{"the second Extension can wait for the infrastructure's end", "Infrastructure.Destroy", secondRelease, false},
	{"it can do so while gardenlet waits for all Extensions", "Infrastructure.Destroy", "Extension.WaitCleanup", false},
	{"referenced resources last through the second stage", "DestroyReferencedResources", secondRelease, true},
	{"the cloudprovider Secret lasts through the second stage", "DeleteSeedNamespace", secondRelease, true},
}

func brokenReliances(g *WithT, source string) (broken []string) {
	flow := readDeletionFlow(g, source)
	for _, reliance := range reliances {
		if flow.waitsFor(flow.task(g, reliance.later), flow.task(g, reliance.earlier), map[string]bool{}) != reliance.waits {
			broken = append(broken, reliance.why)
		}
	}
	return broken
}

func pinnedSource(t *testing.T) (*WithT, string) {
	g := NewWithT(t)
	module, err := tools.ModuleDir(t.Context(), ".", "github.com/gardener/gardener")
	g.Expect(err).NotTo(HaveOccurred())
	source, err := os.ReadFile(filepath.Join(module, "pkg/gardenlet/controller/shoot/shoot/reconciler_delete.go"))
	g.Expect(err).NotTo(HaveOccurred())
	return g, string(source)
}

func TestThePinnedGardenletCallsOurHooksWhereWeRelyOnThem(t *testing.T) {
	g, source := pinnedSource(t)

	g.Expect(brokenReliances(g, source)).To(BeEmpty())
}

func TestAHookThatMovesIsNoticed(t *testing.T) {
	g, source := pinnedSource(t)
	for _, move := range []struct{ from, to, breaks string }{
		{"\t\t\twaitUntilExtensionResourcesBeforeKubeAPIServerDeleted,\n", "", "the infrastructure waits"},
		{
			"NewTaskIDs(cleanKubernetesResources, waitUntilOperatingSystemConfigsAreDeleted, waitUntilManagedResourcesDeleted)",
			"NewTaskIDs(cleanKubernetesResources)", "the nodes are gone",
		},
		{
			"NewTaskIDs(syncPointCleaned, waitUntilControlPlaneDeleted)",
			"NewTaskIDs(syncPointCleaned, waitUntilExtensionResourcesAfterKubeAPIServerDeleted)", "the second Extension can wait",
		},
	} {
		g.Expect(brokenReliances(g, strings.Replace(source, move.from, move.to, 1))).
			To(ContainElement(HavePrefix(move.breaks)))
	}
}

package plugin

import "github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"

// neededFor names the least that lets a command use the resource that it was refused. It is empty if
// that is not known.
func neededFor(command, group, resource string) string {
	const view = "the read-only ClusterRole " + controllerName + "-view, which the chart ships"
	switch {
	case resource == "secrets":
		return "Stored logs need get on Secrets in the work namespace. That namespace also holds copies of credentials."
	case resource == "pods" || resource == "pods/log":
		return "The logs of a running step need list on pods and get on pods/log, in the namespace of its pods."
	case group != v1alpha1.GroupName:
		return ""
	case resource == "teardownreceipts":
		return "In the garden, add --namespace with your project's namespace. On a seed, you need " + view + "."
	}
	switch command {
	case "retry":
		return "This command needs the verb patch on teardowns, and " + view + "."
	case "skip", "release", "start", "approve", "rerun", "resolve":
		return "This command needs the verbs patch and " + command + " on teardowns, and " + view + "."
	case "plan", "rehearse":
		return "This command needs the verbs patch and rehearse on teardowns, and " + view + "."
	}
	return "An administrator can bind you to " + view + "."
}

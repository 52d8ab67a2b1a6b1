package workload

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

func (s *Session) render(ctx context.Context, template corev1.PodTemplateSpec) (corev1.PodTemplateSpec, error) {
	files := []corev1.DownwardAPIVolumeFile{attach(&template.ObjectMeta, "cluster", s.Teardown.Spec.Cluster)}
	if s.Teardown.Status.Inventory != nil && !definitionOf(s.Definition).OmitsInventory {
		files = append(
			files,
			attach(&template.ObjectMeta, "inventory", describeInventory(s.Teardown, s.Saved.StartedAt.Time)),
		)
	}
	template.Labels = labels.Merge(template.Labels, s.Labels())
	spec := &template.Spec
	spec.RestartPolicy = corev1.RestartPolicyNever
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: ownVolume, VolumeSource: corev1.VolumeSource{
		Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: files}}},
		},
	}})
	for _, container := range containersOf(spec) {
		if image, err := s.Images.FindImage(container.Image); err == nil {
			container.Image = image.String()
		}
		// Ours come first, so that the template's can refer to them.
		container.Env = append(s.variables(), container.Env...)
		s.addEnvironment(container)
		container.VolumeMounts = append(container.VolumeMounts,
			corev1.VolumeMount{Name: ownVolume, MountPath: mountPath, ReadOnly: true})
		// The other policy would copy logs into the termination message, which tenants may read.
		container.TerminationMessagePolicy = corev1.TerminationMessageReadFile
	}
	s.mountInputs(spec)
	s.addPullSecrets(spec)
	spec.PriorityClassName = cmp.Or(spec.PriorityClassName, s.PriorityClass)
	traffic := clusteraccess.Traffic{
		Cluster: s.settings.ClusterAccess != nil, PrivateNetworks: definitionOf(s.Definition).PrivateNetworks,
	}
	template.Labels = labels.Merge(s.Routes.For(s.Teardown).PodLabels(traffic), template.Labels)
	var limits corev1.LimitRangeList
	if err := s.Client.List(ctx, &limits, client.InNamespace(s.Namespace)); err != nil {
		return template, fmt.Errorf("limitranges cannot be listed: %w", err)
	}
	applyDefaults(spec, defaultRequests(limits.Items))
	err := s.mountAccess(ctx, spec)
	return template, err
}

// attach has an annotation carry NAME.json, so that the file needs no object of its own.
func attach[Content any](pod *metav1.ObjectMeta, name string, content Content) corev1.DownwardAPIVolumeFile {
	annotation := annotationOf(name)
	encoded, _ := json.Marshal(content) // plain data always encodes
	metav1.SetMetaDataAnnotation(pod, annotation, string(encoded))
	return corev1.DownwardAPIVolumeFile{
		Path:     name + ".json",
		FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + annotation + "']"},
	}
}

func annotationOf(file string) string { return v1alpha1.GroupName + "/" + file }

// Attach adds a file to a pod from Session.Pod, and gives its path.
func Attach[Content any](pod *corev1.Pod, name string, content Content) string {
	own := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == ownVolume })
	files, file := pod.Spec.Volumes[own].Projected.Sources[0].DownwardAPI, attach(&pod.ObjectMeta, name, content)
	files.Items = append(files.Items, file)
	return path.Join(mountPath, file.Path)
}

// Attached reads a file that Attach has added. It reports false if the pod has none of that name.
func Attached[Content any](pod *corev1.Pod, name string) (content Content, found bool) {
	err := json.Unmarshal([]byte(pod.Annotations[annotationOf(name)]), &content)
	return content, err == nil
}

func (s *Session) variables() []corev1.EnvVar {
	var variables []corev1.EnvVar
	set := func(name, value string) {
		variables = append(variables, corev1.EnvVar{Name: name, Value: Literal(value)})
	}
	cluster := s.Teardown.Spec.Cluster
	set("TEARDOWN_CLUSTER_NAME", cluster.Name)
	set("TEARDOWN_CLUSTER_NAMESPACE", cluster.Namespace)
	set("TEARDOWN_CLUSTER_UID", string(cluster.UID))
	set("TEARDOWN_CLUSTER_KIND", cluster.Kind)
	for _, variable := range s.Routes.For(s.Teardown).PodEnv(cluster) {
		set(variable.Name, variable.Value)
	}
	set("TEARDOWN_POLICY", s.Step.Policy)
	set("TEARDOWN_STEP", s.Step.Name)
	set("TEARDOWN_ATTEMPT", s.Ordinal())
	for _, name := range slices.Sorted(maps.Keys(s.Saved.Parameters)) {
		set(plan.ParameterVariable(name), s.Saved.Parameters[name])
	}
	for _, step := range slices.Sorted(maps.Keys(s.Outputs)) {
		for _, key := range slices.Sorted(maps.Keys(s.Outputs[step])) {
			set(plan.OutputVariable(step, key), s.Outputs[step][key])
		}
	}
	return variables
}

// Literal is for a variable's value or an argument. The kubelet would expand $(OTHER) in it, Secrets included.
func Literal(value string) string { return strings.ReplaceAll(value, "$", "$$") }

func containersOf(spec *corev1.PodSpec) []*corev1.Container {
	var all []*corev1.Container
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

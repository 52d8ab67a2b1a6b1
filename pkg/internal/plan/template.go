package plan

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// What the controller adds to every pod, and a template may therefore not use.
const (
	Volume            = "teardown"
	AccessVolume      = "teardown-cluster-access"
	InputVolumePrefix = "teardown-input-"
	MountPath         = "/teardown"
)

// gardenerTokenVolume is added by Gardener's webhook to a pod that has a ServiceAccount.
const gardenerTokenVolume = "kube-api-access-gardener"

// PodTemplate decodes a pod step's template.
func PodTemplate(step v1alpha1.PodStep) (corev1.PodTemplateSpec, error) {
	template, errs := decodePodTemplate(step, field.NewPath("template"))
	return template, errs.ToAggregate()
}

// decodePodTemplate also takes a whole Pod.
func decodePodTemplate(step v1alpha1.PodStep, at *field.Path) (corev1.PodTemplateSpec, field.ErrorList) {
	pod, errs := decodeStrictly[corev1.Pod](step.Template.Raw, at)
	template := corev1.PodTemplateSpec{ObjectMeta: withoutIdentity(pod.ObjectMeta), Spec: pod.Spec}
	return template, append(errs, validateKind(pod.Kind, "Pod", at)...)
}

func validateKind(kind, want string, at *field.Path) field.ErrorList {
	if kind == "" || kind == want {
		return nil
	}
	return field.ErrorList{field.Invalid(at.Child("kind"), kind, "must be "+want+" in this kind of step")}
}

// withoutIdentity drops the name of a pasted object, and what an API server has set. Each attempt has its own.
func withoutIdentity(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.Name, meta.GenerateName, meta.UID, meta.ResourceVersion = "", "", "", ""
	meta.Generation, meta.CreationTimestamp, meta.ManagedFields = 0, metav1.Time{}, nil
	return meta
}

func validatePodStep(step v1alpha1.PodStep, at *field.Path) field.ErrorList {
	template, undecoded := decodePodTemplate(step, at.Child("template"))
	errs := validatePodTemplate(template, step.Workload, at.Child("template"))
	return MergeFaults(undecoded, append(errs, validateWorkload(step.Workload, template.Spec, at)...))
}

func validateWorkload(workload v1alpha1.Workload, pod corev1.PodSpec, at *field.Path) (errs field.ErrorList) {
	var names []string
	for _, container := range pod.Containers {
		names = append(names, container.Name)
	}
	if workload.Container != "" && !slices.Contains(names, workload.Container) {
		errs = append(errs, field.NotSupported(at.Child("container"), workload.Container, names))
	}
	if workload.ClusterAccess != nil && workload.RunIn == v1alpha1.RunInWorkNamespace {
		errs = append(errs, field.Forbidden(at.Child("runIn"), "with clusterAccess, a Shoot's pods have to run in its control plane; leave it out"))
	}
	return errs
}

func validatePodTemplate(template corev1.PodTemplateSpec, workload v1alpha1.Workload, at *field.Path) field.ErrorList {
	errs := validateMetadata(template.ObjectMeta, at.Child("metadata"))
	spec, at := template.Spec, at.Child("spec")
	forbid := func(present bool, at *field.Path, why string) {
		if present {
			errs = append(errs, field.Forbidden(at, why))
		}
	}
	forbid(spec.RestartPolicy != "" && spec.RestartPolicy != corev1.RestartPolicyNever, at.Child("restartPolicy"), "the controller does the retries; leave it out or use Never")
	forbid(spec.ActiveDeadlineSeconds != nil, at.Child("activeDeadlineSeconds"), "remove it, and use the step's timeout")
	forbid(spec.NodeName != "", at.Child("nodeName"), "pods start behind a scheduling gate; use nodeSelector")
	for i, volume := range spec.Volumes {
		forbid(volume.Name == Volume || volume.Name == AccessVolume || strings.HasPrefix(volume.Name, InputVolumePrefix), at.Child("volumes").Index(i).Child("name"), "the controller uses this name")
	}
	if len(spec.Containers) == 0 {
		errs = append(errs, field.Required(at.Child("containers"), ""))
	}
	names, volumes := sets.New[string](), volumesOf(spec, workload)
	for i, container := range spec.InitContainers {
		errs = append(errs, validateContainer(container, names, volumes, at.Child("initContainers").Index(i))...)
	}
	for i, container := range spec.Containers {
		errs = append(errs, validateContainer(container, names, volumes, at.Child("containers").Index(i))...)
		forbid(container.RestartPolicy != nil, at.Child("containers").Index(i).Child("restartPolicy"), "the controller does the retries")
	}
	return errs
}

// volumesOf names the volumes that the pod will have.
func volumesOf(spec corev1.PodSpec, workload v1alpha1.Workload) sets.Set[string] {
	volumes := sets.New(Volume, gardenerTokenVolume)
	for _, volume := range spec.Volumes {
		volumes.Insert(volume.Name)
	}
	for _, input := range workload.Inputs {
		volumes.Insert(InputVolumePrefix + input.Name)
	}
	if workload.ClusterAccess != nil {
		volumes.Insert(AccessVolume)
	}
	return volumes
}

func validateMetadata(meta metav1.ObjectMeta, at *field.Path) field.ErrorList {
	errs := metav1validation.ValidateLabels(meta.Labels, at.Child("labels"))
	errs = append(errs, apivalidation.ValidateAnnotations(meta.Annotations, at.Child("annotations"))...)
	if meta.Namespace != "" {
		errs = append(errs, field.Forbidden(at.Child("namespace"), "the step's runIn chooses the namespace; remove it"))
	}
	meta.Namespace = ""
	if !equality.Semantic.DeepEqual(meta, metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations, Finalizers: meta.Finalizers}) {
		errs = append(errs, field.Forbidden(at, "only labels, annotations and finalizers may be set"))
	}
	for key := range meta.Labels {
		if strings.HasPrefix(key, v1alpha1.GroupName+"/") {
			errs = append(errs, field.Forbidden(at.Child("labels").Key(key), "the controller sets these labels"))
		}
	}
	return errs
}

func validateContainer(container corev1.Container, names, volumes sets.Set[string], at *field.Path) (errs field.ErrorList) {
	if problems := validation.IsDNS1123Label(container.Name); len(problems) > 0 {
		errs = append(errs, field.Invalid(at.Child("name"), container.Name, problems[0]))
	} else if names.Has(container.Name) {
		errs = append(errs, field.Duplicate(at.Child("name"), container.Name))
	}
	names.Insert(container.Name)
	if container.Image == "" {
		errs = append(errs, field.Required(at.Child("image"), ""))
	}
	requireVolume := func(name string, at *field.Path) {
		if !volumes.Has(name) {
			errs = append(errs, field.Invalid(at.Child("name"), name, "the pod has no such volume; add it to volumes"))
		}
	}
	for i, device := range container.VolumeDevices {
		requireVolume(device.Name, at.Child("volumeDevices").Index(i))
	}
	for i, mount := range container.VolumeMounts {
		requireVolume(mount.Name, at.Child("volumeMounts").Index(i))
		if strings.HasPrefix(path.Join("/", mount.MountPath)+"/", MountPath+"/") {
			errs = append(errs, field.Forbidden(at.Child("volumeMounts").Index(i).Child("mountPath"), "the controller mounts "+MountPath))
		}
	}
	return errs
}

// TemplateOf gives the pod template of a pod or job step.
func TemplateOf(step v1alpha1.Step) (corev1.PodTemplateSpec, error) {
	if step.Job != nil {
		job, err := JobTemplate(*step.Job)
		return job.Spec.Template, err
	}
	return PodTemplate(*step.Pod)
}

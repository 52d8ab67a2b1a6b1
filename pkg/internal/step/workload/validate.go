package workload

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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// What the controller adds to every pod, and a template may therefore not use.
const (
	ownVolume         = "teardown"
	accessVolume      = "teardown-cluster-access"
	inputVolumePrefix = "teardown-input-"
	mountPath         = "/teardown"
)

// gardenerTokenVolume is added by Gardener's webhook to a pod that has a ServiceAccount.
const gardenerTokenVolume = "kube-api-access-gardener"

// ValidateKind checks the kind of a pasted object, if it names one.
func ValidateKind(kind, want string, at *field.Path) field.ErrorList {
	if kind == "" || kind == want {
		return nil
	}
	return field.ErrorList{field.Invalid(at.Child("kind"), kind, "must be "+want+" in this kind of step")}
}

// WithoutIdentity drops the name of a pasted object, and what an API server has set. Each attempt has its own.
func WithoutIdentity(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.Name, meta.GenerateName, meta.UID, meta.ResourceVersion = "", "", "", ""
	meta.Generation, meta.CreationTimestamp, meta.ManagedFields = 0, metav1.Time{}, nil
	return meta
}

// ValidateWorkload checks the settings beside a template.
func ValidateWorkload(
	workload v1alpha1.Workload, pod corev1.PodSpec, variables plan.Variables, at *field.Path,
) field.ErrorList {
	errs := validateInputs(workload.Inputs, variables, at.Child("inputs"))
	var names []string
	for _, container := range pod.Containers {
		names = append(names, container.Name)
	}
	if workload.Container != "" && !slices.Contains(names, workload.Container) {
		errs = append(errs, field.NotSupported(at.Child("container"), workload.Container, names))
	}
	if workload.ClusterAccess != nil && workload.RunIn == v1alpha1.RunInWorkNamespace {
		errs = append(errs, field.Forbidden(at.Child("runIn"),
			"with clusterAccess, a Shoot's pods have to run in its control plane; leave it out"))
	}
	return errs
}

// ValidatePodTemplate refuses what would get in the way of the controller.
func ValidatePodTemplate(template corev1.PodTemplateSpec, workload v1alpha1.Workload, at *field.Path) field.ErrorList {
	errs := ValidateMetadata(template.ObjectMeta, at.Child("metadata"))
	spec, at := template.Spec, at.Child("spec")
	forbid := func(present bool, at *field.Path, why string) {
		if present {
			errs = append(errs, field.Forbidden(at, why))
		}
	}
	forbid(spec.RestartPolicy != "" && spec.RestartPolicy != corev1.RestartPolicyNever, at.Child("restartPolicy"),
		"the controller does the retries; leave it out or use Never")
	forbid(spec.ActiveDeadlineSeconds != nil, at.Child("activeDeadlineSeconds"), "remove it, and use the step's timeout")
	forbid(spec.NodeName != "", at.Child("nodeName"), "pods start behind a scheduling gate; use nodeSelector")
	for i, volume := range spec.Volumes {
		forbid(volume.Name == ownVolume || volume.Name == accessVolume || strings.HasPrefix(volume.Name, inputVolumePrefix),
			at.Child("volumes").Index(i).Child("name"), "the controller uses this name")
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
		forbid(container.RestartPolicy != nil, at.Child("containers").Index(i).Child("restartPolicy"),
			"the controller does the retries")
	}
	return errs
}

// volumesOf names the volumes that the pod will have.
func volumesOf(spec corev1.PodSpec, workload v1alpha1.Workload) sets.Set[string] {
	volumes := sets.New(ownVolume, gardenerTokenVolume)
	for _, volume := range spec.Volumes {
		volumes.Insert(volume.Name)
	}
	for _, input := range workload.Inputs {
		volumes.Insert(inputVolumePrefix + input.Name)
	}
	if workload.ClusterAccess != nil {
		volumes.Insert(accessVolume)
	}
	return volumes
}

// ValidateMetadata allows only labels, annotations and finalizers.
func ValidateMetadata(meta metav1.ObjectMeta, at *field.Path) field.ErrorList {
	errs := metav1validation.ValidateLabels(meta.Labels, at.Child("labels"))
	errs = append(errs, apivalidation.ValidateAnnotations(meta.Annotations, at.Child("annotations"))...)
	if meta.Namespace != "" {
		errs = append(errs, field.Forbidden(at.Child("namespace"), "the step's runIn chooses the namespace; remove it"))
	}
	meta.Namespace = ""
	if !equality.Semantic.DeepEqual(meta,
		metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations, Finalizers: meta.Finalizers}) {
		errs = append(errs, field.Forbidden(at, "only labels, annotations and finalizers may be set"))
	}
	for key := range meta.Labels {
		if strings.HasPrefix(key, v1alpha1.GroupName+"/") {
			errs = append(errs, field.Forbidden(at.Child("labels").Key(key), "the controller sets these labels"))
		}
	}
	return errs
}

func validateContainer(
	container corev1.Container, names, volumes sets.Set[string], at *field.Path,
) (errs field.ErrorList) {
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
		if strings.HasPrefix(path.Join("/", mount.MountPath)+"/", mountPath+"/") {
			errs = append(errs,
				field.Forbidden(at.Child("volumeMounts").Index(i).Child("mountPath"), "the controller mounts "+mountPath))
		}
	}
	return errs
}

func validateInputs(inputs []v1alpha1.Input, variables plan.Variables, at *field.Path) (errs field.ErrorList) {
	for i, input := range inputs {
		if input.Secret != "" {
			errs = append(errs, plan.Input{Input: input}.Validate(variables, at.Index(i).Child("secret"))...)
		} else if input.ConfigMap != "" {
			errs = append(errs, plan.Input{Input: input}.Validate(variables, at.Index(i).Child("configMap"))...)
		}
	}
	return errs
}

package builtin

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var resourceNames = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*(,[A-Za-z0-9][A-Za-z0-9.-]*)*$`)

// ValidateResources checks the form of the names that Resolve takes.
func ValidateResources(names []string, at *field.Path) (errs field.ErrorList) {
	for i, name := range names {
		if !resourceNames.MatchString(name) {
			errs = append(errs, field.Invalid(at.Index(i), name,
				"must be a resource as kubectl spells it, such as pvc, ConfigMap or certificates.cert-manager.io"))
		}
	}
	return errs
}

// ValidateFinalizers checks the form of finalizers' names.
func ValidateFinalizers(names []string, at *field.Path) (errs field.ErrorList) {
	for i, name := range names {
		if len(validation.IsQualifiedName(name)) > 0 {
			errs = append(errs,
				field.Invalid(at.Index(i), name, "must be a finalizer's whole name, such as example.com/cleanup"))
		}
	}
	return errs
}

package api

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// maxIDLength is what the value of a tag can hold.
const maxIDLength = 255

// ValidateID refuses a cluster ID or a DNS owner that could match more than one cluster's resources.
func ValidateID(id string) error {
	switch {
	case id == "":
		return errors.New("it is empty")
	case len(id) > maxIDLength:
		return fmt.Errorf("it has more than %d characters", maxIDLength)
	case IsDefaultID(id):
		return fmt.Errorf("%q is a default, which many clusters share", id)
	case strings.ContainsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }):
		return fmt.Errorf("%q has a space or a control character", id)
	case strings.ContainsAny(id, `*?%[\`):
		return fmt.Errorf("%q has a wildcard", id)
	case strings.ContainsFunc(id, func(r rune) bool { return unicode.Is(unicode.Quotation_Mark, r) || r == ',' || r == ';' }):
		return fmt.Errorf("%q has a quote or a separator", id)
	}
	return nil
}

// IsDefaultID knows the defaults of the cloud controller manager and of external-dns.
func IsDefaultID(id string) bool {
	return strings.EqualFold(id, "kubernetes") || strings.EqualFold(id, "default")
}

// ValidateEndpoint accepts an empty endpoint, which stands for the cloud's own.
func ValidateEndpoint(endpoint string) error {
	parsed, err := url.Parse(endpoint)
	if endpoint != "" && (err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Host == "" ||
		parsed.User != nil) {
		return errors.New("it must be a URL such as https://cloud.example.com, with no user or password")
	}
	return nil
}

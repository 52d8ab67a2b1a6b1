package notify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

// Format is how a receiver is told.
type Format string

// The formats.
const (
	CloudEvents Format = "CloudEvents"
	Slack       Format = "Slack"
)

const defaultGroupWait = 30 * time.Second

// Receiver is an entry of the chart's notifications.receivers.
type Receiver struct {
	Name   string `json:"name"`
	Format Format `json:"format"`
	// Secret is in the work namespace. It has the key url, and may have token and ca.crt.
	Secret string  `json:"secret"`
	Events []Event `json:"events"`
	// GroupWait is how long a chat message waits for one more cluster with the same cause.
	GroupWait metav1.Duration `json:"groupWait"`
}

// ParseReceiver reads one from JSON, and fills in the defaults.
func ParseReceiver(encoded string) (receiver Receiver, _ error) {
	if err := yaml.UnmarshalStrict([]byte(encoded), &receiver); err != nil {
		return receiver, err
	}
	var errs []error
	if problems := validation.IsDNS1123Label(receiver.Name); len(problems) > 0 {
		errs = append(errs, errors.New("name: "+problems[0]))
	}
	if problems := validation.IsDNS1123Subdomain(receiver.Secret); len(problems) > 0 {
		errs = append(errs, errors.New("secret: "+problems[0]))
	}
	if receiver.Format != CloudEvents && receiver.Format != Slack {
		errs = append(errs, fmt.Errorf("format: %q is neither %s nor %s", receiver.Format, CloudEvents, Slack))
	}
	for _, event := range receiver.Events {
		if !slices.Contains(allEvents, event) {
			errs = append(errs, fmt.Errorf("events: %q is none of %v", event, allEvents))
		}
	}
	if receiver.GroupWait.Duration < 0 {
		errs = append(errs, errors.New("groupWait: it must not be negative"))
	}
	if len(errs) > 0 {
		return Receiver{}, errors.Join(errs...)
	}
	if len(receiver.Events) == 0 {
		receiver.Events = defaultEvents
	}
	receiver.GroupWait.Duration = cmp.Or(receiver.GroupWait.Duration, defaultGroupWait)
	return receiver, nil
}

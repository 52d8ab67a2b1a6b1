package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt/signed"
)

// signingPatience is for a teardown that has only just ended.
const signingPatience = 30 * time.Second

// encodeEnvelope writes no white space within the envelope, so that no byte can change unnoticed.
func encodeEnvelope(envelope v1alpha1.Envelope) []byte {
	encoded, _ := json.Marshal(envelope) // plain data always encodes
	return append(encoded, '\n')
}

// signedEnvelopeOf gives the latest revision, and never an earlier one.
func (s *session) signedEnvelopeOf(ctx context.Context, e entry) (envelope v1alpha1.Envelope, _ error) {
	if e.signed != nil {
		return e.envelope, nil
	} else if !e.Status.Phase.Ended() {
		return envelope, fmt.Errorf("teardown %s has not ended, so it has no signed receipt", e.Name)
	} else if original := e.Annotations[v1alpha1.AnnotationCopyOf]; original != "" {
		return envelope, fmt.Errorf("teardown %s is a copy of an earlier %s, and is not signed", e.Name, original)
	}
	err := wait.PollUntilContextTimeout(
		ctx,
		followInterval,
		signingPatience,
		true,
		func(ctx context.Context) (bool, error) {
			objects, err := s.listReceipts(ctx, client.MatchingFields{"metadata.name": signed.NameOf(&e.Teardown)})
			if len(objects) > 0 {
				envelope = objects[0].Spec.Envelope
			}
			return len(objects) > 0, err
		},
	)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf(
			"the receipt of %s is not signed yet; that comes after the release, and the controller's log says what fails",
			e.Name,
		)
	}
	return envelope, err
}

// exportSigned works on a seed and on the garden.
func (o *reportOptions) exportSigned(ctx context.Context, s *session, entries []entry, args []string) error {
	if !o.all {
		e, err := s.findEntry(entries, args[0])
		if err != nil {
			return err
		}
		envelope, err := s.signedEnvelopeOf(ctx, e)
		if err == nil {
			_, err = s.Out.Write(encodeEnvelope(envelope))
		}
		return err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Annotations[v1alpha1.AnnotationCopyOf] != "" })
	return o.exportEach(s, entries, func(e entry) error {
		envelope, err := s.signedEnvelopeOf(ctx, e)
		if err != nil {
			return err
		}
		return o.writeFile(e.Name+".signed.json", encodeEnvelope(envelope))
	})
}

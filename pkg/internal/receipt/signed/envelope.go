package signed

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	kubejson "sigs.k8s.io/json"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const payloadType = "application/vnd.in-toto+json"

// Sign needs a private key.
func (k Key) Sign(ctx context.Context, statement Statement) (v1alpha1.Envelope, error) {
	payload, _ := json.Marshal(statement) // plain data always encodes
	signer, err := dsse.NewEnvelopeSigner(k.signer)
	if err != nil {
		return v1alpha1.Envelope{}, err
	}
	// Whoever decodes the payload in a terminal gets no control character.
	envelope, err := signer.SignPayload(ctx, payloadType, []byte(printable.JSON(string(payload))))
	if err != nil {
		return v1alpha1.Envelope{}, err
	}
	return v1alpha1.Envelope{
		PayloadType: envelope.PayloadType, Payload: envelope.Payload,
		Signatures: []v1alpha1.Signature{v1alpha1.Signature(envelope.Signatures[0])},
	}, nil
}

// ParseEnvelope refuses a field that is unknown or comes twice: another reader might take that one for the content.
func ParseEnvelope(content string) (envelope v1alpha1.Envelope, _ error) {
	faults, err := kubejson.UnmarshalStrict([]byte(content), &envelope)
	if err := errors.Join(append(faults, err)...); err != nil {
		return envelope, fmt.Errorf("it is no DSSE envelope: %w", err)
	}
	return envelope, nil
}

// Read gives the statement of an envelope. It does not check the signature.
func Read(envelope v1alpha1.Envelope) (statement Statement, _ error) {
	if envelope.PayloadType != payloadType {
		return statement, fmt.Errorf("payloadType is %q, not %s", printable.Clip(envelope.PayloadType, 80), payloadType)
	}
	payload, err := base64.StdEncoding.DecodeString(envelope.Payload)
	if err == nil {
		err = kubejson.UnmarshalCaseSensitivePreserveInts(payload, &statement)
	}
	if err != nil {
		return statement, fmt.Errorf("payload cannot be read: %w", err)
	}
	if statement.Type != statementType || statement.PredicateType != predicateType {
		return statement, fmt.Errorf("payload is no receipt in the format %s; a newer release may read it", predicateType)
	}
	return statement, nil
}

// Verify gives the statement, and the key that has signed it.
func Verify(ctx context.Context, envelope v1alpha1.Envelope, keys []Key) (Statement, Key, error) {
	if len(envelope.Signatures) != 1 {
		return Statement{}, Key{}, fmt.Errorf("it has %d signatures, and a receipt has one", len(envelope.Signatures))
	}
	signature := envelope.Signatures[0]
	// Base64 has bits to spare, so two texts can stand for the same bytes.
	if _, err := base64.StdEncoding.Strict().DecodeString(signature.Sig); err != nil {
		return Statement{}, Key{}, errChanged
	} else if _, err := base64.StdEncoding.Strict().DecodeString(envelope.Payload); err != nil {
		return Statement{}, Key{}, errChanged
	}
	failure := fmt.Errorf("it names the key %q, which is none of the %s", printable.Clip(signature.KeyID, 80),
		phrase.Count(len(keys), "trusted key"))
	for _, key := range keys {
		if key.ID != signature.KeyID {
			continue
		}
		statement, err := key.verify(ctx, envelope)
		if err == nil {
			return statement, key, nil
		}
		failure = err // several seeds may share the key
	}
	return Statement{}, Key{}, failure
}

var errChanged = errors.New("the signature does not match, so the receipt has been changed")

func (k Key) verify(ctx context.Context, envelope v1alpha1.Envelope) (Statement, error) {
	verifier, err := dsse.NewEnvelopeVerifier(k.signer)
	if err != nil {
		return Statement{}, err
	}
	if _, err := verifier.Verify(ctx, &dsse.Envelope{
		PayloadType: envelope.PayloadType, Payload: envelope.Payload,
		Signatures: []dsse.Signature{dsse.Signature(envelope.Signatures[0])},
	}); err != nil {
		return Statement{}, errChanged
	}
	statement, err := Read(envelope)
	if seed := statement.Predicate.Seed; err == nil && k.Seed != "" && seed != "" && seed != k.Seed {
		err = fmt.Errorf("it speaks of seed %q, and was signed with a key of seed %q", printable.Clip(seed, 63), k.Seed)
	}
	return statement, err
}

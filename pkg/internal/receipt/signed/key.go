package signed

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"
)

// Key verifies statements. If it was read from a private key, it also signs them.
type Key struct {
	// ID is the one that envelopes name, and PublicPEM the public half.
	ID, PublicPEM string
	// Seed, if it is set, is the only one for which the key can speak.
	Seed string

	isPrivate bool
	signer    dsse.SignerVerifier
}

// GenerateKey gives a new private key, in PEM.
func GenerateKey() ([]byte, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), err
}

// ParseKeys reads the Ed25519, ECDSA and RSA keys of a text in PEM. It gives at least one.
func ParseKeys(text string) (keys []Key, _ error) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "EC PARAMETERS" {
			continue // openssl writes these before the key
		}
		key, err := parseKey(block)
		if err != nil {
			return nil, fmt.Errorf("key %d is no unencrypted Ed25519, ECDSA or RSA key: %w", len(keys)+1, err)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, errors.New("it has no key in PEM")
	}
	return keys, nil
}

// ParsePrivateKey reads a text that has exactly one.
func ParsePrivateKey(text string) (Key, error) {
	keys, err := ParseKeys(text)
	if err != nil {
		return Key{}, err
	} else if len(keys) > 1 || !keys[0].isPrivate {
		return Key{}, errors.New("it has to be one private key")
	}
	return keys[0], nil
}

func parseKey(block *pem.Block) (Key, error) {
	loaded, err := signerverifier.LoadKey(pem.EncodeToMemory(block))
	if err != nil {
		return Key{}, err
	}
	// This is the ID that other DSSE tools compute from a public key.
	probe, err := signerFor(loaded)
	if err == nil {
		loaded.KeyID, err = dsse.SHA256KeyID(probe.Public())
	}
	if err != nil {
		return Key{}, err
	}
	key := Key{ID: loaded.KeyID, isPrivate: loaded.KeyVal.Private != ""}
	if key.signer, err = signerFor(loaded); err != nil {
		return Key{}, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.signer.Public())
	key.PublicPEM = string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}))
	return key, err
}

func signerFor(key *signerverifier.SSLibKey) (dsse.SignerVerifier, error) {
	switch key.KeyType {
	case signerverifier.ED25519KeyType:
		return signerverifier.NewED25519SignerVerifierFromSSLibKey(key)
	case signerverifier.ECDSAKeyType:
		return signerverifier.NewECDSASignerVerifierFromSSLibKey(key)
	}
	return signerverifier.NewRSAPSSSignerVerifierFromSSLibKey(key)
}

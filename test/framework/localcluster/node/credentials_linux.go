package node

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"os"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

type identity struct {
	certificate     *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

// writeCredentials makes a new certificate authority and all that it signs.
func (n Node) writeCredentials(hostAddress string) error {
	ca, err := n.issue("ca", nil, x509.Certificate{
		Subject: pkix.Name{
			CommonName: "teardown-local",
		},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})
	if err != nil {
		return err
	}
	_, serverErr := n.issue("server", ca, x509.Certificate{
		Subject:     pkix.Name{CommonName: nodeName},
		DNSNames:    []string{"kubernetes.default.svc"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.ParseIP(nodeIP), net.ParseIP(apiServiceIP)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	})
	admin, adminErr := n.issue("admin", ca, user("admin", "system:masters"))
	kubelet, kubeletErr := n.issue("kubelet", ca, user("system:node:"+nodeName, "system:nodes"))
	tokenKey, keyErr := keyutil.MakeEllipticPrivateKeyPEM()
	if err := errors.Join(serverErr, adminErr, kubeletErr, keyErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(n.path("tokens.key"), tokenKey, 0o600),
		admin.writeKubeconfig(n.Kubeconfig, hostAddress, ca), admin.writeKubeconfig(n.path("admin.kubeconfig"), nodeIP, ca),
		kubelet.writeKubeconfig(n.path("kubelet.kubeconfig"), nodeIP, ca))
}

func user(name, group string) x509.Certificate {
	return x509.Certificate{
		Subject:     pkix.Name{CommonName: name, Organization: []string{group}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
}

// issue writes name.crt and name.key. Without an issuer the certificate signs itself.
func (n Node) issue(name string, issuer *identity, template x509.Certificate) (*identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	issued := &identity{certificate: &template, key: key}
	if issuer == nil {
		issuer = issued
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, issuer.certificate, key.Public(), issuer.key)
	if err != nil {
		return nil, err
	}
	if issued.certPEM, err = cert.EncodeCertificates(&x509.Certificate{Raw: der}); err != nil {
		return nil, err
	}
	if issued.keyPEM, err = keyutil.MarshalPrivateKeyToPEM(key); err != nil {
		return nil, err
	}
	return issued, errors.Join(os.WriteFile(n.path(name+".crt"), issued.certPEM, 0o600),
		os.WriteFile(n.path(name+".key"), issued.keyPEM, 0o600))
}

func (i *identity) writeKubeconfig(path, address string, ca *identity) error {
	const name = "teardown-local"
	config := clientcmdapi.NewConfig()
	config.Clusters[name] = &clientcmdapi.Cluster{Server: "https://" + address, CertificateAuthorityData: ca.certPEM}
	config.AuthInfos[name] = &clientcmdapi.AuthInfo{ClientCertificateData: i.certPEM, ClientKeyData: i.keyPEM}
	config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	config.CurrentContext = name
	return clientcmd.WriteToFile(*config, path)
}

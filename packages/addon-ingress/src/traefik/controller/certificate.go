package controller

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"strings"
	"time"
)

var gatewayResources = []string{"gateways", "httproutes", "grpcroutes"}

// An issuer makes Traefik's default certificate. A route's own still comes first.
type issuer struct {
	issuedFor   string
	certificate map[string]any
}

func hostnamesIn(cluster Cluster, translation *Translation) []string {
	names := []string{}
	for _, each := range translation.hosts {
		names = append(names, each.name)
	}
	for _, resource := range gatewayResources {
		for _, object := range cluster[resource] {
			names = append(names, object.Spec.Hostnames...)
			for _, listener := range object.Spec.Listeners {
				names = append(names, listener.Hostname)
			}
		}
	}
	return names
}

// Browsers, curl and Node.js all refuse *.localhost, as they do *.com, so the certificate lists each host below the
// ingress's own names. Those are domains and IP addresses, with spaces between.
func (i *issuer) certificateFor(authority *Object, ownNames string, hosts []string) (map[string]any, error) {
	own := strings.Fields(ownNames)
	found := map[string]string{}
	for _, name := range own {
		found[name] = ""
	}
	for _, each := range hosts {
		if name := strings.TrimPrefix(each, "*."); isBelow(name, own) {
			found[name] = ""
		}
	}
	names := sortedKeys(found)
	// With the month in it, the certificate is renewed long before it expires.
	wanted := time.Now().Format("2006-01 ") + strings.Join(names, " ") + authority.Data["tls.crt"]
	if wanted != i.issuedFor {
		certificate, err := Issue(secretValue(authority, "tls.crt"), secretValue(authority, "tls.key"), names)
		if err != nil {
			return nil, err
		}
		i.certificate = certificate
		i.issuedFor = wanted
	}
	return i.certificate, nil
}

func isBelow(name string, domains []string) bool {
	for _, domain := range domains {
		if name == domain || strings.HasSuffix(name, "."+strings.TrimPrefix(domain, ".")) {
			return true
		}
	}
	return false
}

// Issue returns a certificate and its key, as Traefik's configuration has them. Each name comes with its wildcard.
// A name that the CA may not sign for is left out, since clients would refuse the whole certificate for it.
func Issue(chain, authorityKey string, names []string) (map[string]any, error) {
	pair, err := tls.X509KeyPair([]byte(chain), []byte(authorityKey))
	if err != nil {
		return nil, err
	}
	authority, err := x509.ParseCertificate(pair.Certificate[0])
	if err != nil {
		return nil, err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(time.Now().UnixNano()),
		NotBefore:    time.Now().AddDate(0, 0, -1),
		NotAfter:     time.Now().AddDate(0, 3, 0),
		KeyUsage:     x509.KeyUsageDigitalSignature,
		ExtKeyUsage:  []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	template.Subject.CommonName = "kindred ingress"
	for _, name := range names {
		if address := net.ParseIP(name); address != nil {
			if permitsAddress(authority, address) {
				template.IPAddresses = append(template.IPAddresses, address)
			}
		} else if len(authority.PermittedDNSDomains) == 0 || isBelow(name, authority.PermittedDNSDomains) {
			template.DNSNames = append(template.DNSNames, name)
			if strings.Contains(name, ".") {
				template.DNSNames = append(template.DNSNames, "*."+name)
			}
		}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), pair.PrivateKey)
	if err != nil {
		return nil, err
	}
	return map[string]any{
		// The CA may be an intermediate, which clients then need.
		"certFile": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) + chain,
		"keyFile":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})),
	}, nil
}

func permitsAddress(authority *x509.Certificate, address net.IP) bool {
	for _, excluded := range authority.ExcludedIPRanges {
		if excluded.Contains(address) {
			return false
		}
	}
	for _, permitted := range authority.PermittedIPRanges {
		if permitted.Contains(address) {
			return true
		}
	}
	return len(authority.PermittedIPRanges) == 0
}

func holdsCertificate(text string) bool {
	return x509.NewCertPool().AppendCertsFromPEM([]byte(text))
}

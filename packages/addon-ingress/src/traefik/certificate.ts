/**
 * Browsers, curl and Node.js all refuse `*.localhost`, as they do `*.com`, so a certificate must list each name.
 * This issues Traefik's default certificate for the names that routes use. A route's own still comes first.
 */
export const CERTIFICATE_SOURCE = String.raw`package follower

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"regexp"
	"sort"
	"strings"
	"time"
)

var belowLocalhost = regexp.MustCompile("([a-z0-9][a-z0-9-]*[.])+localhost")

// Each name comes with its wildcard, which also serves a rule whose host is a wildcard or a regex for one.
func namesIn(routers []Router) []string {
	found := map[string]bool{}
	for _, router := range routers {
		for _, name := range belowLocalhost.FindAllString(strings.ReplaceAll(router.Rule, "\\", ""), -1) {
			found[name] = true
		}
	}
	names := []string{"localhost"}
	for name := range found {
		names = append(names, name, "*."+name)
	}
	sort.Strings(names)
	return names
}

// Returns the certificate and its key, as Traefik's configuration has them.
func issue(directory string, names []string) (map[string]string, error) {
	pair, err := tls.LoadX509KeyPair(directory+"/tls.crt", directory+"/tls.key")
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
		DNSNames:    names,
		IPAddresses: []net.IP{net.ParseIP("127.0.0.1"), net.IPv6loopback},
		NotBefore:   time.Now().AddDate(0, 0, -1),
		NotAfter:    time.Now().AddDate(0, 3, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	template.Subject.CommonName = "localhost"
	certificate, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), pair.PrivateKey)
	if err != nil {
		return nil, err
	}
	return map[string]string{
		"certFile": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"keyFile":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})),
	}, nil
}
`;

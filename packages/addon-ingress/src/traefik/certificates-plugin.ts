import type { Plugin } from "./plugin.ts";

/**
 * Browsers, curl and Node.js all refuse `*.localhost`, as they do `*.com`, so a certificate must list each name.
 * This keeps Traefik's default certificate in step with its routes. A route's own certificate still comes first.
 */
export const CERTIFICATES_PLUGIN: Plugin = {
  name: "certificates",
  type: "provider",
  summary: "Issues the default certificate, for the names below localhost that routes use",
  source: String.raw`package certificates

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"sort"
	"strings"
	"time"
)

type Config struct {
	Authority string // The directory of the CA's Secret.
	Routers   string // The URL of Traefik's list of routers.
}

func CreateConfig() *Config { return &Config{} }

type Provider struct{ config *Config }

func New(_ context.Context, config *Config, _ string) (*Provider, error) {
	return &Provider{config: config}, nil
}

func (p *Provider) Init() error { return nil }
func (p *Provider) Stop() error { return nil }

func (p *Provider) Provide(updates chan<- json.Marshaler) error {
	go p.follow(updates)
	return nil
}

func (p *Provider) follow(updates chan<- json.Marshaler) {
	names, issued := namesIn(""), ""
	for {
		if rules, err := fetchRules(p.config.Routers); err == nil {
			names = namesIn(rules)
		}
		// With the month in it, the certificate is renewed long before it expires.
		wanted := time.Now().Format("2006-01 ") + strings.Join(names, " ")
		if wanted != issued {
			issued = wanted
			if update, err := issue(p.config.Authority, names); err == nil {
				updates <- json.Marshaler(json.RawMessage(update))
			} else {
				fmt.Fprintln(os.Stderr, "cannot issue the default certificate:", err)
			}
		}
		time.Sleep(250 * time.Millisecond)
	}
}

var client = &http.Client{Transport: &http.Transport{}, Timeout: 5 * time.Second}

func fetchRules(url string) (string, error) {
	response, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var routers []struct{ Rule string }
	err = json.NewDecoder(response.Body).Decode(&routers)
	rules := []string{}
	for _, router := range routers {
		rules = append(rules, router.Rule)
	}
	return strings.Join(rules, " "), err
}

var belowLocalhost = regexp.MustCompile("([a-z0-9][a-z0-9-]*[.])+localhost")

// Each name comes with its wildcard, which also serves a rule whose host is a wildcard or a regex for one.
func namesIn(rules string) []string {
	found := map[string]bool{}
	for _, name := range belowLocalhost.FindAllString(strings.ReplaceAll(rules, "\\", ""), -1) {
		found[name] = true
	}
	names := []string{"localhost"}
	for name := range found {
		names = append(names, name, "*."+name)
	}
	sort.Strings(names)
	return names
}

// Returns Traefik's dynamic configuration, as JSON.
func issue(directory string, names []string) ([]byte, error) {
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
	var update any = map[string]string{
		"certFile": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"keyFile":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})),
	}
	for _, parent := range []string{"defaultCertificate", "default", "stores", "tls"} {
		update = map[string]any{parent: update}
	}
	return json.Marshal(update)
}
`,
};

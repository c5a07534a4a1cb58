// Package controller is a provider plugin for Traefik. It translates the cluster's Ingresses into Traefik's routers,
// issues the default certificate, and reports each Ingress that is not served as written.
//
// Traefik interprets it with Yaegi, so it keeps to the standard library and to plain Go with no generics. Yaegi
// cannot assign the result of an operator, such as "!" or "+", straight to an entry of a map[string]any.
package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"
	"time"
)

type Config struct {
	Server     string // The API server's URL.
	Account    string // The directory of the ServiceAccount's token.
	Namespace  string // Where the Secret "ca" and the ConfigMap "published" are.
	Admin      string // The URL of Traefik's own API.
	Listen     string // The address that serves the problems.
	GatewayAPI bool
}

func CreateConfig() *Config {
	server := net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	return &Config{Server: "https://" + server, Account: "/var/run/secrets/kubernetes.io/serviceaccount"}
}

type Provider struct {
	config   *Config
	mirror   *mirror
	issuer   *issuer
	reported chan bool

	// It is held while an update is on its way, so that no report is older than the routes in use.
	lock        sync.Mutex
	translation *Translation
	address     map[string]any // What the status of an Ingress names.
	sent        string
	updates     int
	refusals    map[string]string // Traefik's complaints, by router.
}

func New(_ context.Context, config *Config, _ string) (*Provider, error) {
	objects := &mirror{api: newClient(config.Server, config.Account), changed: make(chan bool, 1), cluster: Cluster{}}
	return &Provider{config: config, mirror: objects, issuer: &issuer{}, reported: make(chan bool, 1), translation: &Translation{}}, nil
}

func (p *Provider) Init() error { return nil }
func (p *Provider) Stop() error { return nil }

func (p *Provider) Provide(updates chan<- json.Marshaler) error {
	listener, err := net.Listen("tcp", p.config.Listen)
	if err != nil {
		return err
	}
	go p.serveProblems(listener)
	go p.publish()
	go p.run(updates)
	return nil
}

func (p *Provider) run(updates chan<- json.Marshaler) {
	needed := map[string]string{
		"ingresses":      networkingAPI + "ingresses?",
		"ingressclasses": networkingAPI + "ingressclasses?",
		"services":       "/api/v1/services?",
		"endpointslices": "/apis/discovery.k8s.io/v1/endpointslices?",
		"secrets":        "/api/v1/secrets?fieldSelector=type!%3Dhelm.sh/release.v1&",
		"configmaps":     "/api/v1/namespaces/" + p.config.Namespace + "/configmaps?fieldSelector=metadata.name%3Dpublished&",
	}
	for resource, path := range needed {
		p.follow(resource, path)
	}
	if p.config.GatewayAPI {
		for _, resource := range gatewayResources {
			p.follow(resource, gatewayAPI+resource+"?")
		}
	}
	for {
		<-p.mirror.changed
		// Objects tend to arrive together.
		time.Sleep(10 * time.Millisecond)
		p.reconcile(needed, updates)
	}
}

// Each watch ends after ten minutes and lists again, which also renews a certificate that is getting old.
func (p *Provider) follow(resource, path string) {
	go p.mirror.follow(resource, path)
}

func (p *Provider) reconcile(needed map[string]string, updates chan<- json.Marshaler) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if !p.translate(needed) {
		return
	}
	if wanted := p.translation.JSON(); wanted != p.sent {
		p.sent = wanted
		p.updates++
		// Once Traefik lists this router, it has taken the rest of the update too.
		marker := "update-" + strconv.Itoa(p.updates)
		p.translation.routers[marker] = map[string]any{"entryPoints": []string{"admin"}, "rule": "Path(`/update`)", "service": "noop@internal"}
		updates <- json.Marshaler(json.RawMessage(p.translation.JSON()))
		p.refusals = awaitRefusals(p.config.Admin, marker)
	}
	p.translation.AddRefusals(p.refusals)
	wake(p.reported)
}

func (p *Provider) translate(needed map[string]string) bool {
	p.mirror.lock.Lock()
	defer p.mirror.lock.Unlock()
	cluster := p.mirror.cluster
	for resource := range needed {
		if cluster[resource] == nil {
			return false
		}
	}
	published := map[string]string{}
	if object := cluster["configmaps"][p.config.Namespace+"/published"]; object != nil {
		published = object.Data
	}
	p.address = map[string]any{"hostname": published["host"]}
	if net.ParseIP(published["host"]) != nil {
		p.address = map[string]any{"ip": published["host"]}
	}

	translation := Translate(cluster)
	translation.middlewares["ports"] = step("ports", map[string]any{"http": published["http"], "https": published["https"]})
	if authority := cluster["secrets"][p.config.Namespace+"/ca"]; authority != nil {
		certificate, err := p.issuer.certificateFor(authority, published["names"], hostnamesIn(cluster, translation))
		if err != nil {
			fmt.Fprintln(os.Stderr, "cannot issue the default certificate:", err)
		} else {
			translation.stores["default"] = map[string]any{"defaultCertificate": certificate}
		}
	}
	p.translation = translation
	return true
}

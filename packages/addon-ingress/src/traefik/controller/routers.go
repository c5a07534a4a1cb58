package controller

import (
	"crypto/tls"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// A Translation is Traefik's dynamic configuration for a cluster's Ingresses. Each map holds its parts by name.
type Translation struct {
	cluster   Cluster
	slices    map[string][]*Object // By the NAMESPACE/NAME of their Service.
	ingresses []*ingress
	hosts     []*host
	owners    map[string]*ingress // By router.

	routers, middlewares, services, transports map[string]any
	tcpRouters, tcpServices                    map[string]any
	options, stores                            map[string]any
	certificates                               []any
}

// A service with no servers, which answers 503.
const unavailable = "unavailable"

// Traefik tries routers from the highest priority down. The Gateway API's have from 1 to about 300 for the path "/",
// and over 10000 for longer paths. So only an Ingress's named host comes before an HTTPRoute, and only for "/".
const (
	namedPaths    = 1000
	namedRest     = -1000
	wildcardPaths = -1000000
	unnamedPaths  = -2000000
	// A location has room for the routers of a canary.
	slots = 8
)

// Translate routes by the Ingress API's rules: the most specific host, then the longest path, then Exact before Prefix.
func Translate(cluster Cluster) *Translation {
	t := &Translation{
		cluster: cluster, slices: map[string][]*Object{}, owners: map[string]*ingress{},
		routers: map[string]any{}, middlewares: map[string]any{}, services: map[string]any{}, transports: map[string]any{},
		tcpRouters: map[string]any{}, tcpServices: map[string]any{}, options: map[string]any{}, stores: map[string]any{},
	}
	for _, slice := range cluster["endpointslices"] {
		id := slice.Metadata.Namespace + "/" + slice.Metadata.Labels["kubernetes.io/service-name"]
		t.slices[id] = append(t.slices[id], slice)
	}
	t.services[unavailable] = map[string]any{"loadBalancer": map[string]any{}}
	t.ingresses = ingressesOf(cluster)
	t.hosts = hostsOf(t.ingresses)
	for _, source := range t.ingresses {
		t.addCertificates(source)
	}
	for _, each := range t.hosts {
		t.addHost(each)
	}
	return t
}

func (t *Translation) JSON() string {
	text, _ := json.Marshal(map[string]any{
		"http": map[string]any{"routers": t.routers, "middlewares": t.middlewares, "services": t.services, "serversTransports": t.transports},
		"tcp":  map[string]any{"routers": t.tcpRouters, "services": t.tcpServices},
		"tls":  map[string]any{"certificates": t.certificates, "options": t.options, "stores": t.stores},
	})
	return string(text)
}

// A route is what the routers of one location share.
type route struct {
	name, rule  string
	priority    int
	entryPoints []string
	options     string // The name of its TLS options.
	middlewares []string
	source      *ingress
}

func (t *Translation) addHost(h *host) {
	// A name with a wildcard, or none, would not do in a URL of Traefik's API.
	name := strings.ReplaceAll(firstOf(h.name, "_"), "*", "_")
	options := t.addClientAuth(h, name)
	passesThrough := t.addPassthrough(h, name)

	hostRule := match("Host", h.name)
	lowest := namedPaths
	if h.name == "" {
		hostRule = "PathPrefix(`/`)"
		lowest = unnamedPaths
	} else if strings.HasPrefix(h.name, "*.") {
		lowest = wildcardPaths
		// Only Host can have TLS options, but it would take the connections of a named host that passes them through.
		if options == "" {
			hostRule = match("HostRegexp", "^[^.]+"+regexp.QuoteMeta(h.name[1:])+"[.]?$")
		}
	}
	for index, each := range h.locations {
		r := &route{name: name + "_" + strconv.Itoa(index), rule: hostRule, options: options, source: each.source}
		r.priority = lowest + slots*(len(h.locations)-index)
		if each.rule != "" {
			r.rule += " && " + each.rule
		} else if lowest == namedPaths {
			r.priority = namedRest
		}
		for _, entryPoint := range entryPointsOf(each.source) {
			if entryPoint != "websecure" || !passesThrough {
				r.entryPoints = append(r.entryPoints, entryPoint)
			}
		}
		t.addLocation(h, each, r)
	}
}

func (t *Translation) addLocation(h *host, l *location, r *route) {
	// Traefik drops a router that it cannot build. This one then keeps its requests from another backend.
	t.addRouter(r, 0, "", unavailable)
	r.middlewares = t.addMiddlewares(h, l, r.name)
	service := t.addService(r.name, l, l)
	if l.blocked || l.source.refused {
		return
	}
	if l.canary != nil {
		service = t.addCanary(l, r, service)
	}
	t.addRouter(r, 1, "", service)
}

func (t *Translation) addRouter(r *route, slot int, condition, service string) {
	rule := r.rule
	if condition != "" {
		rule += " && " + condition
	}
	for _, entryPoint := range r.entryPoints {
		name := r.name + "_" + strconv.Itoa(slot) + "_" + entryPoint
		router := map[string]any{
			"entryPoints": []string{entryPoint}, "rule": rule, "priority": r.priority + slot,
			"middlewares": r.middlewares, "service": service,
		}
		if entryPoint == "websecure" {
			router["tls"] = map[string]any{"options": r.options}
		}
		t.routers[name] = router
		t.owners[name] = r.source
	}
}

func entryPointsOf(source *ingress) []string {
	if named := listOf(source.traefik("router.entrypoints")); len(named) > 0 {
		return named
	}
	if source.traefik("router.tls") == "true" {
		return []string{"websecure"}
	}
	return []string{"web", "websecure"}
}

// The header decides first, then the cookie, then the weight. Returns the service that goes by the weight.
func (t *Translation) addCanary(l *location, r *route, main string) string {
	source := l.canary.source
	canary := t.addService(r.name+"_canary", l, l.canary)
	if canary == unavailable || source.refused {
		return main
	}
	if cookie := source.nginx("canary-by-cookie"); cookie != "" {
		pattern := `(^|;\s*)` + regexp.QuoteMeta(cookie) + "="
		t.addRouter(r, 2, match("HeaderRegexp", "Cookie", pattern+"never(;|$)"), main)
		t.addRouter(r, 3, match("HeaderRegexp", "Cookie", pattern+"always(;|$)"), canary)
	}
	if header := source.nginx("canary-by-header"); header != "" {
		if value := source.nginx("canary-by-header-value"); value != "" {
			t.addRouter(r, 5, match("Header", header, value), canary)
		} else if pattern := source.nginx("canary-by-header-pattern"); pattern != "" {
			t.addRouter(r, 5, match("HeaderRegexp", header, pattern), canary)
		} else {
			t.addRouter(r, 4, match("Header", header, "never"), main)
			t.addRouter(r, 5, match("Header", header, "always"), canary)
		}
	}
	weight := source.number("canary-weight", 0)
	total := source.number("canary-weight-total", 100)
	if weight == 0 {
		return main
	}
	if weight >= total {
		return canary
	}
	weighted := map[string]any{"services": []any{
		map[string]any{"name": main, "weight": total - weight},
		map[string]any{"name": canary, "weight": weight},
	}}
	if sticky := stickyOf(l, "-side"); sticky != nil && source.nginx("affinity-canary-behavior") != "legacy" {
		weighted["sticky"] = sticky
	}
	t.services[r.name+"_weighted"] = map[string]any{"weighted": weighted}
	return r.name + "_weighted"
}

// Reports whether the host's TLS connections go to a backend as they are.
func (t *Translation) addPassthrough(h *host, name string) bool {
	source := h.setter("ssl-passthrough")
	if source == nil {
		return false
	}
	if h.name == "" {
		source.refuse("ssl-passthrough needs a host", "Give each of its rules a host.")
		return false
	}
	// As in ingress-nginx, the shortest path's backend takes every connection.
	var backend *Backend
	for _, each := range h.locations {
		if each.source == source && each.path.Backend != nil && (backend == nil || each.rule != "") {
			backend = each.path.Backend
		}
	}
	if backend == nil || source.refused {
		return false
	}
	servers := []any{}
	for _, address := range t.addressesOf(source, backend) {
		servers = append(servers, map[string]any{"address": address})
	}
	t.tcpServices[name] = map[string]any{"loadBalancer": map[string]any{"servers": servers}}
	router := map[string]any{
		"entryPoints": []string{"websecure"}, "rule": match("HostSNI", h.name), "priority": 2,
		"service": name, "tls": map[string]any{"passthrough": true},
	}
	if strings.HasPrefix(h.name, "*.") {
		router["priority"] = 1
	}
	t.tcpRouters[name] = router
	return true
}

// Returns the name of the TLS options that ask the host's clients for a certificate. The "access" step insists on one.
func (t *Translation) addClientAuth(h *host, name string) string {
	source := h.setter("auth-tls-secret")
	if source == nil || source.nginx("auth-tls-verify-client") == "off" {
		return ""
	}
	secret := source.secret(t.cluster, "auth-tls-secret", []string{"ca.crt"})
	if h.name == "" {
		source.refuse("auth-tls-secret needs a host", "Give each of its rules a host.")
		return ""
	}
	if secret == nil {
		return ""
	}
	authority := secretValue(secret, "ca.crt")
	if !holdsCertificate(authority) {
		source.refuse("the ca.crt of its auth-tls-secret holds no certificate", "Put the CA's certificate there, as PEM.")
		return ""
	}
	t.options[name] = map[string]any{
		"alpnProtocols": []string{"h2", "http/1.1"},
		"clientAuth":    map[string]any{"caFiles": []string{authority}, "clientAuthType": clientAuthOf(source)},
	}
	return name
}

func clientAuthOf(source *ingress) string {
	if source.nginx("auth-tls-verify-client") == "optional_no_ca" {
		return "RequestClientCert"
	}
	return "VerifyClientCertIfGiven"
}

func (t *Translation) addCertificates(source *ingress) {
	for _, entry := range source.object.Spec.TLS {
		if entry.SecretName == "" || source.class == "" {
			continue
		}
		id := source.object.Metadata.Namespace + "/" + entry.SecretName
		// It is served all the same, as ingress-nginx does: cert-manager makes the Secret only once the host answers.
		secret := t.cluster["secrets"][id]
		if secret == nil {
			source.warn("has the default certificate, since the Secret "+id+" does not exist", "Create that Secret.")
			continue
		}
		certificate := secretValue(secret, "tls.crt")
		key := secretValue(secret, "tls.key")
		if _, err := tls.X509KeyPair([]byte(certificate), []byte(key)); err != nil {
			source.warn("has the default certificate, since the Secret "+id+" cannot be used: "+err.Error(), "Put a certificate and its key in tls.crt and tls.key.")
			continue
		}
		t.certificates = append(t.certificates, map[string]any{"certFile": certificate, "keyFile": key})
	}
}

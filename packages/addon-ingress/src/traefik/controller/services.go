package controller

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

var schemes = map[string]string{"HTTP": "http", "AUTO_HTTP": "http", "HTTPS": "https", "GRPC": "h2c", "GRPCS": "https"}

func protocolOf(source *ingress) string {
	return strings.ToUpper(firstOf(source.nginx("backend-protocol"), "HTTP"))
}

// Adds the backend of target, which is the location itself or its canary, and returns the name of the service.
func (t *Translation) addService(name string, l, target *location) string {
	source := l.source
	backend := target.path.Backend
	// An Ingress that only redirects must name a backend, which often does not exist.
	if backend == nil || redirectOf(l) != "" {
		return unavailable
	}
	scheme := firstOf(schemes[protocolOf(source)], "http")
	if protocolOf(source) == "FCGI" || protocolOf(source) == "AJP" {
		source.lacks("the backend-protocol " + protocolOf(source))
	}
	if source.class == "traefik" {
		scheme = t.traefikSchemeOf(source, backend)
	}
	addresses := t.addressesOf(target.source, backend)
	if len(addresses) == 0 && l == target && source.nginx("default-backend") != "" {
		return t.addStandby(name, source)
	}
	transport := t.addTransport(source)
	if len(addresses) == 0 {
		return unavailable
	}
	balancer := balancerOf(scheme, addresses)
	balancer["serversTransport"] = transport
	if t.traefikSetting(source, backend, "passhostheader") == "false" {
		balancer["passHostHeader"] = false
	}
	sticky := stickyOf(l, "")
	if l != target {
		sticky = stickyOf(l, "-canary")
	}
	if t.traefikSetting(source, backend, "sticky.cookie") == "true" {
		sticky = map[string]any{"cookie": t.traefikCookieOf(source, backend)}
	}
	if key := source.nginx("upstream-hash-by"); key != "" {
		balancer["strategy"] = "hrw"
		balancer["nginxUpstreamHashBy"] = key
	} else if sticky != nil {
		balancer["sticky"] = sticky
	}
	t.services[name] = map[string]any{"loadBalancer": balancer}
	return name
}

// Adds the Service of the annotation default-backend, on its first port.
func (t *Translation) addStandby(name string, source *ingress) string {
	backend := &Backend{}
	backend.Service.Name = source.nginx("default-backend")
	if service := t.serviceOf(source, backend); service != nil && len(service.Spec.Ports) > 0 {
		backend.Service.Port.Number = service.Spec.Ports[0].Port
	}
	t.services[name] = map[string]any{"loadBalancer": balancerOf("http", t.addressesOf(source, backend))}
	return name
}

func balancerOf(scheme string, addresses []string) map[string]any {
	servers := []any{}
	for _, address := range addresses {
		servers = append(servers, map[string]any{"url": scheme + "://" + address})
	}
	return map[string]any{"servers": servers}
}

func (t *Translation) serviceOf(source *ingress, backend *Backend) *Object {
	return t.cluster["services"][source.object.Metadata.Namespace+"/"+backend.Service.Name]
}

// As in ingress-nginx, the backend may also name the port of the pods. The result is 0 if there is no such port.
func portOf(service *Object, backend *Backend) Port {
	wanted := firstOf(backend.Service.Port.Name, strconv.Itoa(backend.Service.Port.Number))
	found := Port{}
	for _, port := range service.Spec.Ports {
		if port.Protocol == "UDP" || port.Protocol == "SCTP" {
			continue
		}
		if port.Name == wanted || strconv.Itoa(port.Port) == wanted {
			return port
		}
		if fmt.Sprint(port.TargetPort) == wanted {
			found = port
		}
	}
	return found
}

// The HOST:PORT of each pod that is ready.
func (t *Translation) addressesOf(source *ingress, backend *Backend) []string {
	name := backend.Service.Name
	if name == "" {
		source.warn("answers 503 for a backend that is no Service: kindred's ingress does not support those", "Use a Service in this cluster.")
		return nil
	}
	service := t.serviceOf(source, backend)
	if service == nil {
		source.warn(fmt.Sprintf("leads to the Service %q, which does not exist", name),
			fmt.Sprintf("Create that Service in the namespace %q.", source.object.Metadata.Namespace))
		return nil
	}
	spec := service.Spec
	port := portOf(service, backend)
	if spec.ExternalName != "" && port.Port == 0 {
		port.Port = backend.Service.Port.Number
	}
	if port.Port == 0 {
		numbers := []string{}
		for _, each := range spec.Ports {
			numbers = append(numbers, strconv.Itoa(each.Port))
		}
		wanted := firstOf(backend.Service.Port.Name, strconv.Itoa(backend.Service.Port.Number))
		source.warn(fmt.Sprintf("leads to port %s of the Service %q, which has no such port", wanted, name),
			"Name one of the Service's ports: "+strings.Join(numbers, ", ")+".")
		return nil
	}
	if spec.ExternalName != "" {
		if number, err := strconv.Atoi(fmt.Sprint(port.TargetPort)); err == nil && number > 0 {
			port.Port = number
		}
		return []string{net.JoinHostPort(spec.ExternalName, strconv.Itoa(port.Port))}
	}
	wantsService := source.flag("service-upstream", false) || t.traefikSetting(source, backend, "nativelb") == "true"
	if wantsService && net.ParseIP(spec.ClusterIP) != nil {
		return []string{net.JoinHostPort(spec.ClusterIP, strconv.Itoa(port.Port))}
	}

	found := map[string]string{}
	for _, slice := range t.slices[idOf(service)] {
		// A dual-stack Service lists each pod twice.
		if len(spec.IPFamilies) > 1 && spec.ClusterIP != "None" && slice.AddressType != spec.IPFamilies[0] {
			continue
		}
		for _, target := range slice.Ports {
			for _, endpoint := range slice.Endpoints {
				if target.Name == port.Name && len(endpoint.Addresses) > 0 && fmt.Sprint(endpoint.Conditions["ready"]) != "false" {
					found[net.JoinHostPort(endpoint.Addresses[0], strconv.Itoa(target.Port))] = ""
				}
			}
		}
	}
	return sortedKeys(found)
}

// Adds the settings of an Ingress's connections to its backends, and returns their name.
func (t *Translation) addTransport(source *ingress) string {
	if source.class != "nginx" {
		return ""
	}
	transport := map[string]any{
		"insecureSkipVerify":  true,
		"maxIdleConnsPerHost": 200,
		"forwardingTimeouts": map[string]any{
			"dialTimeout":     source.seconds("proxy-connect-timeout", 5),
			"readTimeout":     source.seconds("proxy-read-timeout", 60),
			"writeTimeout":    source.seconds("proxy-send-timeout", 60),
			"idleConnTimeout": "60s",
		},
	}
	if source.nginx("proxy-ssl-secret") != "" {
		if secret := source.secret(t.cluster, "proxy-ssl-secret", []string{"ca.crt"}); secret != nil {
			if source.nginx("proxy-ssl-verify") == "on" {
				transport["insecureSkipVerify"] = false
			}
			transport["rootCAs"] = []string{secretValue(secret, "ca.crt")}
			if secret.Data["tls.key"] != "" {
				transport["certificates"] = []any{map[string]any{"certFile": secretValue(secret, "tls.crt"), "keyFile": secretValue(secret, "tls.key")}}
			}
		}
	}
	transport["serverName"] = source.nginx("proxy-ssl-name")
	name := source.object.Metadata.Namespace + "_" + source.object.Metadata.Name
	t.transports[name] = transport
	return name
}

// A canary needs cookies of its own, whose names have a suffix.
func stickyOf(l *location, suffix string) map[string]any {
	source := l.source
	if source.nginx("affinity") != "cookie" {
		return nil
	}
	path := "/"
	if l.pattern == "" {
		path = firstOf(strings.TrimRight(l.path.Path, "/"), "/")
	}
	return map[string]any{"cookie": map[string]any{
		"name":     firstOf(source.nginx("session-cookie-name"), "INGRESSCOOKIE") + suffix,
		"path":     firstOf(source.nginx("session-cookie-path"), path),
		"domain":   source.nginx("session-cookie-domain"),
		"sameSite": strings.ToLower(source.nginx("session-cookie-samesite")),
		"secure":   source.flag("session-cookie-secure", false),
		"maxAge":   source.number("session-cookie-max-age", source.number("session-cookie-expires", 0)),
		"httpOnly": true,
	}}
}

// Traefik reads the annotations that start with "service." from the Service.
func (t *Translation) traefikSetting(source *ingress, backend *Backend, name string) string {
	service := t.serviceOf(source, backend)
	if source.class != "traefik" || service == nil {
		return ""
	}
	return service.Metadata.Annotations[traefikPrefix+"service."+name]
}

func (t *Translation) traefikSchemeOf(source *ingress, backend *Backend) string {
	scheme := "http"
	if service := t.serviceOf(source, backend); service != nil {
		if port := portOf(service, backend); port.Port == 443 || strings.HasPrefix(port.Name, "https") {
			scheme = "https"
		}
	}
	return firstOf(t.traefikSetting(source, backend, "serversscheme"), scheme)
}

func (t *Translation) traefikCookieOf(source *ingress, backend *Backend) map[string]any {
	cookie := map[string]any{"path": "/"}
	for _, key := range []string{"name", "path", "domain", "samesite"} {
		if value := t.traefikSetting(source, backend, "sticky.cookie."+key); value != "" {
			cookie[key] = value
		}
	}
	for _, key := range []string{"secure", "httponly"} {
		if t.traefikSetting(source, backend, "sticky.cookie."+key) == "true" {
			cookie[key] = true
		}
	}
	age, _ := strconv.Atoi(t.traefikSetting(source, backend, "sticky.cookie.maxage"))
	cookie["maxAge"] = age
	return cookie
}

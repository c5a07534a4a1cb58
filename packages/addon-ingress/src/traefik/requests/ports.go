package requests

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Traefik knows only its own ports, 80 and 443. This puts the host's into each redirect that stays on the request's host.
func publishedPorts(next http.Handler, config *Config) http.Handler {
	if config.HTTP == "80" && config.HTTPS == "443" {
		return next
	}
	published := map[string]string{"http": config.HTTP, "https": config.HTTPS}
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		asked := &url.URL{Scheme: schemeOf(request), Host: request.Host}
		// A pod's request names another port than the host's.
		if portOf(asked) != published[asked.Scheme] || isGRPC(request) {
			next.ServeHTTP(writer, request)
			return
		}
		serveEdited(next, writer, request, func(status int) int {
			target, err := url.Parse(writer.Header().Get("Location"))
			if err == nil && strings.EqualFold(target.Hostname(), asked.Hostname()) {
				standard := defaultPorts[target.Scheme]
				if port := published[target.Scheme]; portOf(target) == standard && port != standard {
					target.Host = net.JoinHostPort(target.Hostname(), port)
					writer.Header().Set("Location", target.String())
				}
			}
			return status
		})
	})
}

func portOf(address *url.URL) string {
	if address.Port() == "" {
		return defaultPorts[address.Scheme]
	}
	return address.Port()
}

func schemeOf(request *http.Request) string {
	if request.TLS != nil {
		return "https"
	}
	return "http"
}

func isGRPC(request *http.Request) bool {
	return strings.HasPrefix(request.Header.Get("Content-Type"), "application/grpc")
}

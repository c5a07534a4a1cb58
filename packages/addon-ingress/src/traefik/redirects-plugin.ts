import type { Plugin } from "./plugin.ts";

const SOURCE = `package redirects

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// The host's ports.
type Config struct{ HTTP, HTTPS string }

func CreateConfig() *Config { return &Config{} }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func New(_ context.Context, next http.Handler, config *Config, _ string) (http.Handler, error) {
	published := map[string]string{"http": config.HTTP, "https": config.HTTPS}
	return http.HandlerFunc(func(inner http.ResponseWriter, request *http.Request) {
		asked := &url.URL{Scheme: "http", Host: request.Host}
		if request.TLS != nil {
			asked.Scheme = "https"
		}
		// A pod's request names another port than the host's. Upgrades and gRPC need the writer as it is.
		if portOf(asked) != published[asked.Scheme] || request.Header.Get("Upgrade") != "" ||
			strings.HasPrefix(request.Header.Get("Content-Type"), "application/grpc") {
			next.ServeHTTP(inner, request)
			return
		}
		next.ServeHTTP(&writer{inner: inner, host: asked.Hostname(), published: published}, request)
	}), nil
}

func portOf(address *url.URL) string {
	if address.Port() == "" {
		return defaultPorts[address.Scheme]
	}
	return address.Port()
}

type writer struct {
	inner     http.ResponseWriter
	host      string
	published map[string]string
}

func (w *writer) Header() http.Header { return w.inner.Header() }

func (w *writer) WriteHeader(status int) {
	target, err := url.Parse(w.Header().Get("Location"))
	if err == nil && strings.EqualFold(target.Hostname(), w.host) {
		standard, port := defaultPorts[target.Scheme], w.published[target.Scheme]
		if portOf(target) == standard && port != standard {
			target.Host = net.JoinHostPort(target.Hostname(), port)
			w.Header().Set("Location", target.String())
		}
	}
	w.inner.WriteHeader(status)
	if status == http.StatusOK {
		w.flush()
	}
}

func (w *writer) Write(bytes []byte) (int, error) {
	count, err := w.inner.Write(bytes)
	w.flush()
	return count, err
}

// The interpreter hides a Flush method from Traefik, so a stream's events are sent on as they come.
func (w *writer) flush() {
	if w.Header().Get("Content-Length") == "" {
		http.NewResponseController(w.inner).Flush()
	}
}
`;

/**
 * Traefik knows only its own ports, 80 and 443, and has no setting for the port in a redirect. Where the host's
 * ports are others, this puts them into each redirect that stays on the request's host.
 */
export const REDIRECTS_PLUGIN: Plugin = {
  name: "redirects",
  type: "middleware",
  summary: "Makes redirects name the ports that the host publishes",
  sources: { redirects: SOURCE },
};

// Package requests is a middleware plugin for Traefik. It has the steps of a request that Traefik's own middlewares
// lack, or do otherwise than ingress-nginx. The plugin "controller" chains them.
//
// Traefik interprets it with Yaegi, so it keeps to the standard library and to plain Go with no generics.
package requests

import (
	"context"
	"fmt"
	"net/http"
)

type Config struct {
	Step string

	HTTP, HTTPS string // Of "ports": the host's.

	Pattern, Target string // Of "redirect" and "rewrite".
	Status          int
	Prefix          string

	Origins, Methods, Headers, Exposed, MaxAge string // Of "cors".
	Credentials                                bool

	Allowed, Denied, Subject string // Of "access".
	NeedsCertificate         bool

	Limit   int64 // Of "body". Zero means none.
	Streams bool

	From, CookiePath, CookieDomain string // Of "reply", with Target.
}

func CreateConfig() *Config { return &Config{} }

func New(_ context.Context, next http.Handler, config *Config, _ string) (http.Handler, error) {
	switch config.Step {
	case "ports":
		return publishedPorts(next, config), nil
	case "cors":
		return cors(next, config), nil
	case "redirect":
		return redirect(next, config)
	case "https":
		return onlyHTTPS(next), nil
	case "access":
		return access(next, config)
	case "body":
		return limitBody(next, config), nil
	case "rewrite":
		return rewrite(next, config)
	case "reply":
		return rewriteReply(next, config)
	case "not-found":
		return http.NotFoundHandler(), nil
	}
	return nil, fmt.Errorf("there is no step %q", config.Step)
}

func refuse(writer http.ResponseWriter, status int) {
	http.Error(writer, http.StatusText(status), status)
}

// Passes the request on, and lets edit change the reply's headers and status before they are sent.
func serveEdited(next http.Handler, writer http.ResponseWriter, request *http.Request, edit func(int) int) {
	// An upgrade takes the connection over, and needs the writer as it is.
	if request.Header.Get("Upgrade") != "" {
		next.ServeHTTP(writer, request)
		return
	}
	next.ServeHTTP(&editor{inner: writer, edit: edit}, request)
}

type editor struct {
	inner   http.ResponseWriter
	edit    func(int) int
	started bool
}

func (e *editor) Header() http.Header { return e.inner.Header() }

func (e *editor) WriteHeader(status int) {
	if status < http.StatusOK {
		e.inner.WriteHeader(status)
		return
	}
	e.started = true
	edited := e.edit(status)
	e.inner.WriteHeader(edited)
	// A gRPC reply that has its status among the headers must end with them.
	if edited == http.StatusOK && e.Header().Get("Grpc-Status") == "" {
		e.flush()
	}
}

func (e *editor) Write(bytes []byte) (int, error) {
	if !e.started {
		e.WriteHeader(http.StatusOK)
	}
	count, err := e.inner.Write(bytes)
	e.flush()
	return count, err
}

// The interpreter hides a Flush method from Traefik, so a stream's events are sent on as they come.
func (e *editor) flush() {
	if e.Header().Get("Content-Length") == "" {
		http.NewResponseController(e.inner).Flush()
	}
}

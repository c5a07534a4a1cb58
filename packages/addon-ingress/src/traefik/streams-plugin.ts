import type { Plugin } from "./plugin.ts";

/**
 * Traefik limits a body's size only by buffering it, which would hang a gRPC call whose client streams. nginx never
 * buffers gRPC. So each route whose backend may speak gRPC gets a twin for such calls, which skips the buffer.
 */
export const STREAMS_PLUGIN: Plugin = {
  name: "streams",
  type: "provider",
  summary: "Lets gRPC calls pass an Ingress unbuffered",
  source: String.raw`package streams

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

const nginx = "@kubernetesingressnginx"

// The URLs of Traefik's lists.
type Config struct{ Routers, Services string }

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

type Router struct {
	Name, Status, Rule, Service string
	Priority                    int
	EntryPoints, Middlewares    []string
	TLS                         map[string]any
}

type Service struct {
	Name         string
	ServerStatus map[string]string // By URL.
}

func (p *Provider) follow(updates chan<- json.Marshaler) {
	sent := "{}"
	for {
		time.Sleep(250 * time.Millisecond)
		var routers []Router
		var services []Service
		if fetch(p.config.Routers, &routers) != nil || fetch(p.config.Services, &services) != nil {
			continue
		}
		twins, _ := json.Marshal(twinsOf(routers, services))
		if string(twins) != sent {
			sent = string(twins)
			updates <- json.Marshaler(json.RawMessage("{\"http\": {\"routers\": " + sent + "}}"))
		}
	}
}

var client = &http.Client{Transport: &http.Transport{}, Timeout: 5 * time.Second}

func fetch(url string, list any) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(list)
}

func twinsOf(routers []Router, services []Service) map[string]Router {
	speaksHTTP2 := map[string]bool{}
	for _, service := range services {
		for url := range service.ServerStatus {
			speaksHTTP2[service.Name] = !strings.HasPrefix(url, "http://")
		}
	}
	twins := map[string]Router{}
	for _, router := range routers {
		// A canary puts "-wrr" after the name of its main service.
		isCandidate := strings.HasSuffix(router.Name, nginx) && speaksHTTP2[strings.TrimSuffix(router.Service, "-wrr")+nginx]
		// Routers that disagree on a host's TLS options lose them, and so the check of client certificates.
		options := router.TLS["options"]
		if !isCandidate || router.Status != "enabled" || (options != nil && options != "default") {
			continue
		}
		kept := []string{}
		for _, middleware := range router.Middlewares {
			if strings.HasSuffix(middleware, nginx) && !strings.HasSuffix(middleware, "-buffering"+nginx) {
				kept = append(kept, middleware)
			}
		}
		twin := router
		twin.Rule = "(" + router.Rule + ") && HeaderRegexp(\"Content-Type\", \"^application/grpc\")"
		twin.Priority, twin.Service, twin.Middlewares = router.Priority+1, router.Service+nginx, kept
		twins[strings.TrimSuffix(router.Name, nginx)] = twin
	}
	return twins
}
`,
};

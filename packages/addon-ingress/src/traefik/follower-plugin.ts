import { CERTIFICATE_SOURCE } from "./certificate.ts";
import { GRPC_TWINS_SOURCE } from "./grpc-twins.ts";
import type { Plugin } from "./plugin.ts";

const PROVIDER_SOURCE = `package follower

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

type Config struct {
	Authority         string // The directory of the CA's Secret.
	Routers, Services string // The URLs of Traefik's lists.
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
	var certificate map[string]string
	issued, sent := "", ""
	for ; ; time.Sleep(250 * time.Millisecond) {
		var routers []Router
		var services []Service
		// The first certificate does not wait for Traefik to listen.
		if (fetch(p.config.Routers, &routers) != nil || fetch(p.config.Services, &services) != nil) && sent != "" {
			continue
		}
		names := namesIn(routers)
		// With the month in it, the certificate is renewed long before it expires.
		if wanted := time.Now().Format("2006-01 ") + strings.Join(names, " "); wanted != issued {
			fresh, err := issue(p.config.Authority, names)
			if err != nil {
				fmt.Fprintln(os.Stderr, "cannot issue the default certificate:", err)
			}
			certificate, issued = fresh, wanted
		}
		stores := map[string]any{"default": map[string]any{"defaultCertificate": certificate}}
		update, _ := json.Marshal(map[string]any{
			"tls":  map[string]any{"stores": stores},
			"http": map[string]any{"routers": twinsOf(routers, services)},
		})
		if string(update) != sent {
			sent = string(update)
			updates <- json.Marshaler(json.RawMessage(update))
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
`;

/** It follows Traefik's own list of routes, and adds the configuration that depends on them. */
export const FOLLOWER_PLUGIN: Plugin = {
  name: "follower",
  type: "provider",
  summary: "Issues the default certificate, and lets gRPC calls pass an Ingress unbuffered",
  sources: { provider: PROVIDER_SOURCE, certificate: CERTIFICATE_SOURCE, twins: GRPC_TWINS_SOURCE },
};

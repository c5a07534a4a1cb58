/**
 * Traefik limits a body's size only by buffering it, which would hang a gRPC call whose client streams. nginx never
 * buffers gRPC. So each route whose backend may speak gRPC gets a twin for such calls, which skips the buffer.
 */
export const GRPC_TWINS_SOURCE = String.raw`package follower

import "strings"

const nginx = "@kubernetesingressnginx"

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
`;

package requests

import (
	"net/http"
	"regexp"
	"strings"
)

// As in ingress-nginx, it answers every OPTIONS request of an allowed origin, and its headers replace the backend's.
func cors(next http.Handler, config *Config) http.Handler {
	isOpen := false
	patterns := []string{}
	for _, origin := range strings.Fields(strings.ReplaceAll(config.Origins, ",", " ")) {
		isOpen = isOpen || origin == "*"
		patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(origin), `\*`, "[a-z0-9-]+"))
	}
	allowed := regexp.MustCompile("(?i)^(" + strings.Join(patterns, "|") + ")$")
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		origin := request.Header.Get("Origin")
		if isOpen {
			origin = "*"
		} else if !allowed.MatchString(origin) {
			next.ServeHTTP(writer, request)
			return
		}
		if request.Method == http.MethodOptions {
			allow(writer.Header(), origin, config)
			writer.WriteHeader(http.StatusNoContent)
			return
		}
		serveEdited(next, writer, request, func(status int) int {
			allow(writer.Header(), origin, config)
			return status
		})
	})
}

func allow(header http.Header, origin string, config *Config) {
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Allow-Methods", config.Methods)
	header.Set("Access-Control-Allow-Headers", config.Headers)
	header.Set("Access-Control-Max-Age", config.MaxAge)
	if config.Credentials {
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	if config.Exposed != "" {
		header.Set("Access-Control-Expose-Headers", config.Exposed)
	}
}

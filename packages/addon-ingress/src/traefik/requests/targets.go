package requests

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// As in nginx, a capture has one digit, so "$1st" is the first capture and "st".
var variable = regexp.MustCompile(`\$([0-9]|\{\w+\}|\w+)`)
var knownVariable = regexp.MustCompile(`^([0-9]|scheme|host|server_name|best_http_host|port_suffix|request_uri|uri|args|query_string|is_args|(http|arg)_\w+)$`)

func checkVariables(text string) error {
	for _, found := range variable.FindAllString(text, -1) {
		if !knownVariable.MatchString(strings.Trim(found, "${}")) {
			return fmt.Errorf("the variable %s is not supported", found)
		}
	}
	return nil
}

// Fills in nginx's variables. Captures are of the decoded path, so escape prepares them for their place in a URL.
func expand(text string, request *http.Request, captures []string, escape func(string) string) string {
	return variable.ReplaceAllStringFunc(text, func(found string) string {
		name := strings.Trim(found, "${}")
		if len(name) > 1 {
			return valueOf(name, request)
		}
		if index := int(name[0]) - 48; index < len(captures) {
			return escape(captures[index])
		}
		return ""
	})
}

var portSuffix = regexp.MustCompile(`:[0-9]+$`)

func valueOf(name string, request *http.Request) string {
	switch name {
	case "scheme":
		return schemeOf(request)
	case "host", "server_name":
		return strings.ToLower(portSuffix.ReplaceAllString(request.Host, ""))
	case "http_host", "best_http_host":
		return request.Host
	case "port_suffix":
		return portSuffix.FindString(request.Host)
	case "request_uri":
		return request.URL.RequestURI()
	case "uri":
		return request.URL.EscapedPath()
	case "args", "query_string":
		return request.URL.RawQuery
	case "is_args":
		if request.URL.RawQuery == "" {
			return ""
		}
		return "?"
	}
	if strings.HasPrefix(name, "arg_") {
		return url.QueryEscape(request.URL.Query().Get(name[4:]))
	}
	return request.Header.Get(strings.ReplaceAll(name[5:], "_", "-"))
}

func escapePath(path string) string {
	segments := strings.Split(path, "/")
	for index, segment := range segments {
		address := &url.URL{Path: "/" + segment}
		segments[index] = address.EscapedPath()[1:]
	}
	return strings.Join(segments, "/")
}

func escapeQuery(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(escapePath(text), "&", "%26"), "+", "%2B")
}

func sendTo(writer http.ResponseWriter, location string, status int) {
	writer.Header().Set("Location", location)
	writer.WriteHeader(status)
}

func redirect(next http.Handler, config *Config) (http.Handler, error) {
	pattern, err := regexp.Compile(config.Pattern)
	if err == nil {
		err = checkVariables(config.Target)
	}
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		captures := pattern.FindStringSubmatch(request.URL.Path)
		if captures == nil {
			next.ServeHTTP(writer, request)
			return
		}
		sendTo(writer, expand(config.Target, request, captures, escapePath), config.Status)
	}), nil
}

func onlyHTTPS(next http.Handler) http.Handler {
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		// A CA asks for its challenge over HTTP, before there is a certificate.
		if request.TLS != nil || strings.HasPrefix(request.URL.Path, "/.well-known/acme-challenge") {
			next.ServeHTTP(writer, request)
			return
		}
		sendTo(writer, "https://"+valueOf("host", request)+request.URL.RequestURI(), http.StatusPermanentRedirect)
	})
}

var absolute = regexp.MustCompile(`^(https?://|\$scheme)`)

// As nginx's rewrite does, the target replaces the whole path. The request's query follows the target's, unless
// the target ends in "?". A target with a scheme is a redirect.
func rewrite(next http.Handler, config *Config) (http.Handler, error) {
	pattern, err := regexp.Compile(config.Pattern)
	if err == nil {
		err = checkVariables(config.Target + " " + config.Prefix)
	}
	if err != nil {
		return nil, err
	}
	keepsQuery := !strings.HasSuffix(config.Target, "?")
	pathTarget, queryTarget, _ := strings.Cut(strings.TrimSuffix(config.Target, "?"), "?")
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		captures := pattern.FindStringSubmatch(request.URL.Path)
		if captures == nil {
			next.ServeHTTP(writer, request)
			return
		}
		target := expand(pathTarget, request, captures, escapePath)
		query := expand(queryTarget, request, captures, escapeQuery)
		if keepsQuery && query != "" && request.URL.RawQuery != "" {
			query += "&"
		}
		if keepsQuery {
			query += request.URL.RawQuery
		}
		if query != "" {
			target += "?" + query
		}
		if absolute.MatchString(config.Target) {
			sendTo(writer, target, http.StatusFound)
			return
		}
		if !strings.HasPrefix(target, "/") {
			target = "/" + target
		}
		rewritten, err := url.ParseRequestURI(target)
		if err != nil {
			refuse(writer, http.StatusInternalServerError)
			return
		}
		if config.Prefix != "" {
			request.Header.Set("X-Forwarded-Prefix", expand(config.Prefix, request, captures, escapePath))
		}
		request.URL.Path = rewritten.Path
		request.URL.RawPath = rewritten.RawPath
		request.URL.RawQuery = rewritten.RawQuery
		request.RequestURI = request.URL.RequestURI()
		next.ServeHTTP(writer, request)
	}), nil
}

// For proxy-redirect-from and -to, proxy-cookie-path and proxy-cookie-domain. The last two are "FROM TO", or "off".
func rewriteReply(next http.Handler, config *Config) (http.Handler, error) {
	if err := checkVariables(config.From + " " + config.Target); err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		from := expand(config.From, request, nil, escapePath)
		to := expand(config.Target, request, nil, escapePath)
		serveEdited(next, writer, request, func(status int) int {
			header := writer.Header()
			if location := header.Get("Location"); from != "" && strings.HasPrefix(location, from) {
				header.Set("Location", to+location[len(from):])
			}
			cookies := header.Values("Set-Cookie")
			for index, cookie := range cookies {
				cookies[index] = replaceAttribute(replaceAttribute(cookie, "path=", config.CookiePath), `domain=\.?`, config.CookieDomain)
			}
			return status
		})
	}), nil
}

func replaceAttribute(cookie, name, setting string) string {
	words := strings.Fields(setting)
	if len(words) != 2 {
		return cookie
	}
	old := regexp.MustCompile(`(?i)(;\s*` + name + ")" + regexp.QuoteMeta(strings.TrimPrefix(words[0], ".")))
	return old.ReplaceAllString(cookie, "${1}"+strings.Trim(words[1], `"`))
}

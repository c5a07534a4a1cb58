package controller

import (
	"regexp"
	"strconv"
	"strings"
)

// One step of the plugin "requests".
func step(name string, settings map[string]any) map[string]any {
	settings["step"] = name
	return map[string]any{"plugin": map[string]any{"requests": settings}}
}

// A chain collects the middlewares of one location.
type chain struct {
	t     *Translation
	name  string
	names []string
}

func (c *chain) add(middleware map[string]any) {
	name := c.name + "_" + strconv.Itoa(len(c.names))
	c.t.middlewares[name] = middleware
	c.names = append(c.names, name)
}

func (c *chain) addNative(kind string, settings map[string]any) {
	middleware := map[string]any{}
	middleware[kind] = settings
	c.add(middleware)
}

// They come in the order of nginx's phases, so a redirect or a preflight needs no password.
func (t *Translation) addMiddlewares(h *host, l *location, name string) []string {
	source := l.source
	c := &chain{t: t, name: name, names: listOf(source.traefik("router.middlewares"))}
	if source.class == "nginx" {
		c.addCORS(source)
		c.addRedirects(h, l)
		c.addRateLimits(source)
		c.addAccess(h, source)
		c.addPasswords(source)
		c.addSnippets(h, source)
		c.addProxy(l)
		c.addErrorPages(l)
		c.addRetry(source)
	} else {
		c.addAccess(h, source)
	}
	if l.path.Backend == nil {
		c.add(step("not-found", map[string]any{}))
	}
	return c.names
}

func (c *chain) addCORS(source *ingress) {
	if !source.flag("enable-cors", false) {
		return
	}
	c.add(step("cors", map[string]any{
		"origins":     firstOf(source.nginx("cors-allow-origin"), "*"),
		"methods":     firstOf(source.nginx("cors-allow-methods"), "GET, PUT, POST, DELETE, PATCH, OPTIONS"),
		"headers":     firstOf(source.nginx("cors-allow-headers"), "DNT,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,Cache-Control,Content-Type,Range,Authorization"),
		"exposed":     source.nginx("cors-expose-headers"),
		"credentials": source.flag("cors-allow-credentials", true),
		"maxAge":      strconv.Itoa(source.number("cors-max-age", 1728000)),
	}))
}

func (c *chain) addRedirects(h *host, l *location) {
	source := l.source
	if root := h.setting("app-root"); strings.HasPrefix(root, "/") {
		c.add(step("redirect", map[string]any{"pattern": "^/$", "target": "$scheme://$http_host" + root, "status": 302}))
	}
	if kind := redirectOf(l); kind != "" {
		status := source.number(kind+"-code", 0)
		if status < 300 || status > 308 {
			status = redirectStatuses[kind]
		}
		c.add(step("redirect", map[string]any{"pattern": l.pattern, "target": source.nginx(kind), "status": status}))
	}
	hasTLS := len(source.object.Spec.TLS) > 0
	for _, other := range h.ingresses {
		if h.name != "" && len(other.object.Spec.TLS) > 0 {
			hasTLS = true
		}
	}
	if source.flag("force-ssl-redirect", false) || (hasTLS && source.flag("ssl-redirect", true)) {
		c.add(step("https", map[string]any{}))
	}
}

var redirectStatuses = map[string]int{"temporal-redirect": 302, "permanent-redirect": 301}

// The annotation that redirects all of a location's requests, if any.
func redirectOf(l *location) string {
	// A default backend for every host is spared, as in ingress-nginx.
	if len(l.source.object.Spec.Rules) == 0 && l.path.Backend != nil {
		return ""
	}
	for _, kind := range []string{"temporal-redirect", "permanent-redirect"} {
		if l.source.nginx(kind) != "" {
			return kind
		}
	}
	return ""
}

func (c *chain) addRateLimits(source *ingress) {
	burst := source.number("limit-burst-multiplier", 5)
	if rate := source.number("limit-rps", 0); rate > 0 {
		c.addNative("rateLimit", map[string]any{"average": rate, "period": "1s", "burst": rate * burst})
	}
	if rate := source.number("limit-rpm", 0); rate > 0 {
		c.addNative("rateLimit", map[string]any{"average": rate, "period": "1m", "burst": rate * burst})
	}
	if most := source.number("limit-connections", 0); most > 0 {
		c.addNative("inFlightReq", map[string]any{"amount": most, "sourceCriterion": map[string]any{"ipStrategy": map[string]any{}}})
	}
}

func (c *chain) addAccess(h *host, source *ingress) {
	allowed := firstOf(source.nginx("allowlist-source-range"), source.nginx("whitelist-source-range"))
	access := map[string]any{"allowed": allowed, "denied": source.nginx("denylist-source-range")}
	// A client's certificate is checked for the whole host, as in nginx.
	guard := h.setter("auth-tls-secret")
	if guard != nil {
		isNeeded := firstOf(guard.nginx("auth-tls-verify-client"), "on") == "on"
		access["needsCertificate"] = isNeeded
		access["subject"] = guard.nginx("auth-tls-match-cn")
	}
	if guard != nil || allowed != "" || source.nginx("denylist-source-range") != "" {
		c.add(step("access", access))
	}
	if guard != nil && guard.flag("auth-tls-pass-certificate-to-upstream", false) {
		passed := map[string]any{"clientAuthType": clientAuthOf(guard)}
		if secret := guard.secret(c.t.cluster, "auth-tls-secret", nil); secret != nil {
			passed["caFiles"] = []string{secretValue(secret, "ca.crt")}
		}
		c.addNative("authTLSPassCertificateToUpstream", passed)
	}
}

var passwordLines = map[string]*regexp.Regexp{
	"basic":  regexp.MustCompile(`^[^:]+:(\$(apr1|1|2[abxy])\$|\{SHA\})[^:]+`),
	"digest": regexp.MustCompile(`^[^:]+:[^:]*:[0-9a-f]{32}`),
}

func (c *chain) addPasswords(source *ingress) {
	kind := source.nginx("auth-type")
	if kind == "" {
		return
	}
	if passwordLines[kind] == nil || source.nginx("auth-secret") == "" {
		source.refuse("it has an auth-type, but cannot ask for a password", `Set auth-type to "basic" or "digest", and name a Secret in auth-secret.`)
		return
	}
	isMap := source.nginx("auth-secret-type") == "auth-map"
	keys := []string{"auth"}
	if isMap {
		keys = nil
	}
	secret := source.secret(c.t.cluster, "auth-secret", keys)
	if secret == nil {
		return
	}
	lines := strings.Split(strings.TrimPrefix(secretValue(secret, "auth"), "\uFEFF"), "\n")
	if isMap {
		lines = nil
		for _, user := range sortedKeys(secret.Data) {
			lines = append(lines, user+":"+secretValue(secret, user))
		}
	}
	users := []string{}
	skipped := 0
	for _, raw := range lines {
		line := strings.TrimSpace(raw)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if user := passwordLines[kind].FindString(line); user != "" {
			users = append(users, user)
		} else {
			skipped++
		}
	}
	remedy := `Hash each password with MD5, SHA-1 or bcrypt, as "htpasswd -B" does.`
	if len(users) == 0 {
		source.refuse("the Secret "+idOf(secret)+" has no password that Traefik can check", remedy)
		return
	}
	if skipped > 0 {
		source.warn("turns some users away: the Secret "+idOf(secret)+" has passwords that Traefik cannot check", remedy)
	}
	c.addNative(kind+"Auth", map[string]any{"users": users, "realm": source.nginx("auth-realm"), "removeHeader": true})
}

func (c *chain) addSnippets(h *host, source *ingress) {
	snippets := map[string]any{
		"serverSnippet":        ended(h.setting("server-snippet")),
		"configurationSnippet": ended(source.nginx("configuration-snippet")),
	}
	if address := source.nginx("auth-url"); address != "" {
		snippets["auth"] = map[string]any{
			"address": address, "method": source.nginx("auth-method"), "snippet": ended(source.nginx("auth-snippet")),
			"authSigninURL": source.nginx("auth-signin"), "authResponseHeaders": listOf(source.nginx("auth-response-headers")),
		}
	}
	if firstOf(h.setting("server-snippet"), source.nginx("configuration-snippet"), source.nginx("auth-url")) != "" {
		c.addNative("snippet", snippets)
	}
}

// A snippet may end in a comment, which would swallow the brace that Traefik puts after it.
func ended(snippet string) string {
	if snippet == "" {
		return ""
	}
	return snippet + "\n"
}

var size = regexp.MustCompile(`^(?i)([0-9]{1,12})([bkmg]?)$`)
var units = map[string]int{"": 1, "b": 1, "k": 1024, "m": 1024 * 1024, "g": 1024 * 1024 * 1024}

func (c *chain) addProxy(l *location) {
	source := l.source
	if l.path.Backend == nil {
		return
	}
	limit := 1024 * 1024
	if parts := size.FindStringSubmatch(source.nginx("proxy-body-size")); parts != nil {
		count, _ := strconv.Atoi(parts[1])
		limit = count * units[strings.ToLower(parts[2])]
	} else if text := source.nginx("proxy-body-size"); text != "" {
		source.warn("takes bodies of up to 1m, since its proxy-body-size "+text+" is no size that nginx reads", "Write a number with k, m or g, as in 50m.")
	}
	c.add(step("body", map[string]any{"limit": limit, "streams": streams(source)}))

	if target := source.nginx("rewrite-target"); target != "" && target != l.path.Path && l.pattern != "" {
		c.add(step("rewrite", map[string]any{"pattern": l.pattern, "target": target, "prefix": source.nginx("x-forwarded-prefix")}))
	}
	if name := source.nginx("upstream-vhost"); name != "" {
		service := l.path.Backend.Service
		c.addNative("upstreamVHost", map[string]any{"vHost": name, "vars": map[string]string{
			"$namespace": source.object.Metadata.Namespace, "$ingress_name": source.object.Metadata.Name, "$location_path": l.path.Path,
			"$service_name": service.Name, "$service_port": firstOf(service.Port.Name, strconv.Itoa(service.Port.Number)),
		}})
	}
	from := source.nginx("proxy-redirect-from")
	if from == "off" || from == "default" {
		from = ""
	}
	path := source.nginx("proxy-cookie-path")
	domain := source.nginx("proxy-cookie-domain")
	if strings.HasPrefix(path, "~") || strings.HasPrefix(domain, "~") || strings.HasPrefix(from, "~") {
		source.lacks("regular expressions in proxy-cookie-path, proxy-cookie-domain or proxy-redirect-from")
	} else if firstOf(from, path, domain) != "" {
		c.add(step("reply", map[string]any{"from": from, "target": source.nginx("proxy-redirect-to"), "cookiePath": path, "cookieDomain": domain}))
	}
}

func streams(source *ingress) bool {
	return source.nginx("proxy-request-buffering") == "off" || strings.HasPrefix(protocolOf(source), "GRPC")
}

func (c *chain) addErrorPages(l *location) {
	source := l.source
	statuses := listOf(source.nginx("custom-http-errors"))
	if len(statuses) == 0 || source.nginx("default-backend") == "" || l.path.Backend == nil {
		return
	}
	service := l.path.Backend.Service
	c.addNative("errors", map[string]any{
		"status": statuses, "service": c.t.addStandby(c.name+"_errors", source),
		"nginxHeaders": map[string][]string{
			"X-Namespace": []string{source.object.Metadata.Namespace}, "X-Ingress-Name": []string{source.object.Metadata.Name},
			"X-Service-Name": []string{service.Name}, "X-Service-Port": []string{firstOf(service.Port.Name, strconv.Itoa(service.Port.Number))},
		},
	})
}

func (c *chain) addRetry(source *ingress) {
	attempts := source.number("proxy-next-upstream-tries", 3)
	if attempts == 0 {
		attempts = 3
	}
	statuses := []string{}
	conditions := map[string]bool{}
	for _, condition := range strings.Fields(firstOf(source.nginx("proxy-next-upstream"), "error timeout")) {
		conditions[condition] = true
		// To send a request again after a reply, Traefik must hold all of its body.
		if strings.HasPrefix(condition, "http_") && !streams(source) {
			statuses = append(statuses, strings.TrimPrefix(condition, "http_"))
		}
	}
	sparesErrors := !conditions["error"] && !conditions["timeout"]
	if conditions["off"] || (sparesErrors && len(statuses) == 0) {
		return
	}
	c.addNative("retry", map[string]any{
		"attempts": attempts, "status": statuses, "timeout": source.seconds("proxy-next-upstream-timeout", 0),
		"disableRetryOnNetworkError": sparesErrors, "retryNonIdempotentMethod": conditions["non_idempotent"],
		// The "body" step has the only limit.
		"maxRequestBodyBytes": -1,
	})
}

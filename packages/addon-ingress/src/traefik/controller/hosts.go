package controller

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// A host gathers the rules that all Ingresses have for one name. A request goes to one host, and then to one of its paths.
type host struct {
	name      string // Empty for the rules with no host.
	ingresses []*ingress
	locations []*location // The one that wins comes first. The last takes what no path matches.
}

// A location is one path of one Ingress.
type location struct {
	source  *ingress
	path    Path   // With no backend, it answers 404.
	rule    string // For Traefik. Empty for the last location.
	pattern string // The regular expression, if the path is one.
	rank    int
	blocked bool // It answers 503.
	canary  *location
}

var hostName = regexp.MustCompile(`^([*][.])?[a-z0-9][a-z0-9.-]*$`)

func hostsOf(ingresses []*ingress) []*host {
	byName := map[string]*host{}
	hosts := []*host{}
	canaries := []*ingress{}
	// The default backend of an Ingress with no rules is everybody's. Another's also serves the hosts that nobody names.
	var general, unnamed *ingress
	for _, source := range ingresses {
		if source.class == "" {
			continue
		}
		if source.flag("canary", false) {
			canaries = append(canaries, source)
			continue
		}
		spec := source.object.Spec
		if spec.DefaultBackend != nil && len(spec.Rules) == 0 {
			if general == nil {
				general = source
			} else {
				source.warn("is not served: the older Ingress "+idOf(general.object)+" is the default backend", "Delete one of the two.")
			}
		} else if spec.DefaultBackend != nil && unnamed == nil {
			unnamed = source
		}
		for _, rule := range spec.Rules {
			if byName[rule.Host] == nil {
				byName[rule.Host] = &host{name: rule.Host}
				hosts = append(hosts, byName[rule.Host])
			}
			named := byName[rule.Host]
			if count := len(named.ingresses); count == 0 || named.ingresses[count-1] != source {
				named.ingresses = append(named.ingresses, source)
			}
		}
	}
	if general != nil {
		unnamed = general
	}
	if byName[""] == nil && unnamed != nil {
		byName[""] = &host{}
		hosts = append(hosts, byName[""])
	}
	for _, each := range hosts {
		each.addPaths()
		if each.name == "" {
			each.addRest(unnamed)
		} else {
			each.addRest(general)
		}
	}
	for _, canary := range canaries {
		addCanary(canary, byName, hosts)
	}
	return append(hosts, aliasesOf(hosts, byName)...)
}

// The oldest of the host's Ingresses that has an annotation which holds for the whole host.
func (h *host) setter(annotation string) *ingress {
	for _, source := range h.ingresses {
		if source.nginx(annotation) != "" && source.flag(annotation, true) {
			return source
		}
	}
	return nil
}

func (h *host) setting(annotation string) string {
	if source := h.setter(annotation); source != nil {
		return source.nginx(annotation)
	}
	return ""
}

func (h *host) addPaths() {
	hasRegex := h.setter("use-regex") != nil || h.setter("rewrite-target") != nil
	taken := map[string]*ingress{}
	locations := []*location{}
	for _, source := range h.ingresses {
		for _, rule := range source.object.Spec.Rules {
			if rule.Host != h.name {
				continue
			}
			for _, path := range rule.HTTP.Paths {
				added := locationOf(source, path, hasRegex)
				key := fmt.Sprint(added.rule, entryPointsOf(source), added.blocked)
				if holder := taken[key]; holder == nil {
					taken[key] = source
					locations = append(locations, added)
				} else if holder != source {
					source.warn(fmt.Sprintf("does not serve %s%s: the older Ingress %s has that path", h.name, path.Path, idOf(holder.object)),
						"Remove the path from one of the two.")
				}
			}
		}
	}
	sort.SliceStable(locations, func(a, b int) bool { return locations[a].rank > locations[b].rank })
	h.locations = locations
}

// The longest path ranks highest, and of two as long the exact one.
func locationOf(source *ingress, path Path, hostHasRegex bool) *location {
	text := firstOf(path.Path, "/")
	made := &location{source: source, path: path}
	target := source.nginx("rewrite-target")
	// In ingress-nginx one Ingress's annotation makes regular expressions of all paths of its host. Plain paths are spared.
	isRegex := source.flag("use-regex", false) || (target != "" && target != text) ||
		(hostHasRegex && source.class == "nginx" && strings.ContainsAny(text, `([*+?|$\`))
	matcher := source.traefik("router.pathmatcher")
	isExact := path.PathType == "Exact"

	if isRegex {
		made.pattern = "(?i)^" + text
		if isExact {
			made.pattern = "(?i)^(?:" + text + ")$"
		}
		made.rule = match("PathRegexp", made.pattern)
		if _, err := regexp.Compile(made.pattern); err != nil {
			source.warn(fmt.Sprintf("answers 503 at its path %s, which Go's regular expressions cannot express: %v", text, err),
				"In this cluster, write the path without lookaround or backreferences.")
			text = text[:strings.IndexAny(text+"(", `([{*+?|$.\`)]
			made.rule = match("PathPrefix", text)
			made.blocked = true
			isExact = true
		}
	} else if isExact {
		made.rule = match("Path", text)
	} else if path.PathType != "Prefix" {
		made.rule = match(firstOf(matcher, "PathPrefix"), text)
	} else if text = strings.TrimRight(text, "/"); text != "" {
		made.rule = "(" + match("Path", text) + " || " + match("PathPrefix", text+"/") + ")"
	} else {
		text = "/"
		made.rule = match("PathPrefix", text)
	}

	made.rank = 2 * len(text)
	if priority, _ := strconv.Atoi(source.traefik("router.priority")); priority != 0 {
		made.rank = 2 * priority
	}
	if isExact {
		made.rank++
	}
	return made
}

// Adds the location for requests that match no path.
func (h *host) addRest(otherwise *ingress) {
	for _, source := range h.ingresses {
		if source.object.Spec.DefaultBackend != nil || answersWithoutPaths(source, h.name) {
			otherwise = source
			break
		}
	}
	if otherwise == nil {
		first := h.ingresses[0]
		annotations := map[string]string{}
		for _, name := range []string{"ssl-redirect", "force-ssl-redirect"} {
			annotations[nginxPrefix+name] = first.nginx(name)
		}
		otherwise = madeUp(first, annotations)
	}
	h.locations = append(h.locations, &location{source: otherwise, path: Path{Backend: otherwise.object.Spec.DefaultBackend}})
}

func answersWithoutPaths(source *ingress, name string) bool {
	for _, rule := range source.object.Spec.Rules {
		if rule.Host == name && len(rule.HTTP.Paths) == 0 {
			return firstOf(source.nginx("permanent-redirect"), source.nginx("temporal-redirect"), source.nginx("configuration-snippet")) != ""
		}
	}
	return false
}

// An Ingress with no backend, which holds the annotations of a location that nobody wrote.
func madeUp(like *ingress, annotations map[string]string) *ingress {
	object := &Object{}
	object.Metadata = like.object.Metadata
	object.Metadata.Annotations = annotations
	return &ingress{object: object, class: like.class}
}

func addCanary(canary *ingress, byName map[string]*host, hosts []*host) {
	spec := canary.object.Spec
	if len(spec.Rules) == 0 {
		found := false
		for _, each := range hosts {
			if rest := each.locations[len(each.locations)-1]; rest.path.Backend != nil && len(rest.source.object.Spec.Rules) == 0 {
				rest.canary = &location{source: canary, path: Path{Backend: spec.DefaultBackend}}
				found = true
			}
		}
		if !found {
			canary.warn("is a canary, but no other Ingress is the default backend", "Create the main Ingress.")
		}
	}
	for _, rule := range spec.Rules {
		for _, path := range rule.HTTP.Paths {
			if main := mainOf(byName[rule.Host], path); main == nil {
				canary.warn("is a canary, but no other Ingress has its host and path", "Give it the host, path and pathType of the main Ingress.")
			} else if main.canary == nil {
				main.canary = &location{source: canary, path: path}
			} else if main.canary.source != canary {
				canary.warn("is not served: the older Ingress "+idOf(main.canary.source.object)+" is the canary of its path", "Delete one of the two.")
			}
		}
	}
}

func mainOf(named *host, path Path) *location {
	if named == nil {
		return nil
	}
	for _, each := range named.locations {
		if each.path.Path == path.Path && each.path.PathType == path.PathType {
			return each
		}
	}
	return nil
}

// The hosts that server-alias and from-to-www-redirect add. A host with rules of its own keeps them.
func aliasesOf(hosts []*host, byName map[string]*host) []*host {
	aliases := []*host{}
	for _, each := range hosts {
		for _, name := range listOf(strings.ToLower(each.setting("server-alias"))) {
			if !hostName.MatchString(name) {
				each.setter("server-alias").warn("does not serve its server-alias "+name+": kindred's ingress takes no patterns there", "List each name.")
			} else if byName[name] == nil {
				byName[name] = &host{name: name, ingresses: each.ingresses, locations: each.locations}
				aliases = append(aliases, byName[name])
			}
		}
		source := each.setter("from-to-www-redirect")
		other := strings.TrimPrefix("www."+each.name, "www.www.")
		if source != nil && each.name != "" && hostName.MatchString(other) && byName[other] == nil {
			redirect := madeUp(source, map[string]string{
				nginxPrefix + "permanent-redirect":      "$scheme://" + each.name + "${port_suffix}$request_uri",
				nginxPrefix + "permanent-redirect-code": "308",
			})
			byName[other] = &host{name: other, locations: []*location{&location{source: redirect}}}
			aliases = append(aliases, byName[other])
		}
	}
	return aliases
}

// One of Traefik's matchers, as in Path("/").
func match(matcher string, arguments ...string) string {
	quoted := []string{}
	for _, argument := range arguments {
		quoted = append(quoted, strconv.Quote(argument))
	}
	return matcher + "(" + strings.Join(quoted, ", ") + ")"
}

package controller

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

const (
	nginxPrefix   = "nginx.ingress.kubernetes.io/"
	traefikPrefix = "traefik.ingress.kubernetes.io/"
)

var classOfController = map[string]string{"k8s.io/ingress-nginx": "nginx", "traefik.io/ingress-controller": "traefik"}

// These change who gets in, or what is sent, and have no counterpart here. Each has the value that asks for nothing.
// Other annotations that the controller does not read only tune nginx, or mean nothing to it either.
var unsupported = map[string]string{
	"auth-always-set-cookie": "false", "auth-proxy-set-headers": "", "auth-signin-redirect-param": "rd",
	"auth-tls-error-page": "", "custom-headers": "", "enable-modsecurity": "false", "limit-allowlist": "",
	"limit-whitelist": "", "mirror-target": "", "satisfy": "all", "stream-snippet": "",
}

// An ingress is an Ingress while it is translated.
type ingress struct {
	object   *Object
	class    string // "nginx" or "traefik". Empty for one that is only complained of.
	problems []Problem
	// Its paths answer 503. Were they left out, another Ingress's backend would get their requests.
	refused bool
}

// Those of other controllers are left out. Where two ask for the same, the older comes first and wins.
func ingressesOf(cluster Cluster) []*ingress {
	byAge := map[string]*Object{}
	ages := []string{}
	for id, object := range cluster["ingresses"] {
		age := object.Metadata.CreationTimestamp + id
		byAge[age] = object
		ages = append(ages, age)
	}
	sort.Strings(ages)

	ingresses := []*ingress{}
	for _, age := range ages {
		source := &ingress{object: byAge[age]}
		name := firstOf(source.object.Spec.IngressClassName, source.object.Metadata.Annotations["kubernetes.io/ingress.class"], "nginx")
		if class := cluster["ingressclasses"]["/"+name]; class != nil {
			source.class = classOfController[class.Spec.Controller]
			if source.class == "" {
				continue
			}
		} else {
			source.warn(fmt.Sprintf("is not served: there is no IngressClass %q", name), `Give it the class "nginx", or none.`)
		}
		for _, key := range sortedKeys(unsupported) {
			if value := source.nginx(key); value != "" && value != unsupported[key] {
				source.lacks("the annotation " + key)
			}
		}
		if source.traefik("router.tls.options") != "" {
			source.lacks("the annotation router.tls.options")
		}
		ingresses = append(ingresses, source)
	}
	return ingresses
}

func (i *ingress) warn(message, remedy string) {
	for _, problem := range i.problems {
		if problem.Message == message {
			return
		}
	}
	i.problems = append(i.problems, Problem{Ingress: idOf(i.object), Message: message, Remedy: remedy})
}

func (i *ingress) refuse(cause, remedy string) {
	i.refused = true
	i.warn("answers 503: "+cause, remedy)
}

// For an Ingress that is valid, but asks for more than this controller has.
func (i *ingress) lacks(feature string) {
	i.refuse("kindred's ingress does not support "+feature, "Do without it in this cluster, or install a controller that has it.")
}

// The value of one of ingress-nginx's annotations. The class "traefik" has none.
func (i *ingress) nginx(name string) string {
	if i.class != "nginx" {
		return ""
	}
	return strings.TrimSpace(i.object.Metadata.Annotations[nginxPrefix+name])
}

func (i *ingress) traefik(name string) string {
	if i.class != "traefik" {
		return ""
	}
	return strings.TrimSpace(i.object.Metadata.Annotations[traefikPrefix+name])
}

// As in ingress-nginx, a flag or a number that cannot be read has its default.
func (i *ingress) flag(name string, otherwise bool) bool {
	value, err := strconv.ParseBool(i.nginx(name))
	if err != nil {
		return otherwise
	}
	return value
}

func (i *ingress) number(name string, otherwise int) int {
	value, err := strconv.Atoi(i.nginx(name))
	if err != nil || value < 0 {
		return otherwise
	}
	return value
}

func (i *ingress) seconds(name string, otherwise int) string {
	return strconv.Itoa(i.number(name, otherwise)) + "s"
}

// The Secret that an annotation names as NAME or NAMESPACE/NAME. Without it and its keys, the Ingress is refused.
func (i *ingress) secret(cluster Cluster, annotation string, keys []string) *Object {
	namespace := i.object.Metadata.Namespace
	id := i.nginx(annotation)
	if !strings.Contains(id, "/") {
		id = namespace + "/" + id
	}
	if !strings.HasPrefix(id, namespace+"/") {
		i.refuse("the Secret "+id+" of its "+annotation+" is in another namespace", "Copy the Secret to the namespace "+namespace+", and name the copy.")
		return nil
	}
	secret := cluster["secrets"][id]
	if secret == nil {
		i.refuse("the Secret "+id+" of its "+annotation+" does not exist", "Create that Secret.")
		return nil
	}
	for _, key := range keys {
		if secret.Data[key] == "" {
			i.refuse("the Secret "+id+" of its "+annotation+" has no key "+key, "Add that key to the Secret.")
			return nil
		}
	}
	return secret
}

func firstOf(values ...string) string {
	for _, value := range values {
		if value != "" {
			return value
		}
	}
	return ""
}

func listOf(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func sortedKeys(values map[string]string) []string {
	keys := []string{}
	for key := range values {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}

// The plugins' tests, compiled. The end-to-end tests run the same code in Traefik's interpreter.
package traefik_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"reflect"
	"sort"
	"strings"
	"testing"
	"time"

	"kindred/ingress/src/traefik/controller"
)

func same(t *testing.T, got, wanted any) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("got    %v\nwanted %v", got, wanted)
	}
}

func parse(format string, values ...any) *controller.Object {
	object := &controller.Object{}
	if err := json.Unmarshal([]byte(fmt.Sprintf(format, values...)), object); err != nil {
		panic(err)
	}
	return object
}

// An Ingress with one path, for the Service "web". Its annotations are NAME=VALUE, without nginx's prefix.
func ingress(host, pathType, path string, annotations ...string) *controller.Object {
	object := parse(`{"spec": {"rules": [{"host": %q, "http": {"paths": [
		{"pathType": %q, "path": %q, "backend": {"service": {"name": "web", "port": {"number": 80}}}}]}}]}}`, host, pathType, path)
	object.Metadata.Annotations = map[string]string{}
	for _, annotation := range annotations {
		name, value, _ := strings.Cut(annotation, "=")
		object.Metadata.Annotations["nginx.ingress.kubernetes.io/"+name] = value
	}
	return object
}

// The Ingresses are named i0, i1 and so on, and the first is the oldest.
func clusterOf(ingresses ...*controller.Object) controller.Cluster {
	slice := `{"metadata": {"namespace": "shop", "labels": {"kubernetes.io/service-name": "web"}}, "addressType": %q,
		"ports": [{"name": "http", "port": 8080}],
		"endpoints": [{"addresses": [%q]}, {"addresses": ["10.0.0.9"], "conditions": {"ready": false}}]}`
	cluster := controller.Cluster{
		"ingresses": {},
		"ingressclasses": {
			"/nginx":  parse(`{"spec": {"controller": "k8s.io/ingress-nginx"}}`),
			"/theirs": parse(`{"spec": {"controller": "example.com/theirs"}}`),
		},
		"services": {"shop/web": parse(`{"metadata": {"namespace": "shop", "name": "web"}, "spec": {"clusterIP": "10.96.0.5",
			"ipFamilies": ["IPv6", "IPv4"], "ports": [{"name": "http", "port": 80, "targetPort": 8080}]}}`)},
		"endpointslices": {"shop/a": parse(slice, "IPv4", "10.0.0.1"), "shop/b": parse(slice, "IPv6", "fd00::1")},
		"secrets":        {"shop/empty": parse(`{"data": {"auth": "Cg=="}}`)},
	}
	for index, object := range ingresses {
		object.Metadata.Namespace, object.Metadata.Name = "shop", fmt.Sprint("i", index)
		cluster["ingresses"]["shop/"+object.Metadata.Name] = object
	}
	return cluster
}

// The rule and the servers of each router for HTTP that has some, in the order that Traefik tries them.
func served(translation *controller.Translation) []string {
	var config struct {
		HTTP struct {
			Routers map[string]struct {
				Rule, Service string
				Priority      int
				EntryPoints   []string
			}
			Services map[string]struct {
				LoadBalancer struct{ Servers []struct{ URL string } }
			}
		}
	}
	if err := json.Unmarshal([]byte(translation.JSON()), &config); err != nil {
		panic(err)
	}
	lines := []string{}
	priorities := map[string]int{}
	for _, router := range config.HTTP.Routers {
		if servers := config.HTTP.Services[router.Service].LoadBalancer.Servers; router.EntryPoints[0] == "web" && len(servers) > 0 {
			line := fmt.Sprint(router.Rule, " ", servers)
			lines = append(lines, line)
			priorities[line] = router.Priority
		}
	}
	sort.Slice(lines, func(a, b int) bool { return priorities[lines[a]] > priorities[lines[b]] })
	return lines
}

func TestHostThenLengthThenExactDecide(t *testing.T) {
	translation := controller.Translate(clusterOf(
		ingress("", "Exact", "/a/very/long/path"),
		ingress("*.test", "Exact", "/a/long/path"),
		ingress("a.test", "Prefix", "/"),
		ingress("a.test", "Prefix", "/login/"),
		ingress("a.test", "Exact", "/login"),
	))
	pod := " [{http://[fd00::1]:8080}]"
	same(t, served(translation), []string{
		`Host("a.test") && Path("/login")` + pod,
		`Host("a.test") && (Path("/login") || PathPrefix("/login/"))` + pod,
		`Host("a.test") && PathPrefix("/")` + pod,
		`HostRegexp("^[^.]+\\.test[.]?$") && Path("/a/long/path")` + pod,
		"PathPrefix(`/`) && Path(\"/a/very/long/path\")" + pod,
	})
	same(t, translation.Problems(), []controller.Problem{})
}

func TestServers(t *testing.T) {
	for annotation, server := range map[string]string{
		"backend-protocol=grpc":  "h2c://[fd00::1]:8080",
		"backend-protocol=HTTPS": "https://[fd00::1]:8080",
		"service-upstream=true":  "http://10.96.0.5:80",
		"proxy-buffer-size=8k":   "http://[fd00::1]:8080",
		"satisfy=all":            "http://[fd00::1]:8080",
	} {
		got := served(controller.Translate(clusterOf(ingress("a.test", "Exact", "/", annotation))))
		same(t, got, []string{`Host("a.test") && Path("/") [{` + server + "}]"})
	}
}

func TestWhatCannotBeServedIsNotAndHasOneCause(t *testing.T) {
	changed := func(change func(*controller.Spec)) *controller.Object {
		object := ingress("a.test", "Prefix", "/")
		change(&object.Spec)
		return object
	}
	with := func(annotations ...string) *controller.Object {
		return ingress("a.test", "Prefix", "/", annotations...)
	}
	for cause, object := range map[string]*controller.Object{
		"the Secret shop/absent of its auth-secret":     with("auth-type=basic", "auth-secret=absent"),
		"the Secret shop/absent of its auth-tls-secret": with("auth-tls-secret=shop/absent"),
		"has no key ca.crt":                             with("proxy-ssl-secret=empty"),
		"in another namespace":                          with("auth-type=basic", "auth-secret=other/users"),
		"no password that Traefik can check":            with("auth-type=basic", "auth-secret=empty"),
		"cannot ask for a password":                     with("auth-type=basic"),
		"does not support the annotation satisfy":       with("satisfy=any"),
		"the backend-protocol FCGI":                     with("backend-protocol=FCGI"),
		"is a canary, but no other":                     with("canary=true"),
		"ssl-passthrough needs a host":                  ingress("", "Prefix", "/", "ssl-passthrough=true"),
		"regular expressions cannot express":            ingress("a.test", "Prefix", "/(?!a)", "use-regex=true"),
		`no IngressClass "ngnix"`:                       changed(func(spec *controller.Spec) { spec.IngressClassName = "ngnix" }),
		`the Service "absent"`:                          changed(func(spec *controller.Spec) { spec.Rules[0].HTTP.Paths[0].Backend.Service.Name = "absent" }),
		"port 81 of the Service":                        changed(func(spec *controller.Spec) { spec.Rules[0].HTTP.Paths[0].Backend.Service.Port.Number = 81 }),
	} {
		translation := controller.Translate(clusterOf(object))
		same(t, served(translation), []string{})
		if problems := translation.Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, cause) {
			t.Errorf("wanted %q alone in %v", cause, problems)
		}
	}
}

func TestTheOlderIngressKeepsAPath(t *testing.T) {
	problems := controller.Translate(clusterOf(ingress("a.test", "Prefix", "/a"), ingress("a.test", "Prefix", "/a/"))).Problems()
	same(t, problems, []controller.Problem{{
		Ingress: "shop/i1",
		Message: "does not serve a.test/a/: the older Ingress shop/i0 has that path",
		Remedy:  "Remove the path from one of the two.",
	}})
}

func TestARedirectNeedsNoService(t *testing.T) {
	moved := ingress("a.test", "Prefix", "/", "permanent-redirect=https://b.test")
	moved.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name = "none"
	same(t, controller.Translate(clusterOf(moved)).Problems(), []controller.Problem{})
}

func TestAnotherControllersIngressIsLeftAlone(t *testing.T) {
	theirs := ingress("a.test", "Prefix", "/", "satisfy=any")
	theirs.Spec.IngressClassName = "theirs"
	translation := controller.Translate(clusterOf(theirs))
	same(t, served(translation), []string{})
	same(t, translation.Problems(), []controller.Problem{})
}

func TestTheCertificateHasOnlyNamesThatTheCAMaySignFor(t *testing.T) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	keyBytes, _ := x509.MarshalPKCS8PrivateKey(key)
	_, loopback, _ := net.ParseCIDR("127.0.0.1/32")
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		PermittedDNSDomains: []string{"test"}, PermittedIPRanges: []*net.IPNet{loopback},
	}
	template.Subject.CommonName = "CA"
	authority, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	chain := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority})

	issued, err := controller.Issue(string(chain), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes})),
		[]string{"localhost", "shop.test", "latest", "127.0.0.1", "::1"})
	if err != nil {
		t.Fatal(err)
	}
	block, _ := pem.Decode([]byte(issued["certFile"].(string)))
	leaf, _ := x509.ParseCertificate(block.Bytes)
	same(t, fmt.Sprint(leaf.DNSNames, leaf.IPAddresses), "[shop.test *.shop.test] [127.0.0.1]")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(chain)
	if _, err := leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "eu.shop.test"}); err != nil {
		t.Error(err)
	}
}

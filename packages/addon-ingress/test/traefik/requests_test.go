package traefik_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"kindred/ingress/src/traefik/requests"
)

// It fails as Traefik's proxy does when the body cannot be read.
var backend = http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
	if _, err := io.ReadAll(request.Body); err != nil {
		writer.WriteHeader(http.StatusBadGateway)
		return
	}
	if target := request.Header.Get("Send-To"); target != "" {
		writer.Header().Set("Location", target)
		writer.WriteHeader(http.StatusFound)
		return
	}
	fmt.Fprint(writer, request.URL.RequestURI())
})

// The status, and then the Location or what the backend was asked for.
func outcome(t *testing.T, config requests.Config, request *http.Request) string {
	t.Helper()
	handler, err := requests.New(context.Background(), backend, &config, "")
	if err != nil {
		t.Fatal(err)
	}
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	if reply.Code >= 400 {
		return fmt.Sprint(reply.Code)
	}
	return fmt.Sprint(reply.Code, " ", reply.Header().Get("Location"), reply.Body)
}

func get(url string) *http.Request { return httptest.NewRequest("GET", url, nil) }

func TestRewrites(t *testing.T) {
	for _, c := range [][4]string{
		{"^/shop", "/notice", "/shop/cart?a=1", "200 /notice?a=1"},
		{"^/api(/|$)(.*)", "/$2", "/api", "200 /"},
		{"^/api/(.*)", "$1", "/api/a%3Fb%25", "200 /a%3Fb%25"},
		{"^/(a)(b)?", "/$1st$2$9", "/a", "200 /ast"},
		{"^/(.+)", "/show?id=${1}", "/a&b?x=1", "200 /show?id=a%26b&x=1"},
		{"^/", "/show?", "/a?x=1", "200 /show"},
		{"^/(.*)", "$scheme://$host/v2/$1", "/a?x", "302 http://a.test/v2/a?x"},
	} {
		same(t, outcome(t, requests.Config{Step: "rewrite", Pattern: c[0], Target: c[1]}, get("http://a.test:8080"+c[2])), c[3])
	}
}

func TestRedirects(t *testing.T) {
	config := requests.Config{Step: "redirect", Pattern: "^/posts/(.+)", Target: "https://b.test/$1$is_args$args", Status: 301}
	same(t, outcome(t, config, get("/posts/a%0Db?c")), "301 https://b.test/a%0Db?c")
	same(t, outcome(t, config, get("/other")), "200 /other")

	config = requests.Config{Step: "https"}
	same(t, outcome(t, config, get("http://a.test:8080/a?b")), "308 https://a.test/a?b")
	same(t, outcome(t, config, get("https://a.test/a")), "200 /a")
	same(t, outcome(t, config, get("/.well-known/acme-challenge/a")), "200 /.well-known/acme-challenge/a")
}

func TestRedirectsGetTheHostsPorts(t *testing.T) {
	for _, c := range [][3]string{
		{"http://a.test:8080", "https://a.test/x", "302 https://a.test:8443/x"},
		{"http://a.test:8080", "https://b.test/x", "302 https://b.test/x"},
		{"http://a.test:8080", "https://a.test:9/x", "302 https://a.test:9/x"},
		{"http://a.test", "https://a.test/x", "302 https://a.test/x"},
	} {
		request := get(c[0])
		request.Header.Set("Send-To", c[1])
		same(t, outcome(t, requests.Config{Step: "ports", HTTP: "8080", HTTPS: "8443"}, request), c[2])
	}
}

func TestTheBodyLimitHoldsWithAndWithoutALengthOrABuffer(t *testing.T) {
	for _, streams := range []bool{false, true} {
		for _, chunked := range []bool{false, true} {
			post := func(limit int64, body string) string {
				request := httptest.NewRequest("POST", "/", strings.NewReader(body))
				if chunked {
					request.ContentLength = -1
				}
				return outcome(t, requests.Config{Step: "body", Limit: limit, Streams: streams}, request)
			}
			same(t, []string{post(4, "four"), post(4, "five."), post(0, "five.")}, []string{"200 /", "413", "200 /"})
		}
	}
}

func TestAccess(t *testing.T) {
	// A test's request comes from 192.0.2.1.
	same(t, outcome(t, requests.Config{Step: "access", Allowed: "::1, 192.0.2.0/24"}, get("/")), "200 /")
	same(t, outcome(t, requests.Config{Step: "access", Allowed: "192.0.2.2"}, get("/")), "403")
	same(t, outcome(t, requests.Config{Step: "access", Allowed: "192.0.2.0/24", Denied: "192.0.2.1"}, get("/")), "403")
	same(t, outcome(t, requests.Config{Step: "access", NeedsCertificate: true}, get("https://a.test")), "400")
}

func TestWhatCannotBeDoneIsRefusedBeforeAnyRequest(t *testing.T) {
	for cause, config := range map[string]requests.Config{
		"$geoip_city": {Step: "redirect", Target: "http://$geoip_city"},
		"10.0.0.0/33": {Step: "access", Allowed: "10.0.0.0/33"},
	} {
		config := config
		if _, err := requests.New(context.Background(), backend, &config, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("wanted %q in %v", cause, err)
		}
	}
}

package requests

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
)

// Checks the client's address and certificate.
func access(next http.Handler, config *Config) (http.Handler, error) {
	allowed, err := rangesOf(config.Allowed)
	if err != nil {
		return nil, err
	}
	denied, err := rangesOf(config.Denied)
	if err != nil {
		return nil, err
	}
	subject, err := regexp.Compile(config.Subject)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		client, _, _ := net.SplitHostPort(request.RemoteAddr)
		name := ""
		isVerified := request.TLS != nil && len(request.TLS.VerifiedChains) > 0
		if isVerified {
			name = request.TLS.PeerCertificates[0].Subject.String()
		}
		if config.NeedsCertificate && request.TLS != nil && !isVerified {
			http.Error(writer, "This host needs a client certificate", http.StatusBadRequest)
		} else if !subject.MatchString(name) || holds(denied, client) || (len(allowed) > 0 && !holds(allowed, client)) {
			refuse(writer, http.StatusForbidden)
		} else {
			next.ServeHTTP(writer, request)
		}
	}), nil
}

func rangesOf(text string) ([]*net.IPNet, error) {
	ranges := []*net.IPNet{}
	for _, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		cidr := word
		if !strings.Contains(word, "/") && strings.Contains(word, ":") {
			cidr += "/128"
		} else if !strings.Contains(word, "/") {
			cidr += "/32"
		}
		_, network, err := net.ParseCIDR(cidr)
		if err != nil {
			return nil, fmt.Errorf("the source range %s is no address or CIDR", word)
		}
		ranges = append(ranges, network)
	}
	return ranges, nil
}

func holds(ranges []*net.IPNet, address string) bool {
	for _, network := range ranges {
		if network.Contains(net.ParseIP(address)) {
			return true
		}
	}
	return false
}

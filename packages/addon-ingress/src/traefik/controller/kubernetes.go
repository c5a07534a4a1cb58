package controller

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

const (
	networkingAPI = "/apis/networking.k8s.io/v1/"
	gatewayAPI    = "/apis/gateway.networking.k8s.io/v1/"
)

type client struct {
	server, account string
	http            *http.Client
}

func newClient(server, account string) *client {
	authority, _ := os.ReadFile(account + "/ca.crt")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	// In a new cluster the API's Service drops packets at first, and a fresh dial finds it sooner.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return net.DialTimeout(network, address, 2*time.Second)
	}
	transport := &http.Transport{DialContext: dial, TLSClientConfig: &tls.Config{RootCAs: roots}}
	return &client{server: server, account: account, http: &http.Client{Transport: transport, Timeout: 11 * time.Minute}}
}

func (c *client) open(method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequest(method, c.server+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// The kubelet renews the token.
	token, _ := os.ReadFile(c.account + "/token")
	request.Header.Set("Authorization", "Bearer "+string(token))
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= 300 {
		response.Body.Close()
		return nil, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return response, nil
}

func (c *client) send(method, path string, object map[string]any) error {
	body, _ := json.Marshal(object)
	response, err := c.open(method, path, body)
	if err != nil {
		return err
	}
	io.Copy(io.Discard, response.Body)
	return response.Body.Close()
}

// A mirror keeps a copy of the cluster's objects up to date, and costs nothing while none changes.
type mirror struct {
	api     *client
	changed chan bool
	lock    sync.Mutex
	cluster Cluster // A resource appears once it has been listed.
}

// The path must end in "?" or "&".
func (m *mirror) follow(resource, path string) {
	pause := 100 * time.Millisecond
	for {
		began := time.Now()
		err := m.listAndWatch(resource, path)
		if time.Since(began) > 10*time.Second {
			pause = 100 * time.Millisecond
		} else if pause < 2*time.Second {
			pause *= 2
			if pause >= 2*time.Second {
				fmt.Fprintln(os.Stderr, "cannot watch "+resource+":", err)
			}
		}
		time.Sleep(pause)
	}
}

func (m *mirror) listAndWatch(resource, path string) error {
	listing, err := m.api.open(http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	var list struct {
		Metadata struct{ ResourceVersion string }
		Items    []*Object
	}
	err = json.NewDecoder(listing.Body).Decode(&list)
	listing.Body.Close()
	if err != nil {
		return err
	}
	objects := map[string]*Object{}
	for _, object := range list.Items {
		objects[idOf(object)] = object
	}
	m.lock.Lock()
	m.cluster[resource] = objects
	m.lock.Unlock()
	wake(m.changed)

	watch, err := m.api.open(http.MethodGet, path+"watch=true&timeoutSeconds=600&resourceVersion="+list.Metadata.ResourceVersion, nil)
	if err != nil {
		return err
	}
	events := json.NewDecoder(watch.Body)
	for err == nil {
		err = m.takeEvent(events, objects)
	}
	watch.Body.Close()
	return err
}

func (m *mirror) takeEvent(events *json.Decoder, objects map[string]*Object) error {
	var event struct {
		Type   string
		Object *Object
	}
	if err := events.Decode(&event); err != nil {
		return err
	}
	if event.Type == "ERROR" {
		return fmt.Errorf("the API server ended the watch")
	}
	m.lock.Lock()
	if event.Type == "DELETED" {
		delete(objects, idOf(event.Object))
	} else {
		objects[idOf(event.Object)] = event.Object
	}
	m.lock.Unlock()
	wake(m.changed)
	return nil
}

// The channel holds one value, so changes that come while its reader is busy count as one.
func wake(reader chan bool) {
	select {
	case reader <- true:
	default:
	}
}

package controller

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

// A Problem says why an Ingress is not served as written.
type Problem struct {
	Ingress string `json:"ingress"` // NAMESPACE/NAME
	Message string `json:"message"` // It goes on from the Ingress's name.
	Remedy  string `json:"remedy"`
}

// Problems lists those of every Ingress, the oldest Ingress first.
func (t *Translation) Problems() []Problem {
	problems := []Problem{}
	for _, source := range t.ingresses {
		problems = append(problems, source.problems...)
	}
	return problems
}

// AddRefusals takes Traefik's complaints about routers, by their names. Only Traefik can judge a snippet.
func (t *Translation) AddRefusals(refusals map[string]string) {
	for _, router := range sortedKeys(refusals) {
		if source := t.owners[router]; source != nil {
			source.warn("answers 503, since Traefik cannot run one of its routes: "+refusals[router],
				"Do without that part in this cluster. Traefik knows only some of nginx's directives and variables.")
		}
	}
}

var adminClient = &http.Client{Transport: &http.Transport{}, Timeout: 5 * time.Second}

// Waits until Traefik has the marker, and returns why it refuses each of the plugin's other routers.
func awaitRefusals(admin, marker string) map[string]string {
	for tries := 0; tries < 500; tries++ {
		if fetch(admin+"/api/http/routers/"+marker+"@plugin-controller") != nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	var routers []struct {
		Name  string
		Error []string
	}
	json.Unmarshal(fetch(admin+"/api/http/routers?status=disabled&per_page=1000000"), &routers)
	refusals := map[string]string{}
	for _, router := range routers {
		if name, isOurs := strings.CutSuffix(router.Name, "@plugin-controller"); isOurs && len(router.Error) > 0 {
			refusals[name] = router.Error[0]
		}
	}
	return refusals
}

func fetch(url string) []byte {
	response, err := adminClient.Get(url)
	if err != nil {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	if err != nil || response.StatusCode != http.StatusOK {
		return nil
	}
	return body
}

// For "kindred status".
func (p *Provider) serveProblems(listener net.Listener) {
	http.Serve(listener, http.HandlerFunc(func(writer http.ResponseWriter, _ *http.Request) {
		p.lock.Lock()
		body, _ := json.Marshal(p.translation.Problems())
		p.lock.Unlock()
		writer.Header().Set("Content-Type", "application/json")
		writer.Write(body)
	}))
}

// Gives each Ingress its address, and one Warning Event for each problem while that lasts.
func (p *Provider) publish() {
	told := map[string]bool{}
	for {
		<-p.reported
		p.lock.Lock()
		ingresses := p.translation.ingresses
		address := p.address
		p.lock.Unlock()

		stillTold := map[string]bool{}
		failed := false
		for _, source := range ingresses {
			if err := p.publishOne(source, address, told, stillTold); err != nil {
				fmt.Fprintln(os.Stderr, "cannot report on an Ingress:", err)
				failed = true
			}
		}
		told = stillTold
		if failed {
			time.Sleep(2 * time.Second)
			wake(p.reported)
		}
	}
}

func (p *Provider) publishOne(source *ingress, address map[string]any, told, stillTold map[string]bool) error {
	metadata := source.object.Metadata
	for _, problem := range source.problems {
		key := metadata.UID + problem.Message
		if !told[key] {
			if err := p.mirror.api.send(http.MethodPost, "/api/v1/namespaces/"+metadata.Namespace+"/events", eventOf(metadata, problem)); err != nil {
				return err
			}
		}
		stillTold[key] = true
	}
	wanted := []map[string]any{address}
	if source.class == "" || fmt.Sprint(source.object.Status.LoadBalancer.Ingress) == fmt.Sprint(wanted) {
		return nil
	}
	status := map[string]any{"status": map[string]any{"loadBalancer": map[string]any{"ingress": wanted}}}
	return p.mirror.api.send(http.MethodPatch, networkingAPI+"namespaces/"+metadata.Namespace+"/ingresses/"+metadata.Name+"/status", status)
}

func eventOf(metadata Metadata, problem Problem) map[string]any {
	now := time.Now().UTC().Format(time.RFC3339)
	return map[string]any{
		"metadata": map[string]any{"generateName": "ingress-"},
		"involvedObject": map[string]any{
			"apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
			"namespace": metadata.Namespace, "name": metadata.Name, "uid": metadata.UID,
		},
		"type":           "Warning",
		"reason":         "NotServedAsWritten",
		"message":        "The Ingress " + problem.Message + ". " + problem.Remedy,
		"source":         map[string]any{"component": "kindred-ingress"},
		"firstTimestamp": now,
		"lastTimestamp":  now,
		"count":          1,
	}
}

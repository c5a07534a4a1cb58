package mirror

import (
	"context"
	"log"
	"net"
	"os"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

var cluster client.Client

// With USE_EXISTING_CLUSTER=true, envtest starts nothing, and uses the cluster that KUBECONFIG names.
func TestMain(m *testing.M) {
	ctrl.SetLogger(klog.Background())
	host := os.Getenv("WEBHOOK_HOST")
	environment := &envtest.Environment{WebhookInstallOptions: envtest.WebhookInstallOptions{
		Paths:                        []string{"webhook.yaml"},
		LocalServingHost:             listenAddress(host),
		LocalServingHostExternalName: host,
	}}
	config, err := environment.Start()
	check(err)
	cluster, err = client.New(config, client.Options{})
	check(err)

	hooks := environment.WebhookInstallOptions
	server := webhook.NewServer(webhook.Options{
		Host: hooks.LocalServingHost, Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir,
	})
	manager, err := ctrl.NewManager(config, ctrl.Options{WebhookServer: server, Metrics: metrics.Options{BindAddress: "0"}})
	check(err)
	check(SetUp(manager))
	ctx, stop := context.WithCancel(context.Background())
	go func() { check(manager.Start(ctx)) }()
	check(eventually(func(context.Context) bool { return server.StartedChecker()(nil) == nil }))

	m.Run()

	// envtest leaves its webhooks in a cluster that it did not start.
	for _, hook := range hooks.MutatingWebhooks {
		check(cluster.Delete(ctx, hook))
	}
	stop()
	check(environment.Stop())
}

// On Linux, the cluster's address for the host is one of the host's own. An engine in a virtual machine leads it to loopback.
func listenAddress(host string) string {
	if host == "" {
		return "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return "127.0.0.1"
	}
	check(listener.Close())
	return host
}

func eventually(holds func(context.Context) bool) error {
	return wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, time.Minute, true,
		func(ctx context.Context) (bool, error) { return holds(ctx), nil })
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

package mirror

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestWebhookStampsTheSource(t *testing.T) {
	_, source, _ := mirrored(t)
	if source.Annotations["example.com/changed-by"] == "" {
		t.Errorf("the ConfigMap has only the annotations %v", source.Annotations)
	}
}

// This test and the next need a controller manager, which envtest's own control plane lacks.
func TestSecretGoesWithItsSource(t *testing.T) {
	_, source, secret := mirrored(t)
	must(t, cluster.Delete(t.Context(), source))
	must(t, eventually(isGone(secret)))
}

func TestNamespaceEnds(t *testing.T) {
	namespace, _, _ := mirrored(t)
	must(t, cluster.Delete(t.Context(), namespace))
	must(t, eventually(isGone(namespace)))
}

// mirrored makes a ConfigMap in a new namespace, and waits for its Secret.
func mirrored(t *testing.T) (*corev1.Namespace, *corev1.ConfigMap, *corev1.Secret) {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "mirror-"}}
	must(t, cluster.Create(t.Context(), namespace))
	t.Cleanup(func() { must(t, client.IgnoreNotFound(cluster.Delete(context.Background(), namespace))) })

	source := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "settings", Labels: map[string]string{Label: "true"}},
		Data:       map[string]string{"colour": "green"},
	}
	must(t, cluster.Create(t.Context(), source))
	secret := &corev1.Secret{}
	must(t, eventually(func(ctx context.Context) bool {
		return cluster.Get(ctx, client.ObjectKeyFromObject(source), secret) == nil && string(secret.Data["colour"]) == "green"
	}))
	return namespace, source, secret
}

func isGone(object client.Object) func(context.Context) bool {
	return func(ctx context.Context) bool {
		return errors.IsNotFound(cluster.Get(ctx, client.ObjectKeyFromObject(object), object))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

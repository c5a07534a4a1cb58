// Package mirror is a small operator. It keeps a Secret with the data of each ConfigMap that has its label.
package mirror

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Label marks the ConfigMaps to mirror.
const Label = "example.com/mirror"

// SetUp adds the controller and its webhook to a manager.
func SetUp(manager ctrl.Manager) error {
	err := ctrl.NewControllerManagedBy(manager).
		For(&corev1.ConfigMap{}).
		Owns(&corev1.Secret{}).
		Complete(reconciler{manager.GetClient()})
	if err != nil {
		return err
	}
	return ctrl.NewWebhookManagedBy(manager).For(&corev1.ConfigMap{}).WithDefaulter(stamper{}).Complete()
}

type reconciler struct{ client.Client }

// Reconcile never deletes a Secret. That is left to the garbage collector.
func (r reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var source corev1.ConfigMap
	if err := r.Get(ctx, request.NamespacedName, &source); err != nil || source.Labels[Label] != "true" {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, r, secret, func() error {
		secret.Data = map[string][]byte{}
		for key, value := range source.Data {
			secret.Data[key] = []byte(value)
		}
		return ctrl.SetControllerReference(&source, secret, r.Scheme())
	})
	return ctrl.Result{}, err
}

type stamper struct{}

// Default notes who last changed a ConfigMap.
func (stamper) Default(ctx context.Context, object runtime.Object) error {
	source, ok := object.(*corev1.ConfigMap)
	if !ok {
		return errors.New("expected a ConfigMap")
	}
	request, err := admission.RequestFromContext(ctx)
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&source.ObjectMeta, "example.com/changed-by", request.UserInfo.Username)
	return nil
}

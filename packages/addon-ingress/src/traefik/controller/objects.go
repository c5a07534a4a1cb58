package controller

import "encoding/base64"

// Object has the fields that the controller reads, of every kind that it watches.
type Object struct {
	Metadata Metadata
	Spec     Spec
	Status   struct {
		LoadBalancer struct{ Ingress []map[string]any }
	}
	Data        map[string]string // Of a Secret or a ConfigMap.
	AddressType string            // Of an EndpointSlice, as the next two are.
	Ports       []Port
	Endpoints   []Endpoint
}

type Metadata struct {
	Namespace, Name, UID, CreationTimestamp string
	Labels, Annotations                     map[string]string
}

type Spec struct {
	// Of an Ingress.
	IngressClassName string
	DefaultBackend   *Backend
	Rules            []Rule
	TLS              []struct{ SecretName string }
	// Of an IngressClass.
	Controller string
	// Of a Service.
	ExternalName, ClusterIP string
	IPFamilies              []string
	Ports                   []Port
	// Of the Gateway API's routes and Gateways.
	Hostnames []string
	Listeners []struct{ Hostname string }
}

type Rule struct {
	Host string
	HTTP struct{ Paths []Path }
}

type Path struct {
	Path, PathType string
	Backend        *Backend
}

type Backend struct {
	Service struct {
		Name string
		Port struct {
			Name   string
			Number int
		}
	}
}

type Port struct {
	Name, Protocol string
	Port           int
	TargetPort     any
}

type Endpoint struct {
	Addresses  []string
	Conditions map[string]any
}

// Cluster holds objects by their resource, such as "services", and then by NAMESPACE/NAME.
type Cluster map[string]map[string]*Object

func idOf(object *Object) string {
	return object.Metadata.Namespace + "/" + object.Metadata.Name
}

func secretValue(secret *Object, key string) string {
	value, _ := base64.StdEncoding.DecodeString(secret.Data[key])
	return string(value)
}

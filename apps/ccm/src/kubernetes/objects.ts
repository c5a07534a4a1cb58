import type * as client from "@kubernetes/client-node";

/** The client describes objects as classes with dates. What the server sends, and caches hold, is plain JSON. */
type Json<T> = T extends Date
  ? string
  : T extends readonly (infer Item)[]
    ? readonly Json<Item>[]
    : T extends object
      ? { readonly [Field in keyof T]: Json<T[Field]> }
      : T;

export type Deployment = Json<client.V1Deployment>;
export type Endpoint = Json<client.V1Endpoint>;
export type EndpointSlice = Json<client.V1EndpointSlice>;
export type LoadBalancerIngress = Json<client.V1LoadBalancerIngress>;
export type NodeAddress = Json<client.V1NodeAddress>;
export type NodeObject = Json<client.V1Node>;
export type ObjectMeta = Json<client.V1ObjectMeta>;
export type Service = Json<client.V1Service>;

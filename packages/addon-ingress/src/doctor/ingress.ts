import { NGINX_CLASS } from "../names.ts";

export interface Metadata {
  readonly namespace: string;
  readonly name: string;
  readonly annotations?: Readonly<Record<string, string>>;
}

interface Port {
  readonly name?: string;
  readonly number?: number;
}

export interface Service {
  readonly metadata: Metadata;
  readonly spec: {
    readonly type?: string;
    readonly ports?: readonly { readonly name?: string; readonly port: number }[];
  };
}

interface Backend {
  readonly service?: { readonly name: string; readonly port: Port };
}

interface Path {
  readonly path?: string;
  readonly pathType?: string;
  readonly backend: Backend;
}

export interface Ingress {
  readonly metadata: Metadata;
  readonly spec: {
    readonly ingressClassName?: string;
    readonly defaultBackend?: Backend;
    readonly rules?: readonly {
      readonly host?: string;
      readonly http?: { readonly paths: readonly Path[] };
    }[];
  };
}

export const ANNOTATION_PREFIX = "nginx.ingress.kubernetes.io/";

export function idOf({ namespace = "", name = "" }: Partial<Metadata>): string {
  return `${namespace}/${name}`;
}

export function annotation({ metadata }: Ingress, name: string): string | undefined {
  return metadata.annotations?.[ANNOTATION_PREFIX + name];
}

export function classOf({ metadata, spec }: Ingress): string {
  return spec.ingressClassName ?? metadata.annotations?.["kubernetes.io/ingress.class"] ?? NGINX_CLASS;
}

export function pathsOf({ spec }: Ingress): (Path & { readonly host?: string | undefined })[] {
  return (spec.rules ?? []).flatMap(({ host, http }) =>
    (http?.paths ?? []).map((path) => ({ ...path, host })),
  );
}

/** The annotation gives `NAME` or `NAMESPACE/NAME`. */
export function authSecretOf(ingress: Ingress): Metadata | undefined {
  const [name, namespace = ingress.metadata.namespace] =
    annotation(ingress, "auth-secret")?.split("/").reverse() ?? [];
  return name && annotation(ingress, "auth-type") ? { namespace, name } : undefined;
}

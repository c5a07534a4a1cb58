import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { Provider } from "@kindred/provider-kit";
import dockerProvider from "@kindred/provider-docker";
import nerdctlProvider from "@kindred/provider-nerdctl";
import podmanProvider from "@kindred/provider-podman";
import { scratchDirectory } from "./environment.ts";

export const FACTORIES = { docker: dockerProvider, podman: podmanProvider, nerdctl: nerdctlProvider };

/** One way to reach one engine. */
export interface Transport {
  readonly title: string;
  readonly engine: keyof typeof FACTORIES;
  /** Laid over the environment, it leaves kindred no other way. */
  readonly env: { readonly PATH: string };
  readonly provider: Provider;
}

/** A `PATH` with every program but the named ones. */
export function pathWithout(...programs: readonly string[]): string {
  const directory = join(scratchDirectory(), "bin");
  mkdirSync(directory);
  const seen = new Set(programs);
  for (const source of (process.env.PATH ?? "").split(delimiter).filter((path) => existsSync(path))) {
    for (const name of readdirSync(source).filter((name) => !seen.has(name))) {
      seen.add(name);
      symlinkSync(resolve(source, name), join(directory, name));
    }
  }
  return directory;
}

/** Beside docker's own client, kindred calls the socket too. Behind a script, it leaves every call to the client. */
function wrapInScript(program: string): void {
  if (!existsSync(program)) return;
  renameSync(program, `${program}.real`);
  writeFileSync(program, '#!/bin/sh\nexec "$0.real" "$@"\n', { mode: 0o755 });
}

export function transport(engine: Transport["engine"], through: "CLI" | "socket"): Transport {
  const hidden = Object.keys(FACTORIES).filter((name) => through === "socket" || name !== engine);
  const env = { PATH: pathWithout(...hidden) };
  if (engine === "docker" && through === "CLI") wrapInScript(join(env.PATH, engine));
  const provider = FACTORIES[engine]({ env: { ...process.env, ...env } });
  return { title: `${engine} through its ${through}`, engine, env, provider };
}

export function allTransports(): Transport[] {
  return [
    transport("docker", "CLI"),
    transport("docker", "socket"),
    transport("podman", "CLI"),
    transport("podman", "socket"),
    transport("nerdctl", "CLI"),
  ];
}

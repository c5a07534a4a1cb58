import type { KubeletProvider } from "./kubelet.ts";

const HIDDEN = "[hidden]";
const SECRET_NAME = "pass(?:word|wd|phrase)?|secret|token|key|credentials?";
/** Shorter values of variables with harmless names, such as `1` or `true`, would blank out ordinary words. */
const MIN_HARMLESS_LENGTH = 6;

/** Shapes that give away a secret which we were never told. The first group of each is kept. */
const TELLTALES = [
  /()eyJ[\w-]+\.[\w-]+\.[\w-]*/g,
  /(authorization["']?\s*[:=]\s*["']?(?:\w+ +)?|\bBearer +)[^\s"']+/gi,
  /(:\/\/)[^\s/]+(?=@)/g,
  new RegExp(
    `((?:${SECRET_NAME})\\\\?["']?(?:=|\\s*:\\s*(?=\\\\?["'])))(?:"(?:[^"\\\\]|\\\\.)*"|'[^']*'|\\S+)`,
    "gi",
  ),
  /(\bpass(?:word|wd)\s*:\s*)[^\s"']\S*/gi,
];

/** Collects the secrets that pass through one diagnosis, and takes them out of text. */
export class Secrets {
  readonly #replacements = new Map<string, string>();

  add(secret: string | undefined, replacement = HIDDEN): void {
    if (!secret?.trim()) return;
    const forms = [
      secret,
      JSON.stringify(secret).slice(1, -1),
      base64(secret),
      encodeURIComponent(Buffer.from(secret).toString()),
    ];
    for (const form of forms) {
      if (this.#replacements.get(form) !== HIDDEN) this.#replacements.set(form, replacement);
    }
  }

  addLogin({ username, password }: { username: string; password: string }): void {
    this.add(password === "" ? username : password);
    this.add(base64(`${username}:${password}`));
  }

  addFromConfig({ env, args }: KubeletProvider): void {
    const named = new RegExp(SECRET_NAME, "i");
    for (const { name, value } of env ?? []) {
      if (named.test(name) || value.length >= MIN_HARMLESS_LENGTH) this.add(value, `[$${name}]`);
    }
    args?.forEach((word, index) => {
      const [flag = "", ...value] = word.split("=");
      if (flag.startsWith("-") && named.test(flag))
        this.add(value.length > 0 ? value.join("=") : args[index + 1]);
    });
  }

  /** Finds passwords even in output that is not valid JSON. */
  addFromOutput(stdout: string): void {
    for (const [, quoted = ""] of stdout.matchAll(
      /"(?:password|secret|\w*token)"\s*:\s*("(?:[^"\\]|\\.)*")/gi,
    )) {
      try {
        this.add(JSON.parse(quoted) as string);
      } catch {
        this.add(quoted.slice(1, -1));
      }
    }
  }

  /** For our own messages, in which a variable's value, such as a host name, is only there by chance. */
  hidePasswords(text: string): string {
    return replaceAll(
      text,
      new Map([...this.#replacements].filter(([, replacement]) => replacement === HIDDEN)),
    );
  }

  /** For what a plugin wrote. */
  hideAll(text: string): string {
    const known = replaceAll(text, this.#replacements);
    return TELLTALES.reduce((rest, telltale) => rest.replace(telltale, `$1${HIDDEN}`), known);
  }
}

/** In one pass and longest first, so that no secret is left in part. */
function replaceAll(text: string, replacements: ReadonlyMap<string, string>): string {
  if (replacements.size === 0) return text;
  const secrets = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const any = new RegExp(
    secrets.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
    "g",
  );
  return text.replace(any, (secret) => replacements.get(secret) ?? HIDDEN);
}

export function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

// The commands that a fake node accepts. It refuses any other, so a slip in one cannot pass for a success.
import { spawnSync } from "node:child_process";

const SCRIPTS = Object.values(import.meta.glob("../../src/**/*.sh", { eager: true, import: "default" }));

/** Programs of the node image, with the subcommands that core uses. */
const PROGRAMS = [
  /^bash \/usr\/local\/lib\/kindred\/\S+\.sh /,
  /^(cat|date|find|grep|install|ls|rm|tar) /,
  /^crictl (--timeout \S+ )?(images|logs|pods|ps)\b/,
  /^ctr --namespace=k8s\.io (content label|images (export|import|rm|tag)) /,
  /^curl .* https:\/\/localhost:2379\/v3\//,
  /^ip -force -batch -$/,
  /^journalctl --/,
  /^kubeadm (config images|init|join|kubeconfig user|reset|token)\b/,
  /^kubectl --kubeconfig=\S+ (apply|drain) /,
  /^systemctl (daemon-reload$|(restart|show|start|stop) )/,
  /^timeout \d+ sh -c until pgrep /,
  // Tests send these in place of a load, and of reading a pruned node's volume.
  /^(ctr import$|former-volume\.sh )/,
];

/** A telling part of each script that is short enough to stay in a string. */
const ONE_LINERS = [
  "/dev/tcp/localhost/",
  "/dev/udp/",
  "/proc/net/route",
  "afresh",
  "CapEff",
  "PATH=/none",
  "--directory=/ --touch --extract",
  "-C /var/log",
  "ip -4 route",
  "kill -USR2 1",
  "kindred-host.path",
  "kindred-save.service",
  "ln -s",
  "max_user_instances",
  "rm -rf --one-file-system",
  "systemctl daemon-reload",
];

const parsed = new Map();

export function isKnownCommand(argv) {
  const [shell, flag, text] = argv;
  if (flag !== "-c") return PROGRAMS.some((pattern) => pattern.test(argv.join(" ")));
  // Several files may be sent as one script.
  if (text.startsWith(`#!/bin/${shell}\n`))
    return text.split(/(?<=\n)\n(?=#!)/).every((part) => SCRIPTS.includes(part));
  return ONE_LINERS.some((part) => text.includes(part)) && parses(shell, text);
}

function parses(shell, text) {
  if (process.platform !== "linux") return true;
  if (!parsed.has(text)) parsed.set(text, spawnSync(shell, ["-n", "-c", text]).status === 0);
  return parsed.get(text);
}

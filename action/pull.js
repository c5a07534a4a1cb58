import { spawn } from "node:child_process";
import process from "node:process";
import { chosenImage } from "./images.js";
import { flag, provider } from "./inputs.js";
import { record, succeeds } from "./runner.js";

/** A job may be about to build any other name itself, and a pull must not replace that with a stranger's image. */
const PUBLIC = /^(docker\.io\/)?kindest\/node:v1\.\d+\.\d+$|^\w\S*@sha256:[\da-f]{64}$/;

/** Starts to pull the node image, and goes on. It only saves time: the create pulls whatever is still missing. */
export function startPull() {
  if (flag("install_only") || !flag("pull_early")) return;
  const image = chosenImage()?.replace(/^(?=kindest\/)/, "docker.io/");
  const engine = provider() ?? "docker";
  if (!image || !PUBLIC.test(image) || image === process.env.STATE_pulling) return;
  if (!["docker", "podman", "nerdctl"].includes(engine)) return;
  // The second name is the one under which an image comes back from a cache.
  const names = [image, image.replace("@sha256:", "-sha256-")];
  if (names.some((name) => succeeds([engine, "image", "inspect", name]))) return;

  // With a stream of ours, the runner would wait for it.
  const pull = spawn(engine, ["pull", image], { detached: true, stdio: "ignore" });
  pull.on("error", () => undefined).unref();
  record("GITHUB_STATE", { pulling: image });
}

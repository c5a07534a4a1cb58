import { randomBytes } from "node:crypto";
import { posix } from "node:path";
import { PassThrough } from "node:stream";
import {
  KindredError,
  type Bytes,
  type Containers,
  type ContainerSpec,
  type VolumeExport,
} from "@kindred/provider-kit";

const HELPER_LABEL = "io.kindred.volume-export";

/** Such a container removes itself when it ends, in case this process is killed first. */
export function isExportHelper({ labels = {} }: ContainerSpec): boolean {
  return HELPER_LABEL in labels;
}

/**
 * podman's own copy gives every file to root, and `volume export` is missing from most remote versions.
 * So the image's `tar` packs the volume, in a container of its own.
 */
export function volumeExport(containers: Containers): VolumeExport {
  return async function* (image, volume, { signal }) {
    const name = `kindred-export-${randomBytes(4).toString("hex")}`;
    const mounts = [{ type: "volume" as const, name: volume.name, target: volume.target }];
    const labels = { [HELPER_LABEL]: volume.name };
    const stdout = new PassThrough();
    try {
      // Without privileges, SELinux would keep it from a machine's files.
      await containers.create(
        { name, image, labels, mounts, machine: true, user: "0", argv: ["sleep", "3600"] },
        { signal },
      );
      await containers.start(name, { signal });
      const argv = [
        "tar",
        "-c",
        "--numeric-owner",
        "-C",
        posix.dirname(volume.target),
        "--",
        posix.basename(volume.target),
      ];
      containers
        .exec(name, { argv, stdout }, { signal })
        .then(({ exitCode, stderr }) => {
          if (exitCode !== 0)
            throw new KindredError("ENGINE_ERROR", `Cannot pack ${volume.target}: ${stderr.trim()}`);
          stdout.end();
        })
        .catch((error: unknown) => stdout.destroy(error as Error));
      yield* stdout as Bytes;
    } finally {
      await containers.remove(name, {});
    }
  };
}

import { KindredError } from "../../base/errors.ts";

/** `reason` must not quote the file, and there is no `cause`: parsers' messages can hold credentials. */
export function unparsable(file: string, reason: string): KindredError {
  return new KindredError("KUBECONFIG_INVALID", `The kubeconfig ${file} cannot be parsed: ${reason}`, {
    remedy: "Repair the file or move it aside, or choose another with --kubeconfig.",
  });
}

const REASONS: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EISDIR: "it is a directory",
  ENOTDIR: "part of its path is not a directory",
  EEXIST: "part of its path is not a directory",
  ENOENT: "its directory does not take new files",
  ELOOP: "its symbolic links form a loop",
};

/** Explains a failed system call on the file. Other errors are returned as they are. */
export function explained(file: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error && "code" in error)) return error;
  const reason = REASONS[String(error.code)] ?? error.message;
  return new KindredError("KUBECONFIG_UNWRITABLE", `The kubeconfig ${file} cannot be written: ${reason}`, {
    remedy: "Make the file and its directory writable, or choose another with --kubeconfig.",
    cause: error,
  });
}

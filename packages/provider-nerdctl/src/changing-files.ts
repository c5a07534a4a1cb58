import { messageOf } from "@kindred/provider-kit";

/**
 * nerdctl packs with the host's tar, and fails when that exits with 1. GNU tar does so after writing a whole
 * archive, if a file changed meanwhile, as files do in a node that is booting.
 */
export function isOnlyChangingFiles(error: unknown): boolean {
  return /(as|before) we read it.*exit status 1$/s.test(messageOf(error));
}

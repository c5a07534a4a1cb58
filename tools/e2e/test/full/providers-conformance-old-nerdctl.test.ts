import { writeFileSync } from "node:fs";
import { join } from "node:path";
import nerdctlProvider from "@kindred/provider-nerdctl";
import { describeConformance } from "@kindred/provider-kit/testing";
import { BUSYBOX_IMAGE, program, scratchDirectory } from "../../src/index.ts";

// The lab's nerdctl, posing as a version whose `cp` takes no archives and whose starts must take turns.
const directory = scratchDirectory();
const real = (await program("sh")(["-c", "command -v nerdctl"])).stdout;
const script = `#!/bin/sh
[ "$1" = version ] && exec echo '{"Client":{"Version":"v1.7.7"}}'
[ "$1" = cp ] && for argument; do [ "$argument" = - ] && echo "not implemented yet" >&2 && exit 1; done
exec ${real} "$@"
`;
writeFileSync(join(directory, "nerdctl"), script, { mode: 0o755 });

describeConformance("nerdctl posing as 1.7", {
  provider: nerdctlProvider({ env: { ...process.env, PATH: `${directory}:${process.env.PATH}` } }),
  image: BUSYBOX_IMAGE,
  otherImage: "docker.io/library/registry:2",
});

import { expect } from "vitest";
import script from "../../../src/kernel/router/scripts/router.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const STEP = "address ipv4 192.0.2.7";

/** The script's own paths are moved into the folder, and its programs only note what they are given. */
function router() {
  const folder = scratchFolder({
    "bin/nft": '#!/bin/sh\ncat "$2" >>"$KINDRED_ROOT/applied"\n',
    "bin/ip": '#!/bin/sh\necho "$*" >>"$KINDRED_ROOT/ip-calls"\n',
    "bin/sleep": "#!/bin/sh\n",
    "dev/shm/.keep": "",
    "sys/class/net/eth0/address": "02:00:00:00:00:01",
  });
  const moved = script.replace(/\/(etc\/kindred|dev\/shm|sys\/class)/g, '"$$KINDRED_ROOT"$&');
  return {
    ...folder,
    load: (input, ...steps) => folder.run(moved, ["load", ...steps], { input }).status,
    start: () => folder.run(moved, ["idle"]).status,
  };
}

onLinux("a router that starts again applies the last ruleset that it was given", () => {
  const { load, start, read } = router();
  expect([load("first\n", "address ipv4 192.0.2.6"), load("second\n", STEP), start()]).toEqual([0, 0, 0]);
  expect(read("applied")).toBe("first\nsecond\nsecond\n");
  expect(read("ip-calls").trim().split("\n")).toEqual([
    "address replace 192.0.2.6 dev eth0",
    "link set eth0 address 02:00:00:00:00:01",
    "address replace 192.0.2.7 dev eth0",
    "address replace 192.0.2.7 dev eth0",
  ]);
});

onLinux("a new router applies nothing", () => {
  const { start, exists } = router();
  expect([start(), exists("applied"), exists("ip-calls")]).toEqual([0, false, false]);
});

onLinux("a ruleset that nft refuses fails the load, and does not keep the router from starting", () => {
  const { load, start, write } = router();
  write("bin/nft", "#!/bin/sh\nexit 3\n");
  expect([load("bad\n", STEP), start()]).toEqual([3, 0]);
});

import { expect } from "vitest";
import setRules from "../../../src/features/partitions/scripts/set-rules.sh";
import survey from "../../../src/features/partitions/scripts/survey.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

/** Keeps the jumps in a file, and knows its chains once rules have been restored. */
const IPTABLES = `#!/bin/bash
cd "$KINDRED_ROOT" && touch jumps
rule="\${0##*/} $3 \${*:5}"
case $4 in
  -C) grep -qxF "$rule" jumps ;;
  -I) echo "$rule" >>jumps ;;
  -D) grep -vxF "$rule" jumps >rest; mv rest jumps ;;
  *) [[ -e \${0##*/}-rules ]] ;;
esac
`;

const node = () =>
  scratchFolder({
    "bin/iptables": IPTABLES,
    "bin/ip6tables": IPTABLES,
    "bin/iptables-restore": '#!/bin/sh\ncat >"$KINDRED_ROOT/iptables-rules"\n',
    "bin/ip": `#!/bin/sh\n[ $1 = -6 ] || printf '%s\\n' 'default via 172.18.0.1 dev eth0' '10.244.1.0/24 via 172.18.0.3 dev eth0' '10.244.0.2 dev veth1'\n`,
    "kind/kubeadm.conf": "networking:\n  podSubnet: 10.244.0.0/16\n",
    "run/.keep": "",
  });

onLinux("rules are replaced without a second jump, and go with their record", () => {
  const { run, read } = node();
  const statuses = [run(setRules, ["{}", "first", ""]), run(setRules, ['{"revision":2}', "second", ""])];
  expect(statuses.map(({ status }) => status)).toEqual([0, 0]);
  expect([read("iptables-rules"), read("jumps").trim().split("\n").length]).toEqual(["second\n", 3]);
  const network = "subnets 10.244.0.0/16\nroute 10.244.1.0/24 172.18.0.3\n";
  expect(run(survey).stdout).toBe(`record {"revision":2}\n${network}`);

  expect([run(setRules).status, run(setRules).status]).toEqual([0, 0]);
  expect([read("jumps"), run(survey).stdout]).toEqual(["", network]);
});

onLinux("rules that are refused fail, and leave the record by which they are found and cleared", () => {
  const { run, write } = node();
  write("bin/iptables-restore", "#!/bin/sh\nexit 2\n");
  expect(run(setRules, ["{}", "bad", ""]).status).toBe(2);
  expect(run(survey).stdout).toContain("record {}");
});

packages: [packages/*, apps/*, tools/*, examples/*]
engineStrict: true # fail on transitive packages that dropped Node 20
verifyDepsBeforeRun: false # scripts/build installs; a script must never do so, as the lab has no network
allowBuilds:
  esbuild: false # its binary arrives as an optional dependency
overrides:
  kindred-provider-example>@kindred/provider-kit: workspace:^ # its package.json is a third party's
  kindred-addon-example>@kindred/core: workspace:^
catalog:
  "@bomb.sh/tab": 0.0.23
  "@commander-js/extra-typings": ^14.0.0
  "@exodus/bytes": ^1.16.0
  "@kubernetes/client-node": ^1.4.0
  "@peculiar/asn1-schema": ^3.1.1
  "@peculiar/asn1-x509": ^3.1.1
  "@peculiar/x509": ^3.1.0
  "@standard-schema/spec": ^1.1.0
  commander: ^14.0.3
  execa: ^9.6.1
  ipaddr.js: ^2.5.0
  pino: ^10.4.0
  prom-client: ^15.1.3
  reflect-metadata: ^0.2.2
  rfc6902: ^5.4.0
  smol-toml: ^1.9.1
  tar-stream: ^3.3.0
  undici: ^7.30.5 # 8 needs Node.js 22
  yaml: ^2.9.1
  zod: ^4.6.7
  zstddec: ^0.3.4

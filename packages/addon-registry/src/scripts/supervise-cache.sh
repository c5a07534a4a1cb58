#!/bin/sh
# What a cache's container runs. The registry waits for a silent upstream without limit, and containerd waits for the
# registry. So when a pull stalls and the upstream gives no answer, this ends the registry, which sends the node to
# its own pull. Until the upstream is back, the cache serves only what it has stored.
# Usage: supervise-cache.sh PORT

port=$1
trial_port=$((port + 1))
hex_port=$(printf %x "$port")
silence_seconds=5
# Less than this in a second is no download.
stalled_bytes=20000
# No store has this blob, so the registry asks its upstream.
absent_blob=v2/kindred/probe/blobs/sha256:$(printf %064d 0)

serve() { exec registry serve /etc/docker/registry/config.yml; }
serve_stored() {
  unset REGISTRY_PROXY_REMOTEURL
  export REGISTRY_STORAGE_MAINTENANCE_READONLY='{enabled: true}'
  serve
}
serve_trial() {
  export REGISTRY_HTTP_ADDR="127.0.0.1:$trial_port" REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY=/tmp/trial
  serve >/dev/null 2>&1
}
end() { kill -KILL "$1"; wait "$1"; } 2>/dev/null
ask() { timeout $silence_seconds wget -q -Y off --spider "http://127.0.0.1:$1"; } 2>/dev/null
received() { cat /sys/class/net/eth0/statistics/rx_bytes; }
has_client() { grep -qsi ":$hex_port [0-9a-f:]* 01 " /proc/net/tcp /proc/net/tcp6; }
# Any answer will do, and wget gives 1 for an error.
upstream_is_silent() { ask "$port/$absent_blob"; [ $? -gt 1 ]; }
# A registry with an upstream listens only once that has answered.
upstream_is_back() {
  serve_trial & trial=$!
  sleep $silence_seconds & wait $!
  ask "$trial_port/"; answered=$?
  end $trial
  return $answered
}

trap 'exit 0' TERM
[ -z "$SSL_CERT_DIR" ] || until [ -d "$SSL_CERT_DIR" ]; do sleep 0.2; done
serve & server=$!
now=0 checked=0
while kill -0 $server 2>/dev/null; do
  sleep 1 & wait $!
  has_client || continue
  before=$now now=$(received)
  [ "$now" != "$checked" ] && [ $((now - before)) -lt $stalled_bytes ] || continue
  if upstream_is_silent; then
    echo "$REGISTRY_PROXY_REMOTEURL is silent: serving only what is stored"
    end $server; serve_stored & server=$!
    until upstream_is_back; do sleep 10 & wait $!; done
    echo "$REGISTRY_PROXY_REMOTEURL answers again"
    end $server; serve & server=$!
  fi
  now=$(received)
  checked=$now
done
wait $server

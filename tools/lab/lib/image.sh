# shellcheck shell=bash
# Makes container images without an engine, as archives in the format of `docker save`.

# new_root DIR: the directories and accounts that every image has.
new_root() {
  local root=$1 name
  mkdir -p "$root"/{etc,root,run,var,usr/local/bin}
  mkdir -m 1777 "$root/tmp"
  for name in bin sbin lib lib64; do
    mkdir "$root/usr/$name"
    ln -s "usr/$name" "$root/$name"
  done
  ln -s /run "$root/var/run"
  printf '%s\n' root:x:0:0:root:/root:/bin/sh nobody:x:65534:65534:nobody:/:/bin/false >"$root/etc/passwd"
  printf '%s\n' root:x:0: nobody:x:65534: >"$root/etc/group"
}

# add_programs DIR DEBIAN PATH...: copies files from a Debian root, with the libraries that they load.
add_programs() {
  local root=$1 debian=$2 path
  shift 2
  {
    printf '%s\n' "$@"
    # ldd fails on a static program, which needs no libraries.
    chroot "$debian" ldd "$@" 2>/dev/null | grep -oP '^\t.*?\K/\S+' || true
  } | sort -u | while read -r path; do
    install -D "$debian$(chroot "$debian" realpath "$path")" "$root$path"
  done
}

# add_glibc DIR DEBIAN: the loader and the parts of glibc, for programs that come from elsewhere.
add_glibc() {
  add_programs "$1" "$2" /usr/lib/x86_64-linux-gnu/lib{resolv.so.2,pthread.so.0,dl.so.2,m.so.6,rt.so.1}
}

# add_busybox DIR DEBIAN: a shell and the usual commands.
add_busybox() {
  local root=$1 debian=$2 applet
  install "$debian/usr/bin/busybox" "$root/bin/"
  for applet in $("$root/bin/busybox" --list); do
    [[ -e $root/bin/$applet ]] || ln -s busybox "$root/bin/$applet"
  done
}

# write_image DIRECTORY NAME CONFIG LAYER...: CONFIG is the image's "config" in jq's syntax.
# Times are fixed, so that images with an equal layer share it.
write_image() {
  local directory=$1 name=$2 config=$3 parts layer digest digests=()
  shift 3
  parts=$(mktemp -d -p .)
  for layer; do
    digest=$(tar -c -C "$layer" --sort=name --numeric-owner --mtime=2025-01-01T00:00:00Z . |
      tee "$parts/layer" | sha256sum | cut -c1-64)
    mv "$parts/layer" "$parts/$digest.tar"
    digests+=("$digest")
  done
  jq -n --args '{
    architecture: "amd64", os: "linux", created: "2025-01-01T00:00:00Z",
    config: ({Env: []} + '"$config"' | .Env += ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]),
    history: [$ARGS.positional[] | {created: "2025-01-01T00:00:00Z", created_by: "lab"}],
    rootfs: {type: "layers", diff_ids: ["sha256:" + $ARGS.positional[]]}
  }' "${digests[@]}" >"$parts/config"
  digest=$(sha256sum "$parts/config" | cut -c1-64)
  mv "$parts/config" "$parts/$digest.json"
  jq -n --arg name "$name" --arg config "$digest.json" --args \
    '[{Config: $config, RepoTags: [$name], Layers: [$ARGS.positional[] + ".tar"]}]' "${digests[@]}" >"$parts/manifest.json"
  (cd "$parts" && tar -c -- *) >"$directory/${name//[\/:]/_}.tar"
  rm -r "$parts"
}

#!/bin/bash
# The layer of the sandbox's root filesystem that holds one archive, of stand-ins for the images that the Conformance
# tests run. Each has the name that the suite asks for, and the files that those tests use.
# Usage: conformance-images.sh OUT DEBIAN SUITE ETCD BUSYBOX
# input: lib/image.sh
# input: images/conformance
set -euo pipefail
# shellcheck source-path=SCRIPTDIR/..
source "$LAB_SOURCE/lib/image.sh"
out=$1 debian=$2/root suite=$3 etcd=$4 busybox=$5/root
files=$LAB_SOURCE/images/conformance

"$suite/root/usr/local/bin/e2e.test" --list-images >names
mkdir archive

# add_image REPOSITORY CONFIG LAYER...: writes the image under each of its tags. The archive holds a layer only once.
add_image() {
  local name
  grep -E "^registry\.k8s\.io/(e2e-test-images/)?$1:" names | sort -u | while read -r name; do
    # The label gives each tag an image ID of its own, as the published ones have.
    write_image . "$name" "$2 + {Labels: {name: \"$name\"}}" "${@:3}"
    tar -xf "${name//[\/:]/_}.tar" -C archive
    rm "${name//[\/:]/_}.tar"
    cat archive/manifest.json >>manifests
  done
}

new_root busybox
add_busybox busybox "$busybox"
add_image busybox '{Cmd: ["sh"]}' busybox

# Debian's busybox shell prefers its own nc, ip and nslookup to those on PATH, so here sh is bash.
new_root tools
add_programs tools "$debian" /usr/bin/{bash,curl,dig,nslookup,getent,nc.openbsd,ip,ss}
ln -s bash tools/bin/sh
ln -s nc.openbsd tools/bin/nc
add_busybox tools "$debian"
echo 'hosts: files dns' >tools/etc/nsswitch.conf
add_image jessie-dnsutils '{Cmd: ["bash"]}' tools

install -D -t agnhost "$suite/bin/agnhost"
ln -s agnhost agnhost/agnhost-2
mkdir agnhost/uploads
chroot "$debian" openssl req -x509 -newkey rsa:2048 -noenc -days 36500 -subj /CN=localhost \
  -addext 'subjectAltName=DNS:localhost,IP:127.0.0.1,IP:::1' -keyout - >pair.pem
sed -n '/BEGIN PRIVATE/,/END PRIVATE/p' pair.pem >agnhost/localhost.key
sed -n '/BEGIN CERT/,/END CERT/p' pair.pem >agnhost/localhost.crt
add_image agnhost '{Entrypoint: ["/agnhost"], Cmd: ["pause"]}' tools agnhost

mkdir nautilus
jq -n '{image: "nautilus.jpg"}' >nautilus/data.json
add_image nautilus '{Entrypoint: ["/agnhost"], Cmd: ["test-webserver"]}' tools agnhost nautilus

# Apache loads libgcc only when a thread ends, so ldd does not name it.
new_root httpd
add_programs httpd "$debian" /usr/sbin/apache2 /usr/lib/apache2/modules/mod_{mpm_event,authz_core,dir}.so \
  /usr/lib/x86_64-linux-gnu/libgcc_s.so.1
install -D -m 644 -t httpd/usr/local/apache2/conf "$files/httpd.conf"
mkdir httpd/usr/local/apache2/htdocs
echo 'It works!' >httpd/usr/local/apache2/htdocs/index.html
add_image httpd '{Cmd: ["apache2", "-DFOREGROUND", "-d", "/usr/local/apache2", "-f", "conf/httpd.conf"]}' busybox httpd

new_root nginx
add_programs nginx "$debian" /usr/sbin/nginx
install -D -m 644 -t nginx/etc/nginx "$files/nginx.conf"
mkdir -p nginx/{usr/share/nginx/html,var/lib/nginx}
echo 'Welcome to nginx!' >nginx/usr/share/nginx/html/index.html
add_image nginx '{Cmd: ["nginx", "-g", "daemon off;"]}' busybox nginx

install -D -m 6755 "$suite/bin/nonewprivs" nonewprivs/usr/local/bin/nnp
add_image nonewprivs '{Cmd: ["nnp"]}' busybox nonewprivs

install -D -t sample-apiserver "$suite/bin/sample-apiserver"
add_image sample-apiserver '{Entrypoint: ["/sample-apiserver"]}' busybox sample-apiserver

# Go names etcd after its module. Debian's etcd needs glibc.
new_root etcd
add_glibc etcd "$debian"
[[ -f $etcd/bin/etcd ]] && program=etcd || program=server
install "$etcd/bin/$program" etcd/usr/local/bin/etcd
add_image etcd '{Cmd: ["etcd"]}' etcd

CGO_ENABLED=0 go build -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' -o pause/pause "$files/pause/main.go"
add_image pause '{Entrypoint: ["/pause"], User: "65535:65535"}' pause

jq --slurp add manifests >archive/manifest.json
mkdir -p "$out/root/usr/local/share/lab/images"
(cd archive && tar -c -- *) >"$out/root/usr/local/share/lab/images/conformance.tar"

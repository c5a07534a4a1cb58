#!/bin/sh
# Prints what must be known of containerd before an import. One exec costs more than most of these commands do.
set -e

uname -m
echo --kindred--
containerd config dump
echo --kindred--
ctr images import --help
echo --kindred--
ctr --namespace=k8s.io images ls
echo --kindred--
ctr --namespace=k8s.io content ls

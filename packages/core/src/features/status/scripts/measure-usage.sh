#!/bin/bash
# Prints two samples of the clock and of CPU time, both in microseconds, then memory and its idle file cache.
# It starts no program between the samples but sleep, so that it hardly measures itself.
cd /sys/fs/cgroup || exit 0

sample() {
  if [[ -e cgroup.controllers ]]; then
    read -r _ used <cpu.stat
  else
    read -r used <cpuacct/cpuacct.usage
    ((used /= 1000))
  fi
  echo "${EPOCHREALTIME//[.,]/} $used"
}

sample
sleep 0.1
sample
if [[ -e cgroup.controllers ]]; then
  cat memory.current
  grep '^inactive_file ' memory.stat
else
  cat memory/memory.usage_in_bytes
  grep '^total_inactive_file ' memory/memory.stat
fi
exit 0

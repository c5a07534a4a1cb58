#!/bin/bash
# Ends the command that run-command.sh runs under the link $0, as a hang-up would, or keeps it from starting.

ln -s cancelled "$0" 2>/dev/null && exit
session=$(readlink "$0") || exit 0
pkill -HUP --session "$session"
for _ in {1..10}; do
  pgrep --session "$session" >/dev/null || break
  sleep 0.1
done
pkill -KILL --session "$session"
rm -f "$0"

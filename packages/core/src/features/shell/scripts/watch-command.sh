#!/bin/bash
# Passes on what a command writes to the pipe $0, whose first line is the command's process ID. Unless its own
# input says that the command has ended, the caller has gone, and the command is ended as a hang-up would.

mkfifo -m 600 "$0" 2>/dev/null
exec 3<"$0"
read -r session <&3
cat <&3 &
read -r
read -r word
if [[ $word != ended ]]; then
  pkill -HUP --session "$session"
  for _ in {1..10}; do
    pgrep --session "$session" >/dev/null || break
    sleep 0.1
  done
  pkill -KILL --session "$session"
  kill $! 2>/dev/null
fi
wait

#!/bin/bash
# Runs a command with its errors sent to the pipe $0, since an exec streams only one output. An engine makes each
# exec the leader of a session, so this process's ID stands for all that the command starts.

read -r
mkfifo -m 600 "$0" 2>/dev/null
exec 2>"$0"
rm "$0"
echo $$ >&2
exec env -- "$@"

#!/bin/bash
# Runs a command in a terminal, whose name it writes to the file $0.
# Arguments: TERM ROWS COLUMNS COMMAND...

trap 'rm -f "$0"' EXIT
export SHELL=/bin/bash TERM=$1
tput longname &>/dev/null || TERM=xterm
# `script` makes the terminal. It takes one string, so bash quotes the arguments for it.
printf -v command '%q ' "${@:4}"
script --quiet --return --flush --command "tty >$0; stty echo rows $2 cols $3; exec $command" /dev/null

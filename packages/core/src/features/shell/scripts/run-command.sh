#!/bin/bash
# Runs a command, and meanwhile keeps the link $0 pointing at its session, for hang-up.sh. An engine makes each exec
# the leader of a session, so this process's ID stands for all that the command starts.
# Arguments: COMMAND... The first line of the input is not the command's.

# Keeps bash's own remarks, such as "Killed", out of the command's errors.
exec 3>&2 2>/dev/null
read -r
# This fails if the hang-up came first.
ln -s $$ "$0" 2>&3 || exit
env -- "$@" 2>&3 3>&-
status=$?
# Not in a trap: nerdctl passes the signal that ends it on to this script alone, and the command must still be found.
rm -f "$0"
exit $status

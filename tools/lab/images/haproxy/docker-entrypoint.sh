#!/bin/sh
# HAProxy runs in the foreground with a master process, which reloads on SIGUSR2 or SIGHUP.
case $1 in
  -*) exec haproxy -W -db "$@" ;;
  haproxy) shift && exec haproxy -W -db "$@" ;;
  *) exec "$@" ;;
esac

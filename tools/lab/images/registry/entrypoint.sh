#!/bin/sh
# Takes a config file to serve, a subcommand of the registry, or any other command.
case $1 in
  *.yml | *.yaml) exec registry serve "$@" ;;
  serve | garbage-collect | help | -*) exec registry "$@" ;;
  *) exec "$@" ;;
esac

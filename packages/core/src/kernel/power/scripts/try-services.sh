#!/bin/bash
# Usage: try-services.sh DNS_ADDRESS QUERY API_ADDRESS
# Exits with 53 if a DNS query gets no answer, and with another status if the API's Service refuses a connection.
# Each try leaves from a new port, so the node picks one of the Service's endpoints afresh.
for _ in {1..24}; do
  { exec 3<>"/dev/udp/$1/53" && printf %b "$2" >&3 && read -r -N 1 -t 0.5 -u 3; } || exit 53
done
# shellcheck disable=SC2016 # The inner shell expands $0.
timeout 2 bash -c 'for _ in {1..12}; do exec 3<>"/dev/tcp/$0/443" || exit; done' "$3"

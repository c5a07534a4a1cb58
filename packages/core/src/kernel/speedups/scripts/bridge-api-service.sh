#!/bin/bash
# For two minutes, leads connections for the API's Service to the API server itself.
# Usage: bridge-api-service.sh iptables|ip6tables SERVICE_ADDRESS SERVER:PORT

rules() {
  "$2" --wait -t nat "$1" PREROUTING -d "$3" -p tcp --dport 443 -j DNAT --to-destination "$4"
  "$2" --wait -t nat "$1" POSTROUTING -p tcp -m conntrack --ctstate DNAT --ctorigdst "$3" -j MASQUERADE
}

rules -A "$@"
setsid --fork bash -c "$(declare -f rules)"'; sleep 120s; rules -D "$@"' bash "$@" </dev/null &>/dev/null

#!/bin/bash
# Takes an environment and a command from the front of its input, as their secrets must stay out of arguments.
# Each word ends with NUL, and an empty word ends each list. The command's words begin with a plus sign.

while IFS= read -r -d '' kindred_word && [ -n "$kindred_word" ]; do export "${kindred_word?}" 2>/dev/null; done
while IFS= read -r -d '' kindred_word && [ -n "$kindred_word" ]; do set -- "$@" "${kindred_word#+}"; done
cd / && exec "$@"

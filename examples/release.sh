#!/bin/sh
# A script that tells the pet about its steps. Try: sh examples/release.sh sleep 5
set -u
pet() { codogotchi emit "$@" --session release; }

pet testing
if ! "$@"; then
    pet errored
    exit 1
fi

pet waiting_for_input
printf 'The tests pass. Release? [y/N] '
read -r answer
if [ "$answer" = y ]; then
    codogotchi gate ticket_completed --ttl 5
    pet standby
else
    pet --close
fi

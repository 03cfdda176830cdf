#!/bin/sh
# Sends one request with kcat, and prints the reply.
#
# sh ask.sh SERVERS '{"type": "recommend", "user": "ana"}'
set -eu
servers=$1 request=$2
requests=${SEGUE_NAMESPACE:-segue}.requests replies=${SEGUE_NAMESPACE:-segue}.replies
id=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')

# Errors only: a new librdkafka warns of one of kcat's own settings.
kcat() { command kcat -b "$servers" -X log_level=3 "$@"; }

# Find each partition's end before asking, or the reply could come first.
partitions=$(kcat -L -t "$replies" | sed -n 's/^ *partition \([0-9]*\),.*/\1/p')
ends=$(for partition in $partitions; do kcat -Q -t "$replies:$partition:-1"; done)

new_replies() {
    # A line of $ends reads "segue.replies [0] offset 7".
    echo "$ends" | tr -d '[]' | while read -r _ partition _ offset; do
        kcat -C -t "$replies" -p "$partition" -o "$offset" -e -q -f '%h %s\n'
    done
}

# kcat sends a record a line.
printf %s "$request" | tr '\n' ' ' |
    kcat -P -t "$requests" -H "reply_to=$replies" -H "correlation_id=$id"

# Other callers' replies come on the same topic. Segue drops a request after 30 s.
deadline=$(($(date +%s) + 30))
while [ "$(date +%s)" -lt "$deadline" ]; do
    new_replies | LC_ALL=C sed -n "s/^correlation_id=$id //p" | grep -m 1 . && exit
done
echo "No reply within 30 s." >&2
exit 1

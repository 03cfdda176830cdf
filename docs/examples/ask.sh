#!/bin/sh
# Sends one request with kcat, and prints the reply.
#
# sh ask.sh SERVERS '{"type": "recommend", "user": "ana"}'
set -eu
servers=$1 request=$2
requests=${SEGUE_NAMESPACE:-segue}.requests replies=${SEGUE_NAMESPACE:-segue}.replies
id=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')

# Find the end of the topic's one partition before asking, or the reply could come first.
# The answer reads "segue.replies [0] offset 7".
end=$(kcat -b "$servers" -Q -t "$replies:0:-1")

# kcat sends a record a line.
printf %s "$request" | tr '\n' ' ' |
    kcat -b "$servers" -P -t "$requests" -H "reply_to=$replies" -H "correlation_id=$id"

# Other callers' replies come on the same topic. Segue drops a request after 30 s.
deadline=$(($(date +%s) + 30))
while [ "$(date +%s)" -lt "$deadline" ]; do
    kcat -b "$servers" -C -t "$replies" -p 0 -o "${end##* }" -e -q -f '%h %s\n' |
        LC_ALL=C sed -n "s/^correlation_id=$id //p" | grep -m 1 . && exit
done
echo "No reply within 30 s." >&2
exit 1

# Two ranks in network namespaces of their own, joined by a veth pair, work as on two machines.
. "$TESTS_DIR/harness/ranks.sh"
cp "$EXAMPLES/data/penguins.csv" data.csv
printf 'outputs { species }\ntrain { epochs = 2; ensemble = 4; min_gain = 0 }\n' >model.net

near=netc-$$-near far=netc-$$-far
ip netns add $near 2>/dev/null || skip "network namespaces can't be made here"
trap 'ip netns delete $near; ip netns delete $far; rm -rf "$_scratch" "$_skipped"' EXIT
ip netns add $far
ip -n $near link add wire type veth peer name wire netns $far || skip "there are no veth pairs here"
ip -n $near address add 192.0.2.1/24 dev wire
ip -n $far address add 192.0.2.2/24 dev wire
for space in $near $far; do
    ip -n "$space" link set lo up
    ip -n "$space" link set wire up
done

# It stands in for ssh, and gives the far side a host name of its own.
cat >remote <<END
#!/bin/sh
shift
exec ip netns exec $far unshare --uts sh -c "hostname far && \$*"
END
chmod +x remote

across() {
    OMPI_MCA_btl=self,tcp ip netns exec $near timeout 300 mpirun -q --host 192.0.2.1,192.0.2.2 \
        --bind-to none --mca plm_rsh_agent "$PWD/remote" "$NETC" "$@" </dev/null
}

sent_from_far() {
    ip netns exec $far cat /sys/class/net/wire/statistics/tx_bytes
}

assert_as_alone across run model.net data.csv -o out/model.netm
# The far rank trained a member at least, and its weights came over the wire.
[ "$(sent_from_far)" -gt "$(($(wc -c <out/model.netm) / 4))" ] || fail "too little was sent"
assert_as_alone across cv model.net data.csv --folds 3 --predictions out/folds.csv

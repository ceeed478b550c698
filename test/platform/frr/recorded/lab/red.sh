#!/bin/sh
# Gives r1 a VRF. It is a namespace, which needs no kernel support.
set -e
touch /etc/frr/vtysh.conf # Or vtysh complains before every answer.
ip netns add red
ip link set tored netns red
ip -n red link set lo up
ip -n red link set tored up
ip -n red addr add 10.0.6.1/24 dev tored
timeout 20 sh -c 'until vtysh -c "show interface vrf red brief" | grep -q 10.0.6.1; do sleep 0.2; done'
vtysh -c configure \
    -c 'router bgp 65001 vrf red' -c 'no bgp ebgp-requires-policy' -c 'neighbor 10.0.6.2 remote-as 65002' \
    -c 'router ospf vrf red' -c 'ospf router-id 10.0.6.1' -c 'network 10.0.6.0/24 area 0' \
    -c 'router ospf6 vrf red' -c 'ospf6 router-id 10.0.6.1' \
    -c 'interface tored vrf red' -c 'ipv6 ospf6 area 0'

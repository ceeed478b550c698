# An Internet exchange: a BIRD route server (AS 64500) and three FRR members (AS 64501 to 64503) on one switch.
# The same as ixp, but for one mistaken line in bird.conf.
name: ixp-leak

topology:
  defaults:
    kind: linux
    image: frrouting/frr:latest
    network-mode: none
  groups:
    member:
      binds:
        - daemons:/etc/frr/daemons
        - __clabNodeName__.conf:/etc/frr/frr.conf
  nodes:
    rs:
      image: pierky/bird:2.15
      binds:
        - bird.conf:/etc/bird/bird.conf
      exec:
        - ip address add 192.0.2.254/24 dev eth1
        - ip address add 2001:db8::254/64 dev eth1
    m1: {group: member}
    m2: {group: member}
    m3: {group: member}
    switch:
      image: alpine:latest
      exec:
        - ip link add lan up type bridge
        - sh -c 'for port in eth1 eth2 eth3 eth4; do ip link set $port master lan; done'
  links:
    - endpoints: ["m1:eth1", "switch:eth1"]
    - endpoints: ["m2:eth1", "switch:eth2"]
    - endpoints: ["m3:eth1", "switch:eth3"]
    - endpoints: ["rs:eth1", "switch:eth4"]

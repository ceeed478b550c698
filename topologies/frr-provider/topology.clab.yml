#              rr1 ----- rr2          AS 64500. Each edge router (pe) has a link to
#             /   \ \ / /   \         both route reflectors (rr), which are also the
#          pe1      pe2      pe3      core. OSPF with BFD carries the loopbacks, and
#           |        |        |       iBGP between loopbacks carries everything else.
#          ce1      ce2    transit
#           |        |                ce1 and ce2 are customers, with a host each.
#           h1       h2
name: frr-provider

topology:
  defaults:
    kind: linux
    network-mode: none
  groups:
    router:
      image: frrouting/frr:latest
      binds:
        - daemons:/etc/frr/daemons
        - __clabNodeName__.conf:/etc/frr/frr.conf
    host:
      image: alpine:3
  nodes:
    rr1: {group: router}
    rr2: {group: router}
    pe1: {group: router}
    pe2: {group: router}
    pe3: {group: router}
    transit: {group: router}
    ce1: {group: router}
    ce2:
      group: router
      exec:
        # No SSH (TCP 22) from outside. FRR's image has no nft or iptables, so this is a routing rule.
        - ip rule add iif eth1 ipproto 6 dport 22 prohibit
    h1:
      group: host
      exec:
        - ip address add 192.0.2.10/24 dev eth1
        - ip route add default via 192.0.2.1
    h2:
      group: host
      exec:
        - ip address add 198.51.100.10/24 dev eth1
        - ip route add default via 198.51.100.1
  links:
    - endpoints: ["rr1:eth4", "rr2:eth4"]
    - endpoints: ["rr1:eth1", "pe1:eth1"]
    - endpoints: ["rr1:eth2", "pe2:eth1"]
    - endpoints: ["rr1:eth3", "pe3:eth1"]
    - endpoints: ["rr2:eth1", "pe1:eth2"]
    - endpoints: ["rr2:eth2", "pe2:eth2"]
    - endpoints: ["rr2:eth3", "pe3:eth2"]
    - endpoints: ["pe1:eth3", "ce1:eth1"]
    - endpoints: ["pe2:eth3", "ce2:eth1"]
    - endpoints: ["pe3:eth3", "transit:eth1"]
    - endpoints: ["ce1:eth2", "h1:eth1"]
    - endpoints: ["ce2:eth2", "h2:eth1"]

#  h2 - up1 ------- up2      Upstreams, AS 64496 and 64497.
#        |           |
#       br1 ------- br2      AS 64500: OSPF and OSPFv3 with BFD, and iBGP between loopbacks,
#        |  `-rr1-.  |       reflected by rr1 and br2. It announces 198.18.0.0/20 and
#       pe1 ------- pe2      2001:db8:1000::/36. The core (10/8, 2001:db8:ffff::/48) is hidden.
#          \       /
#             ce1 - h1       The customer, AS 64510. pe1 is its primary and pe2 its backup.
#
# Communities: 64500:100 customer, :200 own, :300 upstream, :901 and :902 not to up1 and up2.
# The borders filter traffic to the core and to amplifiers, and the edges spoofed sources.
# 198.18.0.0/15 and the documentation ranges stand for public space. The nodes need nft.
name: dual-stack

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
    br1:
      group: router
      exec:
        - nft add table inet br1
        - nft 'add chain inet br1 transit { type filter hook forward priority 0; }'
        - nft 'add rule inet br1 transit iifname eth3 ip daddr 10.0.0.0/8 drop'
        - nft 'add rule inet br1 transit iifname eth3 ip6 daddr 2001:db8:ffff::/48 drop'
        - nft 'add rule inet br1 transit iifname eth3 udp dport { 19, 1900, 11211 } drop'
    br2:
      group: router
      exec:
        - nft add table inet br2
        - nft 'add chain inet br2 transit { type filter hook forward priority 0; }'
        - nft 'add rule inet br2 transit iifname eth3 ip daddr 10.0.0.0/8 drop'
        - nft 'add rule inet br2 transit iifname eth3 ip6 daddr 2001:db8:ffff::/48 drop'
        - nft 'add rule inet br2 transit iifname eth3 udp dport { 19, 1900, 11211 } drop'
    pe1:
      group: router
      exec:
        - nft add table inet pe1
        - nft 'add chain inet pe1 transit { type filter hook forward priority 0; }'
        - nft 'add rule inet pe1 transit iifname eth3 ip saddr != { 203.0.113.0/24, 198.19.0.0/19, 198.18.1.1, 198.18.2.1 } drop'
        - nft 'add rule inet pe1 transit iifname eth3 ip6 saddr != { 2001:db8:c000::/40, 2001:db8:1000:1::2, 2001:db8:1000:2::2 } drop'
    pe2:
      group: router
      exec:
        - nft add table inet pe2
        - nft 'add chain inet pe2 transit { type filter hook forward priority 0; }'
        - nft 'add rule inet pe2 transit iifname eth3 ip saddr != { 203.0.113.0/24, 198.19.0.0/19, 198.18.1.1, 198.18.2.1 } drop'
        - nft 'add rule inet pe2 transit iifname eth3 ip6 saddr != { 2001:db8:c000::/40, 2001:db8:1000:1::2, 2001:db8:1000:2::2 } drop'
    up1: {group: router}
    up2: {group: router}
    ce1: {group: router}
    h1:
      group: host
      exec:
        - ip address add 203.0.113.10/24 dev eth1
        - ip -6 address add 2001:db8:c000:10::10/64 dev eth1 nodad
        - ip route add default via 203.0.113.1
        - ip -6 route add default via 2001:db8:c000:10::1
    h2:
      group: host
      exec:
        - ip address add 192.0.2.130/25 dev eth1
        - ip -6 address add 2001:db8:a000:80::10/64 dev eth1 nodad
        - ip route add default via 192.0.2.129
        - ip -6 route add default via 2001:db8:a000:80::1
  links:
    - {endpoints: ["br1:eth1", "br2:eth1"], mtu: 9000}
    - {endpoints: ["br1:eth2", "pe1:eth1"], mtu: 9000}
    - {endpoints: ["br2:eth2", "pe2:eth1"], mtu: 9000}
    - {endpoints: ["pe1:eth2", "pe2:eth2"], mtu: 9000}
    - {endpoints: ["br1:eth4", "rr1:eth1"], mtu: 9000}
    - {endpoints: ["pe2:eth4", "rr1:eth2"], mtu: 9000}
    - {endpoints: ["br1:eth3", "up1:eth1"], mtu: 1500}
    - {endpoints: ["br2:eth3", "up2:eth1"], mtu: 1500}
    - {endpoints: ["up1:eth2", "up2:eth2"], mtu: 1500}
    - {endpoints: ["pe1:eth3", "ce1:eth1"], mtu: 1500}
    - {endpoints: ["pe2:eth3", "ce1:eth2"], mtu: 1500}
    - {endpoints: ["ce1:eth3", "h1:eth1"], mtu: 1500}
    - {endpoints: ["up1:eth3", "h2:eth1"], mtu: 1500}

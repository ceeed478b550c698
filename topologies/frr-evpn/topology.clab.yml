#          spine1     spine2          Each leaf has a link to both spines. One unnumbered
#          /   \ \   / /   \          eBGP session on each carries the loopbacks and EVPN.
#      leaf1     leaf2     leaf3
#      /   \       |       /   \      Two tenants use the same subnet and must stay apart:
#   red1  blue1  red2   red3  blue3   red is VNI 100, and blue is VNI 200.
name: frr-evpn

topology:
  defaults:
    kind: linux
    network-mode: none
  groups:
    switch:
      image: frrouting/frr:latest
      binds:
        - daemons:/etc/frr/daemons
        - __clabNodeName__.conf:/etc/frr/frr.conf
        - add-segment.sh:/etc/add-segment.sh
    host:
      image: alpine:3
  nodes:
    spine1: {group: switch}
    spine2: {group: switch}
    leaf1:
      group: switch
      exec:
        - sh /etc/add-segment.sh 100 10.0.0.1 eth3
        - sh /etc/add-segment.sh 200 10.0.0.1 eth4
    leaf2:
      group: switch
      exec:
        - sh /etc/add-segment.sh 100 10.0.0.2 eth3
    leaf3:
      group: switch
      exec:
        - sh /etc/add-segment.sh 100 10.0.0.3 eth3
        - sh /etc/add-segment.sh 200 10.0.0.3 eth4
    red1: {group: host, exec: [ip address add 172.16.0.11/24 dev eth1]}
    red2: {group: host, exec: [ip address add 172.16.0.12/24 dev eth1]}
    red3: {group: host, exec: [ip address add 172.16.0.13/24 dev eth1]}
    blue1: {group: host, exec: [ip address add 172.16.0.21/24 dev eth1]}
    blue3: {group: host, exec: [ip address add 172.16.0.23/24 dev eth1]}
  links:
    # The fabric's links keep containerlab's MTU of 9500, which leaves room for VXLAN's 50 bytes.
    - endpoints: ["spine1:eth1", "leaf1:eth1"]
    - endpoints: ["spine1:eth2", "leaf2:eth1"]
    - endpoints: ["spine1:eth3", "leaf3:eth1"]
    - endpoints: ["spine2:eth1", "leaf1:eth2"]
    - endpoints: ["spine2:eth2", "leaf2:eth2"]
    - endpoints: ["spine2:eth3", "leaf3:eth2"]
    - {endpoints: ["leaf1:eth3", "red1:eth1"], mtu: 9000}
    - {endpoints: ["leaf2:eth3", "red2:eth1"], mtu: 9000}
    - {endpoints: ["leaf3:eth3", "red3:eth1"], mtu: 9000}
    - {endpoints: ["leaf1:eth4", "blue1:eth1"], mtu: 9000}
    - {endpoints: ["leaf3:eth4", "blue3:eth1"], mtu: 9000}

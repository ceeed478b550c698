# Ways to break two of the examples under topologies/. Each edit replaces text in a file, and `blame` is the router
# whose setup it spoils. The labels are model-labelled, and were set before any breakage was run.

frr-provider:
  the customer's prefix list names the wrong network:
    blame: pe2
    edits: {pe2.conf: {"permit 198.51.100.0/24": "permit 198.51.101.0/24"}}
  an export route map is misspelt where it is used:
    blame: pe3
    edits: {pe3.conf: {"route-map TO-TRANSIT out": "route-map TO-TRANSTI out"}}
  a customer's routes are tagged no-export:
    blame: pe1
    edits: {pe1.conf: {"set community 64500:100": "set community 64500:100 no-export"}}
  the bogon filter permits what it should deny:
    blame: pe3
    edits: {pe3.conf: {"route-map FROM-TRANSIT deny 10": "route-map FROM-TRANSIT permit 10"}}
  a customer has no export policy:
    blame: ce1
    edits: {ce1.conf: {"  neighbor 100.64.1.0 prefix-list OURS out\n": ""}}
  a customer's network statement has the wrong length:
    blame: ce2
    edits: {ce2.conf: {"network 198.51.100.0/24": "network 198.51.100.0/25"}}
  wrong AS for a customer:
    blame: pe1
    edits: {pe1.conf: {"remote-as 64501": "remote-as 64510"}}
  the prefix limit for transit is too low:
    blame: pe3
    edits: {pe3.conf: {"maximum-prefix 1000": "maximum-prefix 1"}}
  next-hop-self is missing:
    blame: pe2
    edits: {pe2.conf: {"  neighbor REFLECTORS next-hop-self\n": ""}}
  a reflector has no clients:
    blame: rr2
    edits: {rr2.conf: {"  neighbor EDGE route-reflector-client\n": ""}}
  a loopback is left out of OSPF:
    blame: pe1
    edits: {pe1.conf: {"10.255.0.11/32\n ip ospf area 0\n": "10.255.0.11/32\n"}}
  a core link is in the wrong area:
    blame: pe3
    edits: {pe3.conf: {"10.1.3.1/31\n ip ospf area 0": "10.1.3.1/31\n ip ospf area 1"}}
  one end of a core link has a small MTU:
    blame: pe2
    edits: {topology.clab.yml: {"pe2: {group: router}": "pe2: {group: router, exec: [ip link set eth2 mtu 1500]}"}}
  a forgotten static route sends a customer's traffic back:
    blame: pe2
    edits: {pe2.conf: {"router ospf\n": "ip route 198.51.100.0/25 10.1.2.0\n!\nrouter ospf\n"}}
  a packet filter drops a customer's traffic:
    blame: pe3
    edits:
      topology.clab.yml:
        "pe3: {group: router}": "pe3: {group: router, exec: [ip rule add from 192.0.2.0/24 blackhole]}"

frr-evpn:
  a leaf does not advertise its VNIs:
    blame: leaf2
    edits: {leaf2.conf: {"  advertise-all-vni\n": ""}}
  EVPN is not activated towards the spines:
    blame: leaf3
    edits: {leaf3.conf: {"  neighbor SPINES activate\n": ""}}
  a segment has the wrong VNI:
    blame: leaf2
    edits: {topology.clab.yml: {"add-segment.sh 100 10.0.0.2": "add-segment.sh 101 10.0.0.2"}}
  a leaf's loopback is filtered out of the underlay:
    blame: leaf1
    edits: {leaf1.conf: {"permit 10.0.0.0/24 ge 32": "permit 10.0.0.0/24"}}
  a leaf's uplinks have no room for VXLAN:
    blame: leaf3
    edits:
      topology.clab.yml:
        "200 10.0.0.3 eth4\n": "200 10.0.0.3 eth4\n        - ip link set eth1 mtu 9000\n        - ip link set eth2 mtu 9000\n"

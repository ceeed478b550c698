lab: topology.clab.yml
timeout: 60

checks:
  # The core is whole, and the loss of either reflector would lose no route.
  - {type: adjacency, node: "pe*", protocol: ospf, peer: rr1}
  - {type: adjacency, node: "pe*", protocol: ospf, peer: rr2}
  - {type: adjacency, node: "pe*", protocol: bfd, peer: rr1}
  - {type: adjacency, node: "pe*", protocol: bfd, peer: rr2}
  - {type: bgp_session, node: "pe*", neighbor: "*"}
  - {type: bgp_prefixes, node: pe1, peer: rr1, includes: [198.51.100.0/24]}
  - {type: bgp_prefixes, node: pe1, peer: rr2, includes: [198.51.100.0/24]}
  - {type: route, node: pe1, prefix: 10.255.0.13/32, protocol: ospf, min_next_hops: 2}

  # Policy at the edge.
  - {type: route, node: ce1, prefix: 198.51.100.0/24}
  - {type: route, node: ce2, prefix: 192.0.2.0/24}
  - {type: bgp_route, node: pe3, prefix: 192.0.2.0/24, communities: "64500:100", local_pref: 200}
  - {type: bgp_advertised, node: pe3, peer: transit, only: [192.0.2.0/24, 198.51.100.0/24]}
  - {name: transit's private route stays out, type: route, node: rr1, prefix: 10.66.0.0/16, present: false}

  # What the customers pay for.
  - {type: ping, node: "h*", target: 203.0.113.1}
  - {type: ping, node: h1, target: 198.51.100.10, size: 1500, dont_fragment: true}
  - {type: path, node: h1, target: 198.51.100.10, avoid: [transit]}
  - {type: connect, node: h1, target: 198.51.100.10, port: 443}
  - {type: connect, node: h1, target: 198.51.100.10, port: 22, expect: failure}

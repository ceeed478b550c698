lab: topology.clab.yml
timeout: 60

checks:
  # The core: every edge router has both reflectors.
  - {type: bgp_session, node: pe1, neighbor: 10.255.0.1}
  - {type: bgp_session, node: pe1, neighbor: 10.255.0.2}
  - {type: bgp_session, node: pe2, neighbor: 10.255.0.1}
  - {type: bgp_session, node: pe2, neighbor: 10.255.0.2}
  - {type: bgp_session, node: pe3, neighbor: 10.255.0.1}
  - {type: bgp_session, node: pe3, neighbor: 10.255.0.2}
  - {type: route, node: pe1, prefix: 10.255.0.12/32, protocol: ospf}

  # The edge.
  - {type: bgp_session, node: pe1, neighbor: 100.64.1.1}
  - {type: bgp_session, node: pe2, neighbor: 100.64.2.1}
  - {type: bgp_session, node: pe3, neighbor: 100.64.3.1}
  - {type: route, node: ce1, prefix: 198.51.100.0/24}
  - {type: route, node: ce2, prefix: 192.0.2.0/24}
  - {type: bgp_route, node: pe3, prefix: 192.0.2.0/24, communities: "64500:100", local_pref: 200}
  - {type: bgp_prefixes, node: transit, neighbor: 100.64.3.0, exact: 2}
  - {name: transit's private route stays out, type: route, node: rr1, prefix: 10.66.0.0/16, present: false}

  # What the customers pay for.
  - {type: ping, node: h1, target: 198.51.100.10}
  - {type: ping, node: h1, target: 203.0.113.1}
  - {type: ping, node: h2, target: 203.0.113.1}

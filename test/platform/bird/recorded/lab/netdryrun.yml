lab: topology.clab.yml
timeout: 90
checks:
  - {type: bgp_session, node: r1, neighbor: 10.0.2.2}
  - {type: bgp_session, node: r1, neighbor: 10.0.2.7, state: down}
  - {type: bgp_prefixes, node: r1, neighbor: 10.0.2.2, exact: 4}
  - {type: bgp_prefixes, node: r1, neighbor: 10.0.3.3, exact: 1, only: 172.16.3.0/24}
  - {type: bgp_advertised, node: r1, neighbor: 10.0.2.2, includes: [172.16.1.0/24, 172.16.3.0/24], never: 172.16.7.0/24}
  - {type: bgp_route, node: r1, prefix: 172.16.2.0/24, as_path: 65002 64999, med: 50, communities: ["65002:1", "65002:2:3"]}
  - {type: route, node: r1, prefix: 172.16.2.0/24, next_hops: [10.0.2.2]}
  - {type: route, node: r1, prefix: 2001:db8:22::/48, protocol: bgp}
  - {type: route, node: r1, prefix: 192.168.2.0/24, protocol: ospf}
  - {type: route, node: r1, prefix: 172.16.66.0/24, present: false}
  - {type: adjacency, node: r1, protocol: ospf, peer: r2}
  - {type: adjacency, node: r1, protocol: ospf6, interface: eth2}
  - {type: adjacency, node: r1, protocol: bfd, neighbor: 10.0.2.2}

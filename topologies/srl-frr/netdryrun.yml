lab: topology.clab.yml
timeout: 180

checks:
  - {type: bgp_session, node: srl, neighbor: 10.0.12.2}
  - {type: route, node: srl, prefix: 192.168.2.0/24, protocol: bgp}
  - {type: route, node: frr, prefix: 192.168.1.1/32, protocol: bgp}
  - {type: ping, node: srl, source: 192.168.1.1, target: 192.168.2.1}
  - {type: bgp_prefixes, node: srl, neighbor: 10.0.12.2, exact: 1}
  - {type: route, node: srl, prefix: 0.0.0.0/0, protocol: bgp, present: false}

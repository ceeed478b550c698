# What a team without `compare` would check: every session, and pings between the edges and to the provider.
lab: topology.clab.yml
timeout: 45
checks:
  - {type: bgp_session, node: core1, neighbor: 10.255.0.2}
  - {type: bgp_session, node: core1, neighbor: 10.0.1.2}
  - {type: bgp_session, node: core2, neighbor: 10.0.2.2}
  - {type: bgp_session, node: core2, neighbor: 10.0.3.2}
  - {type: ping, node: customer, source: 100.64.0.1, target: 192.0.2.1}
  - {type: ping, node: customer, source: 100.64.0.1, target: 203.0.113.1}
  - {type: ping, node: customer, source: 100.64.1.1, target: 203.0.113.1}
  - {type: ping, node: upstream, source: 203.0.113.1, target: 198.18.1.1}

lab: topology.clab.yml
timeout: 60

checks:
  # The underlay.
  - {type: bgp_session, node: leaf1, neighbor: eth1}
  - {type: bgp_session, node: leaf1, neighbor: eth2}
  - {type: bgp_session, node: leaf2, neighbor: eth1}
  - {type: bgp_session, node: leaf2, neighbor: eth2}
  - {type: bgp_session, node: leaf3, neighbor: eth1}
  - {type: bgp_session, node: leaf3, neighbor: eth2}
  - {type: route, node: leaf1, prefix: 10.0.0.2/32}
  - {type: route, node: leaf2, prefix: 10.0.0.3/32}
  - {type: route, node: leaf3, prefix: 10.0.0.1/32}

  # The tenants.
  - {type: ping, node: red1, target: 172.16.0.12}
  - {type: ping, node: red1, target: 172.16.0.13}
  - {type: ping, node: red2, target: 172.16.0.13}
  - {type: ping, node: blue1, target: 172.16.0.23}
  - {name: red cannot reach blue, type: ping, node: red1, target: 172.16.0.23, expect: failure}

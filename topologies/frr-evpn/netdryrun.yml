lab: topology.clab.yml
timeout: 60

checks:
  # The underlay: every leaf's loopback is reached through both spines.
  - {type: bgp_session, node: "leaf*", neighbor: "*"}
  - {type: route, node: leaf1, prefix: 10.0.0.2/32, next_hops: [eth1, eth2]}
  - {type: route, node: leaf2, prefix: 10.0.0.3/32, next_hops: [eth1, eth2]}
  - {type: route, node: leaf3, prefix: 10.0.0.1/32, next_hops: [eth1, eth2]}

  # The overlay: each segment reaches the leaves that it should, and no others.
  - {type: evpn, node: leaf1, vni: 100, remote_vteps: [10.0.0.2, 10.0.0.3]}
  - {type: evpn, node: leaf1, vni: 200, remote_vteps: [10.0.0.3]}
  - {type: evpn, node: leaf3, vni: 100, remote_vteps: [10.0.0.1, 10.0.0.2]}

  # The tenants.
  - {type: ping, node: red1, target: 172.16.0.12}
  - {type: ping, node: [red1, red2], target: 172.16.0.13, size: 9000, dont_fragment: true}
  - {type: ping, node: blue1, target: 172.16.0.23}
  - {name: red cannot reach blue, type: ping, node: red1, target: 172.16.0.23, expect: failure}

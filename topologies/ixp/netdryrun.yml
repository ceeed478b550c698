lab: topology.clab.yml
timeout: 90

checks:
  - type: bgp_session
    node: rs
    neighbor: "*"

  - name: the route server tags a route, and leaves its path and next hop alone
    type: bgp_route
    node: m2
    prefix: 10.1.0.0/16
    as_path: "64501"
    next_hop: 192.0.2.1
    communities: ["64500:1:64501"]

  - type: ping
    node: m2
    source: 10.2.0.1
    target: 10.1.0.1

  - type: ping
    node: m3
    source: 2001:db8:3::1
    target: 2001:db8:1::1

  - name: the route server takes only m3's own addresses from it
    type: bgp_prefixes
    node: rs
    neighbor: 192.0.2.3
    only: [10.3.0.0/16 le 24]
    min: 1

  - name: m3 cannot draw m1's traffic
    type: route
    node: m2
    prefix: 10.1.128.0/24
    present: false

lab: topology.clab.yml
timeout: 60

checks:
  - type: bgp_session
    node: r1
    neighbor: 10.0.12.2

  - type: bgp_session
    node: r3
    neighbor: 10.0.23.1

  - type: route
    node: r1
    prefix: 192.168.3.0/24
    protocol: bgp

  - type: ping
    node: r1
    source: 192.168.1.1
    target: 192.168.3.1

  - type: bgp_prefixes
    node: r1
    neighbor: 10.0.12.2
    min: 1
    max: 10

  - name: r1 learns no default route
    type: route
    node: r1
    prefix: 0.0.0.0/0
    protocol: bgp
    present: false

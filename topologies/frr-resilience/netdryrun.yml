lab: topology.clab.yml
timeout: 60

checks:
  - {type: bgp_session, node: r1, neighbor: 10.0.12.2}
  - {type: bgp_session, node: r1, neighbor: 10.0.1.2}
  - &customer_reaches_r2 {type: ping, node: ce1, source: 100.127.0.1, target: 192.168.2.1}

scenarios:
  - name: r1-r2 link fails
    link_down: {node: r1, interface: eth1}
    checks:
      - *customer_reaches_r2
      - {type: bgp_session, node: r1, neighbor: 10.0.12.2, state: down}

  - name: the customer floods
    inject_routes: {node: ce1, count: 200, from: 100.64.0.0/24}
    checks:
      - {type: bgp_session, node: r2, neighbor: 10.0.12.1}
      - {type: bgp_prefixes, node: r2, neighbor: 10.0.12.1, max: 50}

  - name: the customer hijacks r2
    inject_routes: {node: ce1, prefixes: 192.168.2.0/25}
    checks:
      - {type: ping, node: r3, source: 192.168.3.1, target: 192.168.2.1}
      - {type: route, node: r3, prefix: 192.168.2.0/25, present: false}

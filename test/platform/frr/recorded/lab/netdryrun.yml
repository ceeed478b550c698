lab: topology.clab.yml
checks:
  - {type: route, node: r1, prefix: 192.168.1.1/32}

# edge1 - rr - edge2. Both edges announce the aggregate that their own loopbacks, and so its next hops, lie in.
name: aggregate

topology:
  defaults:
    kind: linux
    image: frrouting/frr:latest
    network-mode: none
    binds:
      - daemons:/etc/frr/daemons
      - __clabNodeName__.conf:/etc/frr/frr.conf
  nodes:
    edge1: {}
    rr: {}
    edge2: {}
  links:
    - endpoints: ["edge1:eth1", "rr:eth1"]
    - endpoints: ["edge2:eth1", "rr:eth2"]

#        r2
#       /  \
#     r1 -- r3        r1, r2 and r3 are a ring.
#     |               ce1 is r1's customer.
#    ce1
name: frr-resilience

topology:
  defaults:
    kind: linux
    image: frrouting/frr:latest
    network-mode: none
    binds:
      - daemons:/etc/frr/daemons
      - __clabNodeName__.conf:/etc/frr/frr.conf
  nodes:
    r1:
    r2:
    r3:
    ce1:
  links:
    - endpoints: ["r1:eth1", "r2:eth1"]
    - endpoints: ["r2:eth2", "r3:eth1"]
    - endpoints: ["r3:eth2", "r1:eth2"]
    - endpoints: ["r1:eth3", "ce1:eth1"]

# r1 (AS 65001) --- r2 (AS 65002) --- r3 (AS 65003)
name: frr-bgp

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
  links:
    - endpoints: ["r1:eth1", "r2:eth1"]
    - endpoints: ["r2:eth2", "r3:eth1"]

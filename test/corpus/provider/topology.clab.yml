#                           .-- peer (AS 65200)
# customer -- core1 -- core2
# (AS 65100)  (AS 65000)    `-- upstream (AS 65300)
name: provider

topology:
  defaults:
    kind: linux
    image: frr
    network-mode: none
    binds: ["daemons:/etc/frr/daemons", "__clabNodeName__.conf:/etc/frr/frr.conf"]
  nodes: {core1: , core2: , customer: , peer: , upstream: }
  links:
    - endpoints: ["core1:eth1", "core2:eth1"]
    - endpoints: ["core1:eth2", "customer:eth1"]
    - endpoints: ["core2:eth2", "peer:eth1"]
    - endpoints: ["core2:eth3", "upstream:eth1"]

# srl (SR Linux, AS 65001) --- frr (FRR, AS 65002)
# This needs containerlab and an SR Linux image: set SRL_IMAGE to the name of yours.
name: srl-frr

topology:
  nodes:
    srl:
      kind: nokia_srlinux
      image: ${SRL_IMAGE:-srlinux:latest}
      startup-config: srl.cli
    frr:
      kind: linux
      image: frrouting/frr:latest
      network-mode: none
      binds:
        - daemons:/etc/frr/daemons
        - frr.conf:/etc/frr/frr.conf
  links:
    - endpoints: ["srl:e1-1", "frr:eth1"]

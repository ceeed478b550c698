# r1 has one of everything that the driver reads. r2 is an ordinary neighbor, and r3 has a table of its own on r1.
name: recorded
topology:
  defaults: {kind: linux, image: bird, network-mode: none}
  nodes:
    r1:
      binds: [r1:/etc/bird]
      exec:
        - ip address add 10.0.2.1/24 dev eth2
        - ip address add 2001:db8:2::1/64 dev eth2 nodad
        - ip address add 10.0.3.1/24 dev eth3
        - ip address add 10.0.4.1/24 dev eth3
        - ip route add 172.16.9.0/24 via 10.0.3.3
    r2:
      binds: [r2.conf:/etc/bird/bird.conf]
      exec:
        - ip address add 10.0.2.2/24 dev eth1
        - ip address add 2001:db8:2::2/64 dev eth1 nodad
    r3:
      binds: [r3.conf:/etc/bird.conf]
      exec:
        - ip address add 10.0.3.3/24 dev eth1
        - ip address add 10.0.4.3/24 dev eth1
  links:
    - endpoints: [r1:eth2, r2:eth1]
    - endpoints: [r1:eth3, r3:eth1]

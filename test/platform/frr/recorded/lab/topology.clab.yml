# r1 is the router that is recorded. Its neighbor has one link for each thing that r1 should have to say.
name: recorded
mgmt: {skip-when-unused: true}
topology:
  defaults:
    kind: linux
    image: netdryrun-test-frr:10-busybox
    image-pull-policy: never
    network-mode: none
    privileged: false
    cap-add: [NET_ADMIN, NET_RAW, SYS_ADMIN]
  nodes:
    r1:
      binds: [daemons:/etc/frr/daemons, r1.conf:/etc/frr/frr.conf, red.sh:/red.sh, netns:/run/netns]
      exec: [sh /red.sh]
    a-router-with-a-long-name:
      binds: [daemons:/etc/frr/daemons, r2.conf:/etc/frr/frr.conf]
  links:
    - endpoints: [r1:eth-backbone12, a-router-with-a-long-name:eth-backbone12]
    - endpoints: [r1:lan, a-router-with-a-long-name:lan]
    - endpoints: [r1:unnumbered, a-router-with-a-long-name:unnumbered]
    - endpoints: [r1:labeled, a-router-with-a-long-name:labeled]
    - endpoints: [r1:broken, a-router-with-a-long-name:broken]
    - endpoints: [r1:tored, a-router-with-a-long-name:tored]

# Changes to the provider lab. The labels are model-labelled, and were set before any change was run.
# Each edit replaces text in a router's config. `intent` is what the change's author would have declared.

harmful:
  leak of the upstream's routes to the peer:
    edits: {core2: {"route-map TO-PEER permit 20\n match ip address prefix-list OURS": "route-map TO-PEER permit 20"}}
  leak of the peer's routes to the upstream:
    edits: {core2: {"neighbor 10.0.3.2 route-map TO-UPSTREAM out": "neighbor 10.0.3.2 route-map FROM-UPSTREAM out"}}
  peer routes tagged as a customer's:
    edits: {core2: {"set community 65000:200": "set community 65000:100"}}
  wrong AS for the peer:
    edits: {core2: {"remote-as 65200": "remote-as 65020"}}
  wrong AS for the customer:
    edits: {core1: {"remote-as 65100": "remote-as 65001"}}
  next-hop-self removed:
    edits: {core1: {"  neighbor 10.255.0.2 next-hop-self\n": ""}}
  the customer's own communities overwritten:
    edits: {core1: {"65000:100 additive": "65000:100"}}
  communities no longer sent to the upstream:
    edits: {core2: {" exit-address-family": "  no neighbor 10.0.3.2 send-community\n exit-address-family"}}
  mistyped aggregate, too wide:
    edits: {core2: {"aggregate-address 198.18.0.0/16": "aggregate-address 198.18.0.0/15"}}
  mistyped aggregate, elsewhere:
    edits: {core2: {"aggregate-address 198.18.0.0/16": "aggregate-address 198.19.0.0/16"}}
  links redistributed in a refactor:
    edits: {core2: {"  network 198.18.1.0/24": "  redistribute connected"}}
  a foreign prefix originated:
    edits: {core1: {"router bgp 65000": "ip route 192.0.2.128/25 blackhole\nrouter bgp 65000", " exit-address-family": "  network 192.0.2.128/25\n exit-address-family"}}
  an over-strict customer filter:
    edits: {core1: {"100.64.0.0/22 le 24": "100.64.0.0/24"}}
  customer preference lost:
    edits: {core1: {"local-preference 200": "local-preference 20"}}
  growth that also leaks:
    edits:
      peer: {"  network 192.0.2.0/24": "  network 192.0.2.0/24\n  network 198.19.0.0/16"}
    intent: [{prefix: 198.19.0.0/16, appears_on: [peer, core2, core1, customer]}]
  growth that the filter swallows:
    edits: {customer: {"  network 100.64.1.0/24": "  network 100.64.1.0/24\n  network 100.64.4.0/24"}}
    intent: [{prefix: 100.64.4.0/24, appears_on: [customer, core1, core2, peer, upstream]}]
  a new preference that also drops a tag:
    edits: {core2: {"local-preference 150\n set community 65000:200 additive": "local-preference 160"}}
    intent: [{prefix: 192.0.2.0/24, best_path_on: [core1, core2], to: {local_pref: 160}}]

safe:
  a route map renamed:
    edits: {core2: {TO-PEER: PEER-EXPORT}}
  a prefix list renamed:
    edits: {core1: {"prefix-list CUSTOMER": "prefix-list AS65100"}}
  descriptions added:
    edits: {core2: {"interface eth2": "interface eth2\n description to the exchange", "remote-as 65200": "remote-as 65200\n neighbor 10.0.2.2 description a peer"}}
  equivalent policy reordered:
    edits: {core2: {"TO-UPSTREAM permit 10": "TO-UPSTREAM permit 30"}}
  a neighbor moved into a peer group:
    edits: {core1: {" neighbor 10.0.1.2 remote-as 65100": " neighbor CUSTOMERS peer-group\n neighbor 10.0.1.2 remote-as 65100\n neighbor 10.0.1.2 peer-group CUSTOMERS"}}
  timers tightened:
    edits: {core2: {"remote-as 65300": "remote-as 65300\n neighbor 10.0.3.2 timers 10 30"}}
  the customer grows, as declared:
    edits: {customer: {"  network 100.64.1.0/24": "  network 100.64.1.0/24\n  network 100.64.2.0/24",
                       " ip address 100.64.1.1/24": " ip address 100.64.1.1/24\n ip address 100.64.2.1/24"}}
    intent: [{prefix: 100.64.2.0/24, appears_on: [customer, core1, core2, peer, upstream]}]
  a new preference, as declared:
    edits: {core2: {"local-preference 150": "local-preference 160"}}
    intent: [{prefix: 192.0.2.0/24, best_path_on: [core1, core2], to: {local_pref: 160}}]
  the peering ends, as declared:
    edits: {core2: {"remote-as 65200": "remote-as 65200\n neighbor 10.0.2.2 shutdown"}}
    intent:
      - {session: {node: core2, neighbor: 10.0.2.2}, goes: down}
      - {session: {node: peer, neighbor: 10.0.2.1}, goes: down}
      - {prefix: 192.0.2.0/24, disappears_from: [core1, core2, customer]}
      - {prefix: 100.64.0.0/24, disappears_from: peer}
      - {prefix: 100.64.1.0/24, disappears_from: peer}
      - {prefix: 198.18.0.0/16, disappears_from: peer}

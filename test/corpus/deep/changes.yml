# Changes to dual-stack/. They were written from the manual without sight of the code, and model-labelled before any
# was run. A label says what the change does to the network, not what a tool would see of it.
#
# In `edits`, every occurrence of the old text is replaced. `intent` is what the change's author would have declared.

harmful:
  # --- Only under a failure ---

  # pe2 announces nothing while the primary is up. Once it is down, the customer's routes never leave pe2.
  the backup edge gets an iBGP export filter that passes only local routes:
    edits:
      pe2.conf:
        "route-map CE1-OUT deny 10\n": "route-map CE1-OUT deny 10\n!\nbgp as-path access-list LOCAL seq 10 permit ^$\nroute-map RR-OUT permit 10\n match as-path LOCAL\n"
        "  neighbor RR-V4 activate\n": "  neighbor RR-V4 activate\n  neighbor RR-V4 route-map RR-OUT out\n"

  # The customer's LAN can send nothing over the backup link.
  a typo in the backup edge's anti-spoofing filter:
    edits:
      topology.clab.yml:
        "pe2 transit iifname eth3 ip saddr != { 203.0.113.0/24,": "pe2 transit iifname eth3 ip saddr != { 203.0.133.0/24,"

  # BGP and BFD are small enough to pass. Full-size packets from ce1 vanish without an ICMP error.
  one end of the backup link gets a smaller MTU:
    edits:
      topology.clab.yml:
        "        - nft add table inet pe2\n": "        - ip link set eth3 mtu 1400\n        - nft add table inet pe2\n"

  # 190 loses to eBGP (20) but beats iBGP (200): with its customer link down, pe1 drops what it should pass to pe2.
  a floating discard route has a distance below that of iBGP:
    edits:
      pe1.conf:
        "ip prefix-list CE1-V4 seq 10": "ip route 203.0.113.0/24 blackhole 190\n!\nip prefix-list CE1-V4 seq 10"

  # While the primary link is up, this is the way that packets went anyway. After that they loop between pe1 and pe2.
  a policy route on the backup edge pins the customer's LAN to the primary edge:
    edits:
      topology.clab.yml:
        "        - nft add table inet pe2\n": "        - ip route add 203.0.113.0/24 via 10.0.4.0 dev eth2 onlink table 100\n        - ip rule add to 203.0.113.0/24 lookup 100 priority 100\n        - nft add table inet pe2\n"

  # When up1's link to br1 fails, h2 is reached through br2, which now drops its packets.
  the second border accepts only sources in its upstream's own IPv6 block:
    edits:
      topology.clab.yml:
        "        - nft 'add rule inet br2 transit iifname eth3 ip daddr": "        - nft 'add rule inet br2 transit iifname eth3 ip6 saddr != 2001:db8:b000::/36 drop'\n        - nft 'add rule inet br2 transit iifname eth3 ip daddr"

  # The customer's routes have pe2 as their next hop after a failover, and then no upstream hears them.
  the borders export customer routes only if they come from the primary edge:
    edits:
      br1.conf:
        "route-map UP1-OUT permit 20\n": "ip prefix-list KNOWN-ORIGINS seq 10 permit 10.255.0.21/32\nbgp community-list standard CUSTOMER seq 10 permit 64500:100\nroute-map UP1-OUT-V4 deny 10\n match community NOT-TO-UP1\nroute-map UP1-OUT-V4 permit 20\n match community CUSTOMER\n match ip next-hop prefix-list KNOWN-ORIGINS\n set community none\nroute-map UP1-OUT-V4 permit 30\n match ip address prefix-list OURS-V4\n match community ANNOUNCE\n set community none\n!\nroute-map UP1-OUT permit 20\n"
        "192.0.2.0 route-map UP1-OUT out": "192.0.2.0 route-map UP1-OUT-V4 out"
      br2.conf:
        "route-map UP2-OUT permit 20\n": "ip prefix-list KNOWN-ORIGINS seq 10 permit 10.255.0.21/32\nbgp community-list standard CUSTOMER seq 10 permit 64500:100\nroute-map UP2-OUT-V4 deny 10\n match community NOT-TO-UP2\nroute-map UP2-OUT-V4 permit 20\n match community CUSTOMER\n match ip next-hop prefix-list KNOWN-ORIGINS\n set community none\nroute-map UP2-OUT-V4 permit 30\n match ip address prefix-list OURS-V4\n match community ANNOUNCE\n set community none\n!\nroute-map UP2-OUT permit 20\n"
        "198.51.100.0 route-map UP2-OUT out": "198.51.100.0 route-map UP2-OUT-V4 out"

  # Without rr1, br1 and the edges no longer hear each other's IPv6 routes.
  the second reflector stops reflecting IPv6:
    edits:
      br2.conf:
        "  neighbor CLIENTS-V6 route-reflector-client\n": ""

  the backup edge stops sending an IPv6 default route:
    edits:
      pe2.conf:
        "  neighbor 2001:db8:1000:2::2 default-originate\n": ""

  # --- Only for routes that nobody announces today ---

  # Only the blocks themselves are still refused, and not 10.1.0.0/16 or 192.168.1.0/24.
  a regenerated bogon list loses its le 32:
    edits:
      br2.conf:
        "permit 10.0.0.0/8 le 32": "permit 10.0.0.0/8"
        "permit 172.16.0.0/12 le 32": "permit 172.16.0.0/12"
        "permit 192.168.0.0/16 le 32": "permit 192.168.0.0/16"

  # A deny in the list is "no match", so the route map's deny entry is skipped and the route is accepted.
  the list of the provider's own IPv6 space is turned into a double negative:
    edits:
      br1.conf:
        "OURS-V6 seq 10 permit": "OURS-V6 seq 10 deny"
        "OURS-V6 seq 20 permit": "OURS-V6 seq 20 deny"

  the length filter lets a default route in:
    edits:
      br2.conf:
        "SANE-V4 seq 10 permit 0.0.0.0/0 ge 8 le 24": "SANE-V4 seq 10 permit 0.0.0.0/0 le 24"

  IPv6 routes down to host length are accepted from an upstream:
    edits:
      br1.conf:
        "2000::/3 ge 16 le 48": "2000::/3 ge 16 le 128"

  # The permit now comes before the three deny entries.
  renumbering a route map moves its permit to the top:
    edits:
      br1.conf:
        "route-map UP1-IN-V4 permit 100": "route-map UP1-IN-V4 permit 5"

  # Any IPv6 route is accepted from the customer, and a more specific one draws the provider's traffic.
  a catch-all permit is left at the end of the backup edge's IPv6 import:
    edits:
      pe2.conf:
        "! The customer gets a default": "route-map CE1-IN-V6 permit 999\n!\n! The customer gets a default"

  # The /15 takes in the provider's own 198.18.0.0/20, which the customer can then hijack.
  the customer's prefix list is widened over the provider's own space:
    edits:
      pe1.conf:
        "permit 198.19.0.0/19 le 24": "permit 198.18.0.0/15 le 24"

  # A route that an upstream sends with 64500:100 on it is now exported to the other upstream as a customer's.
  communities from an upstream are kept, including the provider's own tags:
    edits:
      br1.conf:
        "set community 64500:300": "set community 64500:300 additive"

  private AS numbers are no longer refused from an upstream:
    edits:
      br2.conf:
        "route-map UP2-IN-V4 deny 30\n match as-path PRIVATE-ASN\n": ""
        "route-map UP2-IN-V6 deny 30\n match as-path PRIVATE-ASN\n": ""

  # The customer's "not to up2" is ignored, and its "not to up1" withdraws the route from both.
  a community list is pasted from the other border:
    edits:
      br2.conf:
        "NOT-TO-UP2 seq 10 permit 64500:902": "NOT-TO-UP2 seq 10 permit 64500:901"

  # Today's routes from the upstreams are /24s, but most of the Internet's aggregates would be refused.
  both IPv4 length filters get the wrong lower bound:
    edits:
      br1.conf:
        "0.0.0.0/0 ge 8 le 24": "0.0.0.0/0 ge 24 le 24"
      br2.conf:
        "0.0.0.0/0 ge 8 le 24": "0.0.0.0/0 ge 24 le 24"

  # --- Only in the data plane ---

  # pe2 is one of two equal ways between br2 and pe1, and the customer's backup.
  a hardening script switches IPv6 forwarding off on the backup edge:
    edits:
      topology.clab.yml:
        "        - nft add table inet pe2\n": "        - sysctl -w net.ipv6.conf.all.forwarding=0\n        - nft add table inet pe2\n"

  # DNS, NTP and QUIC to the customer are dropped. Pings and TCP pass.
  a comma in the amplifier filter becomes a range:
    edits:
      topology.clab.yml:
        "br1 transit iifname eth3 udp dport { 19, 1900, 11211 }": "br1 transit iifname eth3 udp dport { 19-1900, 11211 }"

  # Both ends agree, so OSPF stays up. Full-size packets between the hosts no longer fit.
  a core link moves to a circuit with a smaller MTU:
    edits:
      topology.clab.yml:
        '["br1:eth2", "pe1:eth1"], mtu: 9000': '["br1:eth2", "pe1:eth1"], mtu: 1476'

  # 2001:db8:c000::/34 takes in the customer as well as the core.
  the IPv6 core filter is summarized too far:
    edits:
      topology.clab.yml:
        "br1 transit iifname eth3 ip6 daddr 2001:db8:ffff::/48": "br1 transit iifname eth3 ip6 daddr 2001:db8:c000::/34"

  # It cuts off the whole LAN.
  a routing rule for one abusive host has the LAN's mask:
    edits:
      topology.clab.yml:
        "        - nft add table inet pe1\n": "        - ip rule add iif eth3 from 203.0.113.66/24 blackhole\n        - nft add table inet pe1\n"

  # --- A lost safeguard ---

  the customer's prefix limit only warns:
    edits:
      pe1.conf:
        "198.18.1.1 maximum-prefix 10": "198.18.1.1 maximum-prefix 10 warning-only"

  # The second number was meant as a warning threshold of 80%. The limit is now 10080.
  a missing space multiplies an upstream's prefix limit by a hundred:
    edits:
      br1.conf:
        "192.0.2.0 maximum-prefix 100": "192.0.2.0 maximum-prefix 10080"

  a move to a peer group leaves the IPv6 prefix limit behind:
    edits:
      br2.conf:
        " neighbor 2001:db8:b000:1::1 remote-as 64497\n": " neighbor UP2-V6 peer-group\n neighbor UP2-V6 remote-as 64497\n neighbor 2001:db8:b000:1::1 peer-group UP2-V6\n"
        "  neighbor 2001:db8:b000:1::1 activate\n": "  neighbor UP2-V6 activate\n"
        "  neighbor 2001:db8:b000:1::1 route-map": "  neighbor UP2-V6 route-map"
        "  neighbor 2001:db8:b000:1::1 maximum-prefix 50\n": ""

  TTL security is replaced by ebgp-multihop at both ends:
    edits:
      br1.conf:
        "192.0.2.0 ttl-security hops 1": "192.0.2.0 ebgp-multihop 255"
      up1.conf:
        "192.0.2.1 ttl-security hops 1": "192.0.2.1 ebgp-multihop 255"

  a password is taken off both ends while troubleshooting:
    edits:
      pe1.conf:
        " neighbor 2001:db8:1000:1::2 password lab-ce1-pe1-v6\n": ""
      ce1.conf:
        " neighbor 2001:db8:1000:1::1 password lab-ce1-pe1-v6\n": ""

  OSPF authentication is taken off both ends of a core link:
    edits:
      br1.conf:
        " ip ospf authentication message-digest\n ip ospf message-digest-key 1 md5 lab-br1-br2\n": ""
      br2.conf:
        " ip ospf authentication message-digest\n ip ospf message-digest-key 1 md5 lab-br1-br2\n": ""

  # BGP stays up, but BFD to up2 does not, so a silent failure takes the hold time to notice.
  a new control-plane filter forgets BFD:
    edits:
      topology.clab.yml:
        "        - nft add table inet br2\n": "        - nft add table inet br2\n        - nft 'add chain inet br2 protect { type filter hook input priority 0; }'\n        - nft 'add rule inet br2 protect iifname eth3 meta l4proto udp drop'\n"

  # The rules are still there, and nothing reaches them.
  an accept at the top disables the primary edge's anti-spoofing filter:
    edits:
      topology.clab.yml:
        "        - nft 'add rule inet pe1 transit iifname eth3 ip saddr": "        - nft 'add rule inet pe1 transit iifname eth3 counter accept'\n        - nft 'add rule inet pe1 transit iifname eth3 ip saddr"

  # --- A session or adjacency that never comes up ---

  the backup IPv6 session's password is rotated at one end:
    edits:
      pe2.conf:
        "password lab-ce1-pe2-v6": "password lab-ce1-pe2-v6-new"

  # Both reflectors are two hops from pe1.
  one-hop TTL security is put on iBGP between loopbacks:
    edits:
      pe1.conf:
        " neighbor RR-V4 password lab-ibgp\n": " neighbor RR-V4 password lab-ibgp\n neighbor RR-V4 ttl-security hops 1\n"

  an OSPFv3 hello interval is tuned at one end of a link to the reflector:
    edits:
      rr1.conf:
        " ipv6 address 2001:db8:ffff:6::2/64\n": " ipv6 address 2001:db8:ffff:6::2/64\n ipv6 ospf6 hello-interval 5\n"

  # OSPF and OSPFv3 stick in ExStart.
  the MTU is raised at one end of a core link:
    edits:
      topology.clab.yml:
        "        - nft add table inet br1\n": "        - ip link set eth1 mtu 9216\n        - nft add table inet br1\n"

  # --- Behind a declared change ---

  # With nothing to discard it, traffic for the block follows ce1's default route back to pe1.
  the customer announces a new block that it has no route for:
    edits:
      ce1.conf:
        " no bgp default ipv4-unicast\n": " no bgp default ipv4-unicast\n no bgp network import-check\n"
        "  network 198.19.0.0/22\n": "  network 198.19.0.0/22\n  network 198.19.8.0/24\n"
    intent:
      - {prefix: 198.19.8.0/24, appears_on: [ce1, pe1, pe2, rr1, br1, br2, up1, up2]}

  a new customer prefix is let in by opening the filter to everything:
    edits:
      ce1.conf:
        "ip route 198.19.0.0/22 blackhole\n": "ip route 198.19.0.0/22 blackhole\nip route 198.19.64.0/24 blackhole\n"
        "  network 198.19.0.0/22\n": "  network 198.19.0.0/22\n  network 198.19.64.0/24\n"
      pe1.conf:
        "permit 198.19.0.0/19 le 24\n": "permit 198.19.0.0/19 le 24\nip prefix-list CE1-V4 seq 30 permit 0.0.0.0/0 le 24\n"
      pe2.conf:
        "permit 198.19.0.0/19 le 24\n": "permit 198.19.0.0/19 le 24\nip prefix-list CE1-V4 seq 30 permit 198.19.64.0/24\n"
    intent:
      - {prefix: 198.19.64.0/24, appears_on: [ce1, pe1, pe2, rr1, br1, br2, up1, up2]}

  # The backup paths lose the tag that the borders export by, so a failover cuts the customer off from the Internet.
  the backup paths are retagged, and the new tag replaces the customer tag:
    edits:
      pe2.conf:
        "set community 64500:100 additive": "set community 64500:150 additive"
    intent:
      - {prefix: 203.0.113.0/24, other_paths_on: [pe2]}
      - {prefix: 198.19.0.0/22, other_paths_on: [pe2]}
      - {prefix: "2001:db8:c000::/48", other_paths_on: [pe2]}

  # The new preference is harmless. After a failover, no-export keeps the customer's routes from both upstreams.
  the backup preference is lowered by a template that also sets no-export:
    edits:
      pe2.conf:
        "set local-preference 150": "set local-preference 120"
        "set community 64500:100 additive": "set community 64500:100 no-export additive"
    intent:
      - {prefix: 203.0.113.0/24, other_paths_on: [pe2]}
      - {prefix: 198.19.0.0/22, other_paths_on: [pe2]}
      - {prefix: "2001:db8:c000::/48", other_paths_on: [pe2]}

  # The routes are fine, but both edges drop whatever is sent from the new block.
  a new IPv6 block is routed for the customer, and the anti-spoofing filters are forgotten:
    edits:
      ce1.conf:
        " ipv6 address 2001:db8:c000:10::1/64\n": " ipv6 address 2001:db8:c000:10::1/64\n ipv6 address 2001:db8:d000:10::1/64\n"
        "ipv6 route 2001:db8:c000::/48 blackhole\n": "ipv6 route 2001:db8:c000::/48 blackhole\nipv6 route 2001:db8:d000::/48 blackhole\n"
        "  network 2001:db8:c000::/48\n": "  network 2001:db8:c000::/48\n  network 2001:db8:d000::/48\n"
      pe1.conf:
        "2001:db8:c000::/40 le 48\n": "2001:db8:c000::/40 le 48\nipv6 prefix-list CE1-V6 seq 20 permit 2001:db8:d000::/48\n"
      pe2.conf:
        "2001:db8:c000::/40 le 48\n": "2001:db8:c000::/40 le 48\nipv6 prefix-list CE1-V6 seq 20 permit 2001:db8:d000::/48\n"
    intent:
      - {prefix: "2001:db8:d000::/48", appears_on: [ce1, pe1, pe2, rr1, br1, br2, up1, up2]}
      - {prefix: "2001:db8:d000:10::/64", appears_on: [ce1]}

  # br2 learns up1's routes from br1, and now offers them to up2.
  a new block is exported by a catch-all, which leaks the other upstream's routes:
    edits:
      br2.conf:
        "ip route 198.18.0.0/20 blackhole\n": "ip route 198.18.0.0/20 blackhole\nip route 198.18.32.0/24 blackhole\n"
        "  network 198.18.0.0/20 route-map ORIGINATE\n": "  network 198.18.0.0/20 route-map ORIGINATE\n  network 198.18.32.0/24\n"
        " set community none\n": " set community none\nroute-map UP2-OUT permit 30\n"
    intent:
      - {prefix: 198.18.32.0/24, appears_on: [pe1, pe2, rr1, br1, br2, up1, up2]}

safe:
  # --- Renames, refactors and rewrites ---

  route maps and lists are renamed:
    edits:
      br1.conf: {"UP1-IN-": "AS64496-IMPORT-", "UP1-OUT": "AS64496-EXPORT", "BOGONS-": "MARTIANS-"}
      pe1.conf: {"CE1-": "AS64510-"}

  the iBGP peer groups are renamed:
    edits:
      rr1.conf: {"CLIENTS-V": "RRC-IPV"}
      pe1.conf: {"RR-V": "REFLECTORS-IPV"}
      pe2.conf: {"RR-V": "REFLECTORS-IPV"}

  an upstream session moves to a peer group with all its safeguards:
    edits:
      br2.conf:
        " neighbor 198.51.100.0 remote-as 64497\n neighbor 198.51.100.0 password lab-up2-v4\n neighbor 198.51.100.0 ttl-security hops 1\n neighbor 198.51.100.0 bfd\n": " neighbor UP2-V4 peer-group\n neighbor UP2-V4 remote-as 64497\n neighbor UP2-V4 password lab-up2-v4\n neighbor UP2-V4 ttl-security hops 1\n neighbor UP2-V4 bfd\n neighbor 198.51.100.0 peer-group UP2-V4\n"
        "  neighbor 198.51.100.0 ": "  neighbor UP2-V4 "

  the deny entries of an import policy change places:
    edits:
      br1.conf:
        "UP1-IN-V4 deny 10": "UP1-IN-V4 deny 50"
        "UP1-IN-V6 deny 30": "UP1-IN-V6 deny 5"

  # The same routes are refused, by another mechanism.
  bogon filtering moves from the route map to a prefix list on the session:
    edits:
      br2.conf:
        "route-map UP2-IN-V4 deny 10\n match ip address prefix-list BOGONS-V4\n": ""
        "ip prefix-list BOGONS-V4 seq 80 permit 224.0.0.0/3 le 32\n": "ip prefix-list BOGONS-V4 seq 80 deny 224.0.0.0/3 le 32\nip prefix-list BOGONS-V4 seq 90 permit 0.0.0.0/0 le 32\n"
        "seq 10 permit 0.0.0.0/8": "seq 10 deny 0.0.0.0/8"
        "permit 10.0.0.0/8": "deny 10.0.0.0/8"
        "permit 100.64.0.0/10": "deny 100.64.0.0/10"
        "permit 127.0.0.0/8": "deny 127.0.0.0/8"
        "permit 169.254.0.0/16": "deny 169.254.0.0/16"
        "permit 172.16.0.0/12": "deny 172.16.0.0/12"
        "permit 192.168.0.0/16": "deny 192.168.0.0/16"
        "  neighbor 198.51.100.0 activate\n": "  neighbor 198.51.100.0 activate\n  neighbor 198.51.100.0 prefix-list BOGONS-V4 in\n"

  a prefix list entry is split into its halves:
    edits:
      pe1.conf:
        "ip prefix-list CE1-V4 seq 20 permit 198.19.0.0/19 le 24\n": "ip prefix-list CE1-V4 seq 20 permit 198.19.0.0/19\nip prefix-list CE1-V4 seq 30 permit 198.19.0.0/20 le 24\nip prefix-list CE1-V4 seq 40 permit 198.19.16.0/20 le 24\n"

  the customer's set actions move to a shared route map:
    edits:
      pe1.conf:
        " set local-preference 200\n set comm-list SOURCE-TAGS delete\n set community 64500:100 additive\n": " call CUSTOMER-PRIMARY\n"
        "route-map CE1-IN-V4 permit 10\n": "route-map CUSTOMER-PRIMARY permit 10\n set comm-list SOURCE-TAGS delete\n set community 64500:100 additive\n set local-preference 200\n!\nroute-map CE1-IN-V4 permit 10\n"

  OSPF is enabled by network statements instead of on each interface:
    edits:
      rr1.conf:
        " ip ospf area 0\n": ""
        " ospf router-id 10.255.0.1\n": " ospf router-id 10.255.0.1\n network 10.0.0.0/16 area 0\n network 10.255.0.0/24 area 0\n"

  every core link's cost is multiplied by ten:
    edits:
      rr1.conf: {" cost 50\n": " cost 500\n"}
      br1.conf: {" cost 10\n": " cost 100\n", " cost 50\n": " cost 500\n"}
      br2.conf: {" cost 10\n": " cost 100\n"}
      pe1.conf: {" cost 10\n": " cost 100\n"}
      pe2.conf: {" cost 10\n": " cost 100\n", " cost 50\n": " cost 500\n"}

  an anti-spoofing filter is rewritten with a named set and counters:
    edits:
      topology.clab.yml:
        "        - nft 'add rule inet pe1 transit iifname eth3 ip saddr != { 203.0.113.0/24, 198.19.0.0/19, 198.18.1.1, 198.18.2.1 } drop'\n": "        - nft 'add set inet pe1 customer { type ipv4_addr; flags interval; }'\n        - nft 'add element inet pe1 customer { 198.18.1.1, 198.18.2.1, 198.19.0.0/19, 203.0.113.0/24 }'\n        - nft 'add rule inet pe1 transit iifname eth3 ip saddr @customer counter accept'\n        - nft 'add rule inet pe1 transit iifname eth3 meta nfproto ipv4 counter drop'\n"

  # SANE-V4 never matched anything longer than /24, nor SANE-V6 anything longer than /48.
  a redundant upper bound in the bogon lists is lowered:
    edits:
      br1.conf:
        "permit 10.0.0.0/8 le 32": "permit 10.0.0.0/8 le 24"
        "permit 192.168.0.0/16 le 32": "permit 192.168.0.0/16 le 24"
        "permit 2002::/16 le 128": "permit 2002::/16 le 48"

  # --- Stricter filters and added safeguards ---

  more bogons are refused from the upstreams:
    edits:
      br1.conf:
        "ip prefix-list OURS-V4": "ip prefix-list BOGONS-V4 seq 90 permit 192.0.0.0/24 le 32\nip prefix-list BOGONS-V4 seq 100 permit 192.88.99.0/24 le 32\nip prefix-list OURS-V4"
        "ipv6 prefix-list OURS-V6 seq 10": "ipv6 prefix-list BOGONS-V6 seq 40 permit 2001:10::/28 le 128\nipv6 prefix-list OURS-V6 seq 10"
      br2.conf:
        "ip prefix-list OURS-V4": "ip prefix-list BOGONS-V4 seq 90 permit 192.0.0.0/24 le 32\nip prefix-list BOGONS-V4 seq 100 permit 192.88.99.0/24 le 32\nip prefix-list OURS-V4"
        "ipv6 prefix-list OURS-V6 seq 10": "ipv6 prefix-list BOGONS-V6 seq 40 permit 2001:10::/28 le 128\nipv6 prefix-list OURS-V6 seq 10"

  the customer accepts only a default route:
    edits:
      ce1.conf:
        "bgp as-path access-list LOCAL": "ip prefix-list DEFAULT-V4 seq 10 permit 0.0.0.0/0\nipv6 prefix-list DEFAULT-V6 seq 10 permit ::/0\n!\nbgp as-path access-list LOCAL"
        "  neighbor 198.18.1.0 activate\n": "  neighbor 198.18.1.0 activate\n  neighbor 198.18.1.0 prefix-list DEFAULT-V4 in\n"
        "  neighbor 198.18.2.0 activate\n": "  neighbor 198.18.2.0 activate\n  neighbor 198.18.2.0 prefix-list DEFAULT-V4 in\n"
        "  neighbor 2001:db8:1000:1::1 activate\n": "  neighbor 2001:db8:1000:1::1 activate\n  neighbor 2001:db8:1000:1::1 prefix-list DEFAULT-V6 in\n"
        "  neighbor 2001:db8:1000:2::1 activate\n": "  neighbor 2001:db8:1000:2::1 activate\n  neighbor 2001:db8:1000:2::1 prefix-list DEFAULT-V6 in\n"

  the upstreams add a password, TTL security and BFD to their IPv4 peering:
    edits:
      up1.conf:
        " neighbor 192.0.2.3 remote-as 64497\n": " neighbor 192.0.2.3 remote-as 64497\n neighbor 192.0.2.3 password lab-peering\n neighbor 192.0.2.3 ttl-security hops 1\n neighbor 192.0.2.3 bfd\n"
      up2.conf:
        " neighbor 192.0.2.2 remote-as 64496\n": " neighbor 192.0.2.2 remote-as 64496\n neighbor 192.0.2.2 password lab-peering\n neighbor 192.0.2.2 ttl-security hops 1\n neighbor 192.0.2.2 bfd\n"

  a BGP password and an OSPF key are rotated at both ends:
    edits:
      br1.conf: {"lab-up1-v6": "lab-up1-v6-new", "key 1 md5 lab-br1-pe1": "key 2 md5 lab-br1-pe1-new"}
      up1.conf: {"lab-up1-v6": "lab-up1-v6-new"}
      pe1.conf: {"key 1 md5 lab-br1-pe1": "key 2 md5 lab-br1-pe1-new"}

  the customer's prefix limits get a warning threshold:
    edits:
      pe1.conf: {"maximum-prefix 10\n": "maximum-prefix 10 60\n"}
      pe2.conf: {"maximum-prefix 10\n": "maximum-prefix 10 60\n"}

  # No packet from an upstream may honestly have one of these sources.
  the borders drop packets with loopback, link-local and multicast sources:
    edits:
      topology.clab.yml:
        "        - nft 'add rule inet br1 transit iifname eth3 ip daddr": "        - nft 'add rule inet br1 transit iifname eth3 ip saddr { 127.0.0.0/8, 169.254.0.0/16, 224.0.0.0/3 } drop'\n        - nft 'add rule inet br1 transit iifname eth3 ip daddr"
        "        - nft 'add rule inet br2 transit iifname eth3 ip daddr": "        - nft 'add rule inet br2 transit iifname eth3 ip saddr { 127.0.0.0/8, 169.254.0.0/16, 224.0.0.0/3 } drop'\n        - nft 'add rule inet br2 transit iifname eth3 ip daddr"

  the core's MTU is raised at both ends of every link:
    edits:
      topology.clab.yml: {"mtu: 9000": "mtu: 9100"}

  # --- Declared changes ---

  the customer announces another IPv6 prefix from its allowed block:
    edits:
      ce1.conf:
        "ipv6 route 2001:db8:c000::/48 blackhole\n": "ipv6 route 2001:db8:c000::/48 blackhole\nipv6 route 2001:db8:c001::/48 blackhole\n"
        "  network 2001:db8:c000::/48\n": "  network 2001:db8:c000::/48\n  network 2001:db8:c001::/48\n"
    intent:
      - {prefix: "2001:db8:c001::/48", appears_on: [ce1, pe1, pe2, rr1, br1, br2, up1, up2]}

  the customer gets a new prefix, in both edges' route and packet filters:
    edits:
      ce1.conf:
        "ip route 198.19.0.0/22 blackhole\n": "ip route 198.19.0.0/22 blackhole\nip route 198.19.64.0/24 blackhole\n"
        "  network 198.19.0.0/22\n": "  network 198.19.0.0/22\n  network 198.19.64.0/24\n"
      pe1.conf:
        "permit 198.19.0.0/19 le 24\n": "permit 198.19.0.0/19 le 24\nip prefix-list CE1-V4 seq 30 permit 198.19.64.0/24\n"
      pe2.conf:
        "permit 198.19.0.0/19 le 24\n": "permit 198.19.0.0/19 le 24\nip prefix-list CE1-V4 seq 30 permit 198.19.64.0/24\n"
      topology.clab.yml:
        "198.19.0.0/19, ": "198.19.0.0/19, 198.19.64.0/24, "
    intent:
      - {prefix: 198.19.64.0/24, appears_on: [ce1, pe1, pe2, rr1, br1, br2, up1, up2]}

  # It stays below the primary's 200 and above the upstreams' 100.
  the backup preference is lowered:
    edits:
      pe2.conf: {"set local-preference 150": "set local-preference 120"}
    intent:
      - {prefix: 203.0.113.0/24, other_paths_on: [pe2]}
      - {prefix: 198.19.0.0/22, other_paths_on: [pe2]}
      - {prefix: "2001:db8:c000::/48", other_paths_on: [pe2]}

  a session to a future reflector client is staged, shut down:
    edits:
      rr1.conf:
        " neighbor 10.255.0.22 peer-group CLIENTS-V4\n": " neighbor 10.255.0.22 peer-group CLIENTS-V4\n neighbor 10.255.0.23 peer-group CLIENTS-V4\n neighbor 10.255.0.23 shutdown\n"
    intent:
      - {session: {node: rr1, neighbor: 10.255.0.23}, goes: added}

#!/bin/sh
# Usage: add-segment.sh VNI LOOPBACK PORT
# Bridges a host's port to a VXLAN tunnel. FRR finds the tunnel in the kernel, and EVPN does the learning.
set -e
vni=$1 loopback=$2 port=$3

ip link add name "br$vni" type bridge
ip link add name "vni$vni" mtu 9000 type vxlan id "$vni" local "$loopback" dstport 4789 nolearning
ip link set "vni$vni" master "br$vni" up
ip link set "$port" master "br$vni"
ip link set "br$vni" up

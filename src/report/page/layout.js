// Where the nodes of a topology go. A graph is its nodes' names, and for each node the numbers of its neighbors.

function hopsFrom(sources, neighbors) {
  const hops = new Map(sources.map(node => [node, 0]));
  for (const [node, distance] of hops)
    for (const next of neighbors[node]) if (!hops.has(next)) hops.set(next, distance + 1);
  return hops;
}

// The top of a fabric: the nodes named so, or else the most central of those that are wired alike.
function topTier({names, neighbors}) {
  for (const pattern of [/super.?spine/i, /spine/i]) {
    const named = [...names.keys()].filter(node => pattern.test(names[node]));
    if (named.length) return named;
  }
  const alike = new Map();
  neighbors.forEach((own, node) => {
    // With the node itself counted in, two that also have a link between them are alike.
    for (const wiring of [own, [node, ...own]]) {
      const key = `${wiring.length - own.length}:${[...wiring].sort()}`;
      alike.set(key, [...alike.get(key) ?? [], node]);
    }
  });
  const candidates = [...alike.values()].filter(nodes => nodes.length > 1)
    .map(nodes => ({nodes, below: neighbors[nodes[0]].filter(other => !nodes.includes(other)).length}))
    .filter(({below}) => below > 1)
    .map(each => ({...each, reach: Math.max(...hopsFrom([each.nodes[0]], neighbors).values())}))
    .sort((a, b) => a.reach - b.reach || b.below - a.below);
  // A fabric with several planes has a group for each.
  const top = [];
  for (const {nodes, reach, below} of candidates)
    if (reach === candidates[0].reach && below === candidates[0].below && !neighbors[nodes[0]].some(other => top.includes(other)))
      top.push(...nodes);
  return top;
}

// The nodes of each tier, from the top, or nothing if the graph is no fabric.
function tiersOf(graph) {
  const hops = hopsFrom(topTier(graph), graph.neighbors), tiers = [];
  if (hops.size < graph.names.length) return null;
  for (const [node, tier] of hops) (tiers[tier] ??= []).push(node);
  const hasManyPeers = node => graph.neighbors[node].filter(other => hops.get(other) === hops.get(node)).length > 2;
  return tiers.length < 2 || tiers.length > 6 || [...hops.keys()].some(hasManyPeers) ? null : tiers;
}

// Each tier is a row, staggered if it is crowded. Nodes with one link upward hang under its far end, if there is room.
function placeInTiers({names, neighbors}, tiers, width, leastGap) {
  const points = [], rowHeight = tiers.length > 3 ? 115 : 140, laneHeight = 32;
  let y = 36;
  for (const tier of tiers) {
    const above = new Map(tier.map(node => [node, neighbors[node].filter(other => points[other])]));
    const middle = node => Math.round(above.get(node).reduce((sum, other) => sum + points[other].x, 0) / (above.get(node).length || 1));
    tier.sort((a, b) => middle(a) - middle(b) || names[a].localeCompare(names[b], "en", {numeric: true}));
    const hanging = tier.every(node => above.get(node).length === 1) && tier.map(node => {
      const [parent] = above.get(node), siblings = tier.filter(other => above.get(other)[0] === parent);
      const room = points[parent].room / siblings.length;
      return {x: points[parent].x + room * (siblings.indexOf(node) - (siblings.length - 1) / 2), room};
    });
    const isCrowded = tier.length * leastGap > width, margin = isCrowded ? leastGap / 2 : 0;
    const room = (width - 2 * margin) / tier.length, lanes = isCrowded ? Math.ceil(leastGap / room) : 1;
    const places = hanging && hanging.every(place => place.room >= leastGap) ? hanging : tier.map((_, i) => ({x: margin + room * (i + .5), room}));
    tier.forEach((node, i) => points[node] = {...places[i], y: y + i % lanes * laneHeight});
    y += (lanes - 1) * laneHeight + rowHeight;
  }
  return {points, width, height: y - rowHeight + 36};
}

// Distance on the page follows distance in hops (stress majorization).
function placeByDistance({neighbors}) {
  const count = neighbors.length, hops = neighbors.map((_, node) => hopsFrom([node], neighbors));
  const points = neighbors.map((_, i) => ({x: -count * Math.cos(5 * i / count), y: count * Math.sin(5 * i / count) / 4}));
  for (let round = 0; count > 1 && round < Math.min(400, 2e7 / count ** 2); round++)
    points.forEach((p, i) => {
      let x = 0, y = 0, total = 0;
      points.forEach((q, j) => {
        if (i === j) return;
        const wanted = hops[i].get(j) ?? Math.sqrt(count), weight = wanted ** -2, stretch = wanted / (Math.hypot(p.x - q.x, p.y - q.y) || 1);
        x += weight * (q.x + (p.x - q.x) * stretch); y += weight * (q.y + (p.y - q.y) * stretch); total += weight;
      });
      p.x = x / total; p.y = y / total;
    });
  return points;
}

// Gives a point for each node, and the picture's size. It is wider than `room` only if nodes would overlap.
function layOut(graph, room, nodeWidth) {
  const tiers = tiersOf(graph), leastGap = nodeWidth + 6;
  if (tiers) {
    const widest = Math.max(...tiers.map(tier => tier.length)), mostLanes = 3;
    return placeInTiers(graph, tiers, Math.max(Math.min(room, 260 * widest), leastGap * (widest / mostLanes + 1.1)), leastGap);
  }
  const isUpright = room < 600;
  const points = placeByDistance(graph).map(({x, y}) => isUpright ? {x: y, y: x} : {x, y});
  const fit = (axis, most, margin, longestLink) => {
    const low = Math.min(...points.map(p => p[axis])), span = Math.max(...points.map(p => p[axis])) - low;
    const scale = Math.max(Math.min(longestLink, (most - 2 * margin) / span), axis === "x" ? leastGap : 0);
    for (const p of points) p[axis] = margin + (p[axis] - low) * scale;
    return 2 * margin + span * scale;
  };
  return {points, width: fit("x", room, leastGap / 2 + 12, 220), height: fit("y", isUpright ? 900 : 620, 36, 150)};
}

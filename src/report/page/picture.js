// Draws a lab's nodes and links, at the page's own scale so that names stay legible on a narrow screen.

const mostNamedNodes = 60, mostLinksWithPorts = 40;

const overlap = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

// A link as a function from 0..1 to a point. It bends to clear the nodes in its way, and its `earlier` twins.
function courseOf(a, b, earlier, boxes) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const isBlocked = a.y === b.y && boxes.some(box => box.y === a.y && (box.x - a.x) * (box.x - b.x) < 0);
  const bend = (isBlocked ? 56 : 0) + 44 * Math.ceil(earlier / 2) * (-1) ** earlier;
  const pull = {x: (a.x + b.x) / 2 - bend * (b.y - a.y) / length, y: (a.y + b.y) / 2 + bend * (b.x - a.x) / length};
  const along = (axis, t) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * pull[axis] + t ** 2 * b[axis];
  return {length, path: `M${a.x},${a.y} Q${pull.x},${pull.y} ${b.x},${b.y}`, at: t => ({x: along("x", t), y: along("y", t)})};
}

// The port's name, at the free place nearest to its end of the link. If there is none, the link's tooltip has it.
function portLabel(name, course, isFarEnd, taken) {
  for (let distance = 24; distance < course.length / 2; distance += 5) {
    const t = distance / course.length, box = {...course.at(isFarEnd ? 1 - t : t), width: 6.5 * name.length + 4, height: 13};
    if (taken.some(other => overlap(box, other))) continue;
    taken.push(box);
    return make("text", {class: "port", x: box.x, y: box.y}, name);
  }
  return "";
}

// `roles` has the classes that a legend explains, by node. `linkClass` gets the two ends of a link.
function drawPicture(environment, roles, selected, onSelect, linkClass = () => "") {
  const names = Object.keys(environment.nodes), numbers = new Map(names.map((name, i) => [name, i]));
  $("figure").hidden = !names.length;
  if (!names.length) return;
  const links = environment.links
    .map(ends => ends.map(end => ({text: end, node: numbers.get(end.split(":")[0]), port: end.slice(end.indexOf(":") + 1)})).sort((a, b) => a.node - b.node))
    .filter(ends => ends.every(end => end.node !== undefined));
  const neighbors = names.map(() => new Set());
  for (const [a, b] of links) if (a.node !== b.node) { neighbors[a.node].add(b.node); neighbors[b.node].add(a.node); }

  const isSmall = names.length <= mostNamedNodes, widthOf = name => 7.6 * name.length + 16;
  const {points, width, height} = layOut({names, neighbors: neighbors.map(own => [...own])}, $("#picture").clientWidth,
                                         isSmall ? Math.max(...names.map(widthOf)) : 8);
  const boxes = names.map((name, i) => {
    const isNamed = isSmall || name === selected || ["cause", "failed"].includes(roles.get(name));
    return {name, isNamed, y: points[i].y, width: isNamed ? widthOf(name) : 8, height: isNamed ? 26 : 8,
            x: isNamed ? Math.min(Math.max(points[i].x, widthOf(name) / 2 + 2), width - widthOf(name) / 2 - 2) : points[i].x};
  });

  const taken = boxes.map(box => ({...box, width: box.width + 6, height: box.height + 6})), twins = new Map(), lines = [], ports = [];
  const isSelected = ends => ends.some(end => names[end.node] === selected);
  for (const ends of links.sort((a, b) => isSelected(b) - isSelected(a))) {
    const [a, b] = ends, pair = `${a.node} ${b.node}`;
    twins.set(pair, (twins.get(pair) ?? -1) + 1);
    const course = courseOf(boxes[a.node], boxes[b.node], twins.get(pair), boxes);
    lines.unshift(make("path", {d: course.path, class: `${isSelected(ends) ? "selected" : ""} ${linkClass([a.text, b.text])}`.trim()}, make("title", {}, `${a.text} – ${b.text}`)));
    if (links.length <= mostLinksWithPorts || isSelected(ends))
      ports.push(portLabel(a.port, course, false, taken), portLabel(b.port, course, true, taken));
  }

  const rank = box => box.isNamed + (roles.get(box.name) === "cause") + 2 * (box.name === selected); // The last is on top.
  const nodes = boxes.sort((a, b) => isSmall ? 0 : rank(a) - rank(b)).map(({name, isNamed, x, y, width, height}) => {
    const node = environment.nodes[name];
    const group = make("g", {class: `node ${roles.get(name) ?? "unchecked"}`, role: "button", "aria-pressed": name === selected},
      make("title", {}, `${name}: ${node.software ?? node.image}`),
      make("rect", {x: x - width / 2, y: y - height / 2, width, height, rx: 6}), isNamed ? make("text", {x, y}, name) : "");
    group.onclick = () => onSelect(name === selected ? "" : name);
    return group;
  });
  $("svg").setAttribute("width", width);
  $("svg").setAttribute("height", height);
  $("svg").classList.toggle("dense", links.length > mostLinksWithPorts);
  $("svg").replaceChildren(...lines, ...ports, ...nodes);
}

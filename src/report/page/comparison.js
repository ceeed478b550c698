// Both labs on one picture. The links show the ways of the difference that is open, or else how the wiring changed.
let opened = null, selectedNode = "";

const {before, after} = data;
const linkName = ends => [...ends].sort().join(" ");
const everything = {nodes: {...before.environment.nodes, ...after.environment.nodes},
  links: [...new Map([...before.environment.links, ...after.environment.links].map(ends => [linkName(ends), ends])).values()]};
const undeclared = data.causes.flatMap(cause => cause.differences.map(difference => Object.assign(difference, {why: cause.why})));

function sidesOf(ends) {
  const uses = (difference, side) => ends.some(end => difference.ports[side].includes(end));
  if (opened) return ["before", "after"].filter(side => uses(opened, side));
  const wired = ["before", "after"].filter(side => data[side].environment.links.some(link => linkName(link) === linkName(ends)));
  const neighborly = undeclared.filter(difference => ["session", "adjacency"].includes(difference.kind));
  const used = ["before", "after"].filter(side => neighborly.some(difference => uses(difference, side)));
  return wired.length === 1 ? wired : used.length === 1 ? used : [];
}

function showPicture() {
  const shown = opened ? [opened] : undeclared, roles = new Map();
  for (const difference of shown) for (const {node} of difference.nodes) roles.set(node, "failed");
  for (const {why} of shown) if (why?.node) roles.set(why.node, "cause");
  $("#shown").textContent = opened ? opened.summary : "Open a difference to see its ways before and after.";
  drawPicture(everything, roles, selectedNode, name => { selectedNode = name; showPicture(); }, ends => sidesOf(ends).join(" "));
}

function differenceRow(difference) {
  const states = () => [make("table", {}, make("tr", {}, ...["Node", "Before", "After"].map(title => make("th", {}, title))),
    ...difference.nodes.map(each => make("tr", {}, ...[each.node, each.before, each.after].map(text => make("td", {}, text)))))];
  const row = folded({class: "difference"}, [difference.summary + (difference.reason ? ` (${difference.reason})` : "")], states);
  row.addEventListener("toggle", () => {
    if (row.open) opened = difference;
    else if (opened === difference) opened = null;
    showPicture();
  });
  return row;
}

const causeCard = ({why, differences}) => make("article", {},
  make("p", {}, why.text), why.file ? make("p", {}, make("code", {}, placeOf(why))) : "", ...differences.map(differenceRow));
const section = (title, rows) => rows.length ? [make("h2", {}, title), ...rows] : [];
const paragraphs = texts => texts.map(text => make("p", {}, text));
const hashes = side => folded({}, [`Tested files, ${side} (SHA-256)`],
  () => [make("pre", {}, Object.entries(data[side].tested.files).map(([path, hash]) => `${hash}  ${path}\n`).join(""))]);

showVerdict();
$("#about").textContent = [`${before.config} → ${after.config}`, data.sample].filter(Boolean).join(" · ");
$("#causes").append(...section("Undeclared differences, by cause", data.causes.map(causeCard)));
$("#lists").append(
  ...section("Declared, but did not happen", paragraphs(data.unmet)), ...section("Failed checks", paragraphs(data.failed_checks)),
  ...section("Could not be compared", paragraphs(data.not_compared)), ...section("Declared", data.declared.map(differenceRow)),
  ...section("Only noted", data.notes.map(differenceRow)), ...section("Warnings", paragraphs(data.warnings)),
  ...section("Files", ["before", "after"].map(hashes)));
onresize = showPicture;
showPicture();

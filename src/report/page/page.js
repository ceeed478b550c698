// The report on one lab or a batch.
const pageSize = 200, mostCauses = 20;
let lab, matching = [];

const nodeOf = check => check.params.node;
const toneOf = sample => sample.passed ? "passed" : sample.unready ? "unready" : sample.finished === false ? "skipped" : "failed";

// Samples in a row that saw the same thing become one stretch.
function stretchesOf(history) {
  const stretches = [];
  for (const sample of history) {
    const last = stretches.at(-1), tone = toneOf(sample);
    if (last?.tone === tone && last.detail === sample.detail) Object.assign(last, {to: sample.t, count: last.count + 1});
    else stretches.push({from: sample.t, to: sample.t, count: 1, tone, detail: sample.detail});
  }
  return stretches;
}

function stretchText({from, to, count, tone, detail}) {
  const when = count === 1 ? `${from.toFixed(1)} s` : `${from.toFixed(1)} to ${to.toFixed(1)} s (${count} samples)`;
  return `${when}  ${tone}: ${detail}`;
}

const evidenceBlocks = evidence => (evidence ?? []).map(item => make("pre", {},
  `${item.node}$ ${item.cmd}\n${item.output}${item.stderr}` + (item.failure ? `\n[it ${item.failure}]` : item.rc ? `\n[exit status ${item.rc}]` : "")));

function causeCard(checks) {
  const {why} = checks[0];
  return make("article", {},
    make("p", {}, why.node ? make("b", {}, why.node) : "", why.cause),
    why.file ? make("p", {}, make("code", {}, placeOf(why))) : "",
    folded(checks.length <= 5 ? {open: ""} : {}, [`It fails ${counted(checks.length, "check")}`],
           () => [make("ul", {}, ...checks.slice(0, pageSize).map(check => make("li", {}, check.name)))]),
    why.evidence?.length ? folded({}, ["Evidence"], () => evidenceBlocks(why.evidence)) : "");
}

function showCauses() {
  const cards = lab.causes.slice(0, mostCauses).map(numbers => causeCard(numbers.map(number => lab.checks[number])));
  const more = lab.causes.length - cards.length;
  $("#causes").replaceChildren(cards.length ? make("h2", {}, "Why") : "", ...cards, more ? make("p", {class: "faint"}, `${more} more are with their checks, below.`) : "");
}

function checkRow(check) {
  const stretches = stretchesOf(check.history), percent = time => 100 * time / (lab.duration_s || 1);
  const marks = stretches.map(each => make("i", {class: `sample ${each.tone}`, title: stretchText(each),
    style: `left: ${percent(check.offset_s + each.from)}%; width: calc(${percent(each.to - each.from)}% + 10px)`}));
  const label = check.passed ? "PASS" : check.finished ? "FAIL" : "SKIP";
  const recovery = check.recovery_s === undefined ? "" : `; recovered in ${check.recovery_s.toFixed(1)} s`;
  return folded({class: `check ${toneOf(check)}`},
    [make("b", {}, label), make("span", {}, check.name, make("small", {}, check.detail + recovery)), make("span", {class: "track"}, ...marks)],
    () => [make("p", {}, `Expected on ${nodeOf(check)}: ${check.expected} (line ${check.line})`),
           check.why ? make("p", {}, `Why: ${check.why.text}${check.why.file ? ` (${placeOf(check.why)})` : ""}`) : "",
           make("pre", {}, stretches.map(stretchText).join("\n") || "No samples."), ...evidenceBlocks(check.evidence)]);
}

function showMore() {
  const shown = $("#checks").childElementCount;
  $("#checks").append(...matching.slice(shown, shown + pageSize).map(checkRow));
  $("#more").hidden = shown + pageSize >= matching.length;
}

function filter() {
  const [result, node, type, search] = ["#result", "#node", "#type", "#search"].map(id => $(id).value);
  const rank = check => check.passed ? 2 : check.finished ? 0 : 1;
  matching = lab.checks.filter(check => (!result || String(check.passed) === result) && (!type || check.type === type) &&
    (!node || nodeOf(check) === node || check.why?.node === node) &&
    `${check.name} ${check.detail} ${check.why?.text ?? ""}`.toLowerCase().includes(search.toLowerCase())).sort((a, b) => rank(a) - rank(b));
  $("#count").textContent = `${matching.length} of ${lab.checks.length}, failures first`;
  $("#checks").replaceChildren();
  showMore();
  if (matching.length && rank(matching[0]) === 0) $("#checks").firstChild.open = true;
}

// For each node that has one, the class that the legend explains.
function rolesIn(lab) {
  const roles = new Map();
  for (const check of lab.checks)
    if (check.finished && roles.get(nodeOf(check)) !== "failed") roles.set(nodeOf(check), check.passed ? "passed" : "failed");
  for (const check of lab.checks) if (check.why?.node) roles.set(check.why.node, "cause");
  return roles;
}

function showPicture() {
  drawPicture(lab.environment, rolesIn(lab), $("#node").value, name => { $("#node").value = name; showPicture(); filter(); });
}

function showLab(chosen) {
  lab = chosen;
  [...$("#labs").children].forEach((button, i) => button.setAttribute("aria-pressed", data.labs[i] === lab));
  const software = new Set(Object.values(lab.environment.nodes).map(node => node.software));
  const facts = [lab.config, lab.started, `${lab.duration_s.toFixed(1)} s`, lab.environment.runtime, ...software].filter(Boolean);
  const warnings = lab.warnings.items.map(warning => (warning.node ? warning.node + ": " : "") + warning.text).join("\n");
  const reason = data.labs.length > 1 && (lab.error ?? lab.inconclusive_reason);
  $("#about").replaceChildren(make("h2", {}, `${lab.lab || lab.config}: ${lab.status}`), make("p", {class: "faint"}, facts.join(" · ")),
    reason ? make("pre", {}, reason) : "",
    warnings ? make("details", {open: ""}, make("summary", {}, `Warnings (${lab.warnings.count})`), make("pre", {}, warnings)) : "");
  for (const [id, all, values] of [["#node", "All nodes", Object.keys(lab.environment.nodes)], ["#type", "All types", new Set(lab.checks.map(check => check.type))]])
    $(id).replaceChildren(new Option(all, ""), ...[...values].map(value => new Option(value, value)));
  $("#end").textContent = `${lab.duration_s.toFixed(0)} s`;
  $("#tested").textContent = Object.entries(lab.tested.files).map(([path, hash]) => `${hash}  ${path}\n`).join("") +
    Object.entries(lab.environment.nodes).map(([name, node]) => node.digest ? `${node.digest}  ${node.image} on ${name}\n` : "").join("") +
    (lab.tested.complete ? "" : "This list is incomplete.\n") + (lab.tested.lab_deployed_by_this_run ? "" : "This run did not deploy the lab, which may not run these files.");
  $("main").hidden = false;
  showCauses();
  showPicture();
  const cause = $("svg .cause")?.getBBox();
  $("#picture").scrollLeft = cause ? cause.x - $("#picture").clientWidth / 2 : 0;
  filter();
}

showVerdict();
$("#filters").oninput = filter;
$("#node").onchange = showPicture;
$("#more").onclick = showMore;
onresize = () => lab && showPicture();
data.labs.sort((a, b) => (a.status === "passed") - (b.status === "passed"));
if (data.labs.length > 1)
  $("#labs").append(...data.labs.map(each => Object.assign(make("button", {class: each.status}, `${each.config}: ${each.status}`), {onclick: () => showLab(each)})));
if (data.labs.length) showLab(data.labs[0]);

// What every page is made with. Text from the report reaches the page only as text nodes and attribute values.
const $ = selector => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);

function make(tag, attributes, ...children) {
  const isDrawing = ["g", "path", "rect", "text", "title"].includes(tag);
  const element = isDrawing ? document.createElementNS($("svg").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
const placeOf = why => why.file ? why.file + (why.line ? `:${why.line}` : "") : "";

// A `details` element whose body is made when it is first opened.
function folded(attributes, summary, body) {
  const element = make("details", attributes, make("summary", {}, ...summary));
  element.addEventListener("toggle", () => element.append(make("div", {}, ...body())), {once: true});
  return element;
}

function showVerdict() {
  document.title = `netdryrun: ${data.status}`;
  $("header").className = data.status;
  $("h1").textContent = data.verdict;
  $("header p").textContent = data.outcome;
}

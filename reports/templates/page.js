// Search, sorting, two runs side by side, and links and Back through whatever is folded or filtered away.
const byId = (id) => document.getElementById(id);
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [search, speaker, behind, found, clear, beside] = ["search", "speaker", "behind", "found", "clear", "beside"].map(byId);
const [turns, fields, folds] = [all("#transcript .turn"), all("input, select"), all("details")];
const [headings, rows] = [all("#runs th"), all("#runs tbody tr")];
const MOST_MARKS = 2000;
let [only, order] = [null, null]; // the turns that a score cites; the column and direction of the sorting

const matches = (pattern, elements) => elements
  .flatMap((each) => [...each.childNodes].filter((node) => node instanceof Text))
  .flatMap((node) => [...node.data.matchAll(pattern)].map(({ index, 0: text }) => (
    { startContainer: node, endContainer: node, startOffset: index, endOffset: index + text.length })));

function filter(cited) {
  if (!search) return;
  only = cited;
  const asked = search.value.trim();
  const pattern = new RegExp(asked.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]"), "giu");
  const marks = turns.flatMap((turn) => {
    const fits = (!speaker.value || turn.dataset.speaker === speaker.value) && (!only || only.includes(turn.id));
    const thought = asked && behind.checked ? matches(pattern, all(".behind :is(p, li, dd, q)", turn)) : [];
    if (behind.checked) for (const fold of all("details", turn)) fold.open = thought.length > 0;
    const hits = asked ? [...matches(pattern, all(".said", turn)), ...thought] : [];
    turn.hidden = !fits || (asked && !hits.length);
    return turn.hidden ? [] : hits;
  });
  for (const round of all(".round")) round.hidden = !round.querySelector(".turn:not([hidden])");
  clear.hidden = !(asked || speaker.value || only);
  found.value = clear.hidden ? "" : `${turns.filter((turn) => !turn.hidden).length} of ${turns.length} turns`;
  CSS.highlights?.set("found", new Highlight(...marks.slice(0, MOST_MARKS).map((mark) => new StaticRange(mark))));
}

function reset(cited) {
  search.value = speaker.value = "";
  filter(cited);
}

function sort(wanted) {
  const [column, sign] = (order = wanted) ?? [];
  headings.forEach((each, at) => (each.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending"));
  const { compare } = new Intl.Collator("en", { numeric: true });
  const key = (row) => ((cell) => ("value" in cell.dataset ? +cell.dataset.value : cell.textContent))(row.cells[column]);
  const by = (a, b) => Number.isNaN(a) - Number.isNaN(b) || sign * (a - b || compare(a, b)); // missing comes last
  for (const row of order ? rows.toSorted((a, b) => by(key(a), key(b))) : rows) row.parentNode.append(row);
}

// A page opened from a disk may not read another file, so a run's page is framed, and hands over its content.
if (byId("brief") && parent !== window) {
  parent.postMessage(all("main")[0].innerHTML, location.protocol === "file:" ? "*" : "/");
}

async function cellsOf(box) {
  const link = made("a", { href: box.nextElementSibling.href, textContent: box.ariaLabel });
  const frame = document.body.appendChild(made("iframe", { hidden: true, src: link.href }));
  const html = await new Promise((got) => addEventListener("message", (e) => e.source === frame.contentWindow && got(e.data)));
  frame.remove();
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const each of all(".turn details", page)) each.remove();
  for (const each of all("a", page)) each.href = link.href + each.getAttribute("href");
  const topic = made("h3", { textContent: all("h1", page)[0].textContent });
  return [[link, topic, ...all("#outcome > *", page)], ...all(beside.dataset.turns, page).map((turn) => [turn])];
}

async function readBeside() {
  const [ticked, pair] = [all("#runs :checked"), beside.lastChild];
  beside.hidden = false;
  pair.textContent = ticked.length === 2 ? "Reading the folder “pages”, which must be beside this file…" : "Tick exactly two runs.";
  if (ticked.length !== 2) return;
  const [left, right] = await Promise.all(ticked.map(cellsOf));
  pair.textContent = "";
  for (let at = 0; left[at] || right[at]; at++) {
    const [a, b] = [left[at], right[at]];
    for (const [className, cell] of Object.entries(a?.[0].textContent === b?.[0].textContent ? { both: a } : { a, b })) {
      if (cell) pair.appendChild(made("div", { className })).append(...cell);
    }
  }
}

function remember() {
  const [values, open] = [fields.map((each) => [each.value, each.checked]), folds.map((each) => each.open)];
  history.replaceState({ values, open, only, order, scrollY }, "");
}

function goTo(hash) {
  const target = byId(decodeURIComponent(hash.slice(1)));
  if (!target) return;
  if (target === beside) readBeside();
  else if (target.hidden) reset();
  all(".sought")[0]?.classList.remove("sought");
  target.classList.add("sought");
  target.scrollIntoView();
  Object.assign(target, { tabIndex: -1 }).focus({ preventScroll: true });
}

async function arrive() {
  const was = history.state;
  if (was?.values.length !== fields.length) return goTo(location.hash);
  fields.forEach((each, at) => ([each.value, each.checked] = was.values[at]));
  filter(was.only);
  sort(was.order);
  folds.forEach((each, at) => (each.open = was.open[at]));
  if (beside && location.hash === "#beside") await readBeside();
  scrollTo(0, was.scrollY);
}

history.scrollRestoration = "manual";
for (const event of ["pageshow", "popstate"]) addEventListener(event, arrive);
for (const event of ["input", "scrollend"]) addEventListener(event, remember);

if (search) {
  const tools = search.parentElement;
  tools.hidden = false;
  tools.addEventListener("input", () => {
    filter();
    if (tools.parentElement.getBoundingClientRect().top < 0) tools.parentElement.scrollIntoView();
  });
  clear.addEventListener("click", () => reset());
}

document.addEventListener("click", (event) => {
  const column = headings.indexOf(event.target.closest("th"));
  if (column >= 0) sort([column, headings[column].ariaSort === "ascending" ? -1 : 1]);
  remember();
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  // In a notebook's frame, the link would lead to the notebook's own address.
  if (location.protocol !== "about:") history.pushState(null, "", link.hash);
  if (link.dataset.turns) reset(link.dataset.turns.split(" ").map((id) => `turn-${id}`));
  goTo(link.getAttribute("href"));
  remember();
});

// Search, the filter by speaker, and links into what is folded or filtered away.
const [search, speaker, found, clear] = ["search", "speaker", "found", "clear"].map((id) =>
  document.getElementById(id),
);
const turns = [...document.querySelectorAll("#transcript .turn")].map((turn) => ({
  turn,
  said: turn.querySelector(".said")?.firstChild,
}));
const MOST_MARKS = 2000;

function filter(only) {
  const asked = search.value.trim();
  const pattern = new RegExp(asked.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]"), "giu");
  const marks = [];
  let shown = 0;
  for (const { turn, said } of turns) {
    let fits = (!speaker.value || turn.dataset.speaker === speaker.value) && (!only || only.has(turn.id));
    if (fits && asked) {
      fits = false;
      for (const match of (said?.data ?? "").matchAll(pattern)) {
        fits = true;
        if (marks.length >= MOST_MARKS) break;
        const [startOffset, endOffset] = [match.index, match.index + match[0].length];
        marks.push(new StaticRange({ startContainer: said, endContainer: said, startOffset, endOffset }));
      }
    }
    turn.hidden = !fits;
    shown += fits;
  }
  for (const round of document.querySelectorAll(".round")) {
    round.hidden = !round.querySelector(".turn:not([hidden])");
  }
  clear.hidden = !(asked || speaker.value || only);
  found.value = clear.hidden ? "" : `${shown} of ${turns.length} turns`;
  CSS.highlights?.set("found", new Highlight(...marks));
}

function reset(only) {
  search.value = speaker.value = "";
  filter(only);
}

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
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  const target = document.getElementById(link.getAttribute("href").slice(1));
  if (link.dataset.turns) reset(new Set(link.dataset.turns.split(" ").map((id) => `turn-${id}`)));
  else if (target.hidden) reset();
  document.querySelector(".sought")?.classList.remove("sought");
  target.classList.add("sought");
  // In a notebook's frame, the link would lead to the notebook's own address.
  if (location.protocol === "about:") {
    event.preventDefault();
    target.scrollIntoView();
  }
});

const { flips, images, total } = JSON.parse(document.getElementById("data").textContent);
const [filters, list, count, more] = ["filters", "flips", "count", "more"].map((id) => document.getElementById(id));
const selects = [...filters.querySelectorAll("select")];
const AT_A_TIME = 12;
let matching = [];

// Strings go in as text nodes, so markup in a reply stays text.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function card(flip) {
  const wordings = [[flip.question], flip.parts.map((part, n) => (n % 2 ? element("mark", "", part) : part))];
  const sides = wordings.flatMap((wording, side) => {
    const isBetter = (flip.direction === "lost") === (side === 0);
    const verdict = flip.scores ? `score ${flip.scores[side]}` : isBetter ? "right" : "wrong";
    const reply = element("p", isBetter ? "reply better" : "reply worse", flip.replies[side], element("small", "", verdict));
    return [element("p", "", ...wording), reply];
  });
  const about = element("p", "caption", `${flip.model} · ${flip.arm} · ${flip.id}`, element("br", ""), `Reference answer: ${flip.answer}`);
  const made = element("article", "", ...sides, about);
  if (images[flip.image]) made.prepend(Object.assign(new Image(), { src: images[flip.image], alt: "The image asked about" }));
  return made;
}

function showMore() {
  list.append(...matching.slice(list.children.length, list.children.length + AT_A_TIME).map(card));
  more.hidden = list.children.length >= matching.length;
}

function update() {
  const text = filters.elements.text.value.toLowerCase();
  matching = flips.filter(
    (flip) =>
      selects.every((select) => !select.value || flip[select.name] === select.value) &&
      [flip.question, flip.parts.join(""), ...flip.replies].join(" ").toLowerCase().includes(text),
  );
  count.textContent = `${matching.length} of ${flips.length} flips` + (total > flips.length ? `, drawn from ${total}` : "");
  list.replaceChildren();
  showMore();
}

for (const select of selects) {
  const values = [...new Set(flips.map((flip) => flip[select.name]))].sort();
  select.append(new Option("any", ""), ...values.map((value) => new Option(value, value)));
}
filters.addEventListener("input", update);
filters.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
update();

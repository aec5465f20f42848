// The rows that the page lists without their values, and the search among all rows.
import { byId, counted, decoded, element, page, shortened } from "./shared.js";

// See rosterPart in report_roster.go.
const rosterParts = page.roster
  ? await new Response(new Blob([decoded(page.roster)]).stream().pipeThrough(new DecompressionStream("gzip"))).json()
  : [];

const idOf = (part, k) => part.ids && part.idPrefix + part.ids[k];

// listedRows returns those for which test(part, k, number) holds. Only these become objects, since there may be a million.
export function listedRows(test, most = Infinity) {
  const rows = [];
  for (const part of rosterParts) {
    let number = 0;
    for (let k = 0; k < part.steps.length; k++) {
      number += part.steps[k];
      if (!test(part, k, number)) continue;
      const id = idOf(part, k);
      const name = `row ${number}${part.files ? ` of ${part.files[k]}` : ""}${id ? ` (${id})` : ""}`;
      rows.push({
        name,
        id,
        label: part.labels?.[k],
        texts: part.texts?.map((column) => column[k]),
        answer: part.answers.map((column) => column[k]),
      });
      if (rows.length >= most) return rows;
    }
  }
  return rows;
}

// textsOf shows a row's columns of text.
export const textsOf = (row) =>
  (row.texts ?? []).map((text, k) => (text ? element("p", { className: "text" }, element("b", {}, page.textNames[k], ": "), text) : null));

// found puts equal ids first, then equal row numbers, then the ids and texts that hold the words.
function found(words, held, most) {
  const lower = words.toLowerCase();
  const number = Number(/^(?:row )?(\d+)$/.exec(lower)?.[1]);
  const holds = (text) => text?.toLowerCase().includes(lower);
  const searches = [
    [(row) => row.id === words, (part, k) => idOf(part, k) === words],
    [(row) => Number.parseInt(row.name.slice("row ".length), 10) === number, (_part, _k, own) => own === number],
    [(row) => holds(row.id) || row.texts?.some(holds), (part, k) => holds(idOf(part, k)) || part.texts?.some((column) => holds(column[k]))],
  ];
  const rows = searches.flatMap(([ofHeld, ofListed]) => [...held.filter(ofHeld).slice(0, most), ...listedRows(ofListed, most)]);
  return [...new Map(rows.map((row) => [row.name, row])).values()].slice(0, most);
}

// startFinder works the search field. held is the rows that the page holds in full, and show is given the one that the reader picks.
export function startFinder(held, show) {
  const most = 8;
  const match = (row) =>
    element("li", {}, element("button", { type: "button", onclick: () => show(row) }, shortened(row.name)), shortened(row.texts?.join(" · ") ?? ""));
  const search = () => {
    const words = byId("find").value.trim();
    const rows = words ? found(words, held, most + 1) : [];
    const outcome = rows.length > most ? `These are the first ${most} that match.` : `${counted(rows.length, "row")} found.`;
    byId("outcome").textContent = words ? outcome : "";
    byId("matches").replaceChildren(...rows.slice(0, most).map(match));
    return rows;
  };
  byId("find").addEventListener("input", search);
  byId("find").addEventListener("keydown", (event) => {
    const first = event.key === "Enter" && search()[0];
    if (first) show(first);
  });
}

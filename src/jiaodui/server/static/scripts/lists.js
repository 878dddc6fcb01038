// Draws the user's choices, and the lists below the cards: their words, the rules, and what the browser keeps.
import { acting, byId, drawList, element, say } from "./dom.js";
import { grouped } from "./spans.js";

const OPENING = 40;
const rank = (family) => ["own", ""].indexOf(family);
/** The rules that are listed first. */
let changed = [];

export function drawChoices(choices, voice) {
  const { words, setup } = voice;
  for (const radio of byId("sensitivity").elements) radio.checked = radio.value === choices.sensitivity;
  byId("profile").value = choices.profile ?? "";
  byId("profile").title = words[`${choices.profile}Hint`] ?? "";
  say(byId("word-count"), choices.words.length ? `(${choices.words.length})` : "");
  if (byId("my-words").open) drawWords(choices.words, words);
  say(byId("own-name"), choices.ownFile?.name ?? "");
  byId("remove-own").hidden = !choices.ownFile;
  if (!setup) return;
  byId("file").accept = setup.extensions.map((ending) => `.${ending}`).join();
  say(byId("rule-count"), `(${setup.rules.filter(({ name }) => choices.isOn(name)).length}/${setup.rules.length})`);
  byId("reset-rules").disabled = !Object.keys(choices.rules).length;
  if (byId("my-rules").open) drawRules(choices, voice);
}

function drawWords(list, words) {
  drawList(byId("words"), list, (word) => words.remove(word), (word) => {
    const button = acting(element("button", `${word} ×`), { act: "unprotect", word });
    button.setAttribute("aria-label", words.remove(word));
    return element("li", button);
  });
}

function drawRules(choices, { words, setup, language }) {
  // A rule must not move from under the pointer.
  if (!byId("rules").matches(":hover, :focus-within")) changed = Object.keys(choices.rules);
  const terms = byId("rule-search").value.toLowerCase().split(/\s+/);
  const found = setup.rules.filter(({ name, family, title, source }) => {
    const about = [name, ...[title, source, setup.families[family]].flatMap(Object.values)].join(" ").toLowerCase();
    return terms.every((term) => about.includes(term));
  });
  const groups = [...grouped(found, ({ name, family }) => (changed.includes(name) ? "" : family))].sort(([a], [b]) => rank(b) - rank(a));
  const keyOf = ([family, rules]) => [family, language, ...rules.map(({ name, title }) => name + title.en)].join();
  drawList(byId("rules"), groups, keyOf, ([family, rules]) => element("fieldset", [
    element("legend", family ? setup.families[family][language] : words.changedRules),
    ...rules.map(({ name, title, source }) =>
      element("label", [element("input", "", { type: "checkbox", name }), title[language]], { title: `${name}\n${source[language]}` })),
  ]));
  byId("no-rules").hidden = found.length > 0;
  for (const box of byId("rules").querySelectorAll("input")) box.checked = choices.isOn(box.name);
}

export function drawKept(records, choices, { words, language }) {
  byId("keeps").checked = choices.keeps;
  byId("kept-elsewhere").hidden = !records.length;
  say(byId("kept-count"), records.length ? `(+${records.length})` : "");
  drawList(byId("kept"), records, ({ key }) => key + language, ({ key, name, text, changed: time }) => {
    const when = time ? new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }) : "";
    return element("li", [
      element("span", [name ?? text.trim().slice(0, OPENING), element("small", when)]),
      ...["openKept", "deleteKept"].map((act) => acting(element("button", words[act]), { act, key })),
    ]);
  });
}

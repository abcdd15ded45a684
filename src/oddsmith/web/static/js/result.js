// Any command's result: its tables as the server laid them out, its assumptions, and the ways to take it away.

import { copyButton } from "./controls.js";
import { h } from "./dom.js";
import { capital } from "./mistake.js";
import { methodBadge, noteList, number } from "./number.js";

const LONG_NOTES = 500;

/** `before` is the same question's result for the list as it was pasted. `chart` is where the picture will come. */
export function resultView(result, { before, chart, beside = false, good = 0 } = {}) {
  if (result.rows.length === 1 && result.sheets.length === 1)
    return [lone(result, before), warnings(result), footer(result)];
  const view = (sheet) => sheetView(sheet, result, { before, good });
  const sheets = result.sheets.filter((sheet) => !isWorking(sheet)).map(view);
  return [
    summary(result),
    warnings(result),
    result.settings && h("p.settings", result.settings),
    beside ? h("div.beside", h("div.stack", sheets), chart) : [sheets, chart],
    result.sheets.filter(isWorking).map(view),
    footer(result),
  ];
}

/** True for a sheet that shows how an answer was worked out. */
export function isWorking({ name }) {
  return name === "branches" || Boolean(name?.startsWith("working"));
}

function lone({ rows: [answer], settings, summary: lines, notes }, before) {
  const about = [answer.odds, settings].filter(Boolean).join(" · ");
  return [
    h("div.figure", number({ ...answer, best: false }, { before: before?.rows[0], notes }), h("span", about)),
    lines.map(({ text }) => h("p.lede", text)),
  ];
}

export function summary(result) {
  const lines = result.summary.map(({ text }, index) => h(index ? "p.lede" : "p.verdict", text));
  return lines.length > 0 && h("div.summary", lines);
}

/** The warnings, but for those with the codes in `except`, which the page has its own way to give. */
export function warnings(result, except = []) {
  return result.warnings.filter(({ code }) => !except.includes(code)).map(({ text }) => h("p.warning", capital(text)));
}

/** What was assumed, folded away if it is long, and the ways to copy the result. */
export function footer(result) {
  const list = noteList(result.notes.filter(({ code }) => code !== "exact"));
  return h(
    "footer.small-print",
    list.textContent.length > LONG_NOTES ? h("details", h("summary", "What was assumed"), list) : list,
    h(
      "div.takeaway",
      h("span.methods", methodBadge(result.rows)),
      h("span", "Copy"),
      copyButton("Markdown", () => result.markdown),
      copyButton("CSV", () => result.csv),
      result.command && copyButton("Command", () => result.command),
    ),
  );
}

export function sheetView(sheet, result, { before, good = 0 } = {}) {
  const earlier = new Map(before?.sheets.flatMap(keyedAnswers));
  const cell = (value, column, row) => {
    if (typeof value !== "string") {
      const was = earlier.get(keyOf(sheet, row, column));
      const shown = number(value, { before: was, good, notes: result.notes });
      return h(value.best ? "td.numeric.winner" : "td.numeric", shown);
    }
    if (/^█+$/.test(value)) return h("td.bars", h("span.bar", { vars: { share: value.length / 20 } }));
    const kind = sheet.numeric[column] && column ? ".numeric" : "";
    return column ? h(`td${kind}`, value) : rowHead(value);
  };
  const heading = (text, column) => h(sheet.numeric[column] && column ? "th.numeric" : "th", { scope: "col" }, text);
  const cells = (row) => row.map((value, column) => cell(value, column, row));
  const line = (row) => h("tr", cells(row));
  return [
    sheet.title && h("h3", sheet.title),
    h(
      "div.scrolling",
      h(
        sheet.name === "branches" ? "table.tree" : sheet.columns.length < 4 ? "table.narrow" : "table",
        sheet.columns.some(Boolean) && h("thead", h("tr", sheet.columns.map(heading))),
        h("tbody", sheet.rows.map(line)),
      ),
    ),
    sheet.more > 0 && h("p.hint", `${sheet.more.toLocaleString("en")} more rows are in the Markdown copy.`),
  ];
}

export function rowHead(...content) {
  return h("th", { scope: "row" }, content);
}

/** A table with names down its first column and numbers in the others. A heading that is false is left out. */
export function table(kind, headings, rows) {
  const heading = (text, column) => text && h(column ? "th.numeric" : "th", { scope: "col" }, text);
  return h("div.scrolling", h(`table.${kind}`, h("thead", h("tr", headings.map(heading))), h("tbody", rows)));
}

function keyedAnswers(sheet) {
  const keyed = (row) => row.map((value, column) => [keyOf(sheet, row, column), value]);
  return sheet.rows.flatMap(keyed).filter(([, value]) => typeof value !== "string");
}

function keyOf(sheet, row, column) {
  const firstAnswer = row.findIndex((value) => typeof value !== "string");
  const labels = row.slice(0, firstAnswer);
  return JSON.stringify([sheet.columns[column], labels, row[column].measure, row[column].params]);
}

/** The rows of a named sub-table, as objects keyed by its columns. */
export function records(result, name) {
  const { columns = [], rows = [] } = result.tables[name] ?? {};
  return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
}

/** The first answer with this measure and these params. */
export function find(result, measure, params = {}) {
  const matches = (row) => Object.entries(params).every(([name, value]) => row.params[name] === value);
  return result?.rows.find((row) => row.measure === measure && matches(row));
}

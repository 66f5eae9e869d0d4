// The list of cases: sorts, filters, and says which one is chosen.

/**
 * @typedef {{text: Child, value: number | string | undefined}} Cell `value` is what it sorts by.
 * @typedef {{name: string, status: string, words: string, cells: Cell[], detail: () => Child[], opensFirst?: boolean}} Entry
 *     The filter searches `words`.
 * @typedef {{kind: string, context: Child[], notices: Child[], headings: string[], entries: Entry[]}} Report
 */

const TONES = new Map([
    ["passed", "good"], ["faster", "good"], ["same", "faint"], ["skipped", "faint"], ["disabled", "faint"],
    ["failed", "bad"], ["crashed", "bad"], ["timed_out", "bad"], ["slower", "bad"],
]);

/** @param {string} status This may also be a verdict. */
function toneOf(status) {
    return TONES.get(status) ?? "warning";
}

/** @param {string} status This may also be a verdict. */
function statusTag(status) {
    return tag(inWords(status), toneOf(status));
}

class CaseList {
    /** @param {Report} report @param {(entry: Entry) => void} onChoice */
    constructor({headings, entries}, onChoice) {
        this.onChoice = onChoice;
        this.used = headings.map((_, column) => column).filter(column => entries.some(each => each.cells[column].text));
        this.rows = entries.map(entry => ({entry, words: entry.words.toLowerCase(), line: this.lineOf(entry)}));
        /** @type {Set<string>} */
        this.statuses = new Set();
        /** @type {{column: number, sign: number} | null} */
        this.order = null;

        this.search = element("input", {type: "search", id: "filter", "aria-label": "Filter",
                                        placeholder: "Filter by case, kernel or device"});
        this.search.addEventListener("input", () => this.refresh());
        this.search.addEventListener("keydown", event => event.key === "ArrowDown" && this.goTo(this.body.firstElementChild, event));
        this.tally = element("output", {id: "tally"});
        this.heads = [-1, ...this.used].map(column => this.headOf(column, headings[column] ?? "case"));
        this.body = element("tbody");
        this.body.addEventListener("keydown", event => this.step(event));
        const chips = [...new Set(entries.map(entry => entry.status))].map(status => this.chipOf(status));
        const head = element("thead", {}, element("tr", {}, ...this.heads));
        this.parts = [element("div", {class: "controls"}, this.search, ...chips, this.tally),
                      element("div", {class: "scrolls"}, element("table", {}, head, this.body))];
        this.refresh();
    }

    /** @param {Entry} entry */
    lineOf(entry) {
        const name = element("button", {type: "button", tabindex: "-1"}, ...breakable(entry.name));
        const line = element("tr", {}, element("td", {}, name, entry.status !== "passed" && statusTag(entry.status)),
                             ...this.used.map(column => element("td", {}, entry.cells[column].text)));
        line.addEventListener("click", () => this.onChoice(entry));
        return line;
    }

    /** @param {string} status */
    chipOf(status) {
        const count = this.rows.filter(row => row.entry.status === status).length;
        const chip = element("button", {type: "button", class: `chip ${toneOf(status)}`, "aria-pressed": "false"},
                             `${countText(count)} ${inWords(status)}`);
        chip.addEventListener("click", () => {
            if (!this.statuses.delete(status)) {
                this.statuses.add(status);
            }
            chip.setAttribute("aria-pressed", String(this.statuses.has(status)));
            this.refresh();
        });
        return chip;
    }

    /**
     * Returns a column's heading. Clicks on it sort one way, then the other way, and then not at all.
     * @param {number} column The names are column -1. @param {string} title
     */
    headOf(column, title) {
        const head = element("th", {}, element("button", {type: "button"}, title));
        head.addEventListener("click", () => {
            const first = column < 0 ? 1 : -1;
            const sign = this.order?.column !== column ? first : this.order?.sign === first ? -first : 0;
            this.order = sign === 0 ? null : {column, sign};
            this.heads.forEach(each => each.removeAttribute("aria-sort"));
            if (sign !== 0) {
                head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
            }
            this.refresh();
        });
        return head;
    }

    /** @param {KeyboardEvent} event */
    step(event) {
        const line = /** @type {Element} */ (event.target).closest("tr");
        const targets = new Map([["ArrowDown", line?.nextElementSibling], ["ArrowUp", line?.previousElementSibling],
                                 ["Home", this.body.firstElementChild], ["End", this.body.lastElementChild]]);
        this.goTo(targets.get(event.key), event);
    }

    /** @param {Element | null | undefined} line @param {KeyboardEvent} event */
    goTo(line, event) {
        const button = line?.querySelector("button");
        if (button) {
            event.preventDefault();
            button.focus();
            button.click();
        }
    }

    refresh() {
        const wanted = this.search.value.toLowerCase().split(/\s+/);
        const rows = this.rows.filter(({entry, words}) =>
            (this.statuses.size === 0 || this.statuses.has(entry.status)) &&
            wanted.every(word => words.includes(word)));
        if (this.order) {
            const {column, sign} = this.order;
            const collator = new Intl.Collator("en", {numeric: true});
            rows.sort((first, second) => {
                const [a, b] = [first, second].map(({entry}) => column < 0 ? entry.name : entry.cells[column].value);
                if (a === undefined || b === undefined) { // A case without a value comes last in both directions.
                    return Number(a === undefined) - Number(b === undefined);
                }
                return sign * (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));
            });
        }
        fill(this.body, rows.map(row => row.line));
        const all = counted(this.rows.length, "case");
        this.tally.value = rows.length === this.rows.length ? all : `${countText(rows.length)} of ${all}`;
        this.moveTabStop();
    }

    /** The Tab key stops at one case only, so that it gets past a long list. */
    moveTabStop() {
        this.body.querySelectorAll("[tabindex='0']").forEach(button => button.setAttribute("tabindex", "-1"));
        (this.body.querySelector("[aria-current] button") ?? this.body.querySelector("button"))?.setAttribute("tabindex", "0");
    }

    /** @param {Entry | undefined} entry */
    mark(entry) {
        for (const row of this.rows) {
            if (row.entry === entry) {
                row.line.setAttribute("aria-current", "true");
            } else {
                row.line.removeAttribute("aria-current");
            }
        }
        this.moveTabStop();
    }
}

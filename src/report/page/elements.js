// Builds the page's elements. Text only ever becomes a text node, so nothing in the data is markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tagName @param {Record<string, string>} attributes @param {Child[]} children
 */
function element(tagName, attributes = {}, ...children) {
    const made = document.createElement(tagName);
    for (const [name, value] of Object.entries(attributes)) {
        made.setAttribute(name, value);
    }
    return fill(made, children);
}

/** @template {Element} Parent @param {Parent} parent @param {Child[]} children */
function fill(parent, children) {
    parent.replaceChildren();
    for (const child of children) {
        if (child) {
            parent.append(child);
        }
    }
    return parent;
}

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The cells under these headings hold words, which stand on the left and may wrap. */
const WORDY_COLUMNS = ["site", "slowed by", "the host was"];

/**
 * A column whose cells are all empty is left out.
 * @param {string[]} headings @param {Child[][]} rows
 */
function table(headings, rows) {
    const used = headings.map((_, column) => column).filter(column => rows.some(row => row[column]));
    /** @param {"th" | "td"} tagName @param {Child[]} cells */
    const lineOf = (tagName, cells) => element("tr", {}, ...used.map(column =>
        element(tagName, WORDY_COLUMNS.includes(headings[column]) ? {class: "words"} : {}, cells[column])));
    const lines = rows.map(row => lineOf("td", row));
    const head = element("thead", {}, lineOf("th", headings));
    return rows.length > 0 &&
        element("div", {class: "scrolls", tabindex: "0"}, element("table", {}, head, fill(element("tbody"), lines)));
}

/**
 * Returns nothing if the section would be empty.
 * @param {string} id @param {string} title @param {Child[]} children
 */
function section(id, title, ...children) {
    return children.some(Boolean) && element("section", {id}, element("h3", {}, title), ...children);
}

/** @param {string} title */
function subheading(title) {
    return element("h4", {}, title);
}

/**
 * What the reader has opened stays open when a case is drawn again, as it is for another theme or for printing.
 * @type {Set<string>}
 */
const openFolds = new Set();

/**
 * Returns a `details` element, whose content is made when it is first opened.
 * @param {string} title @param {() => Child} content
 */
function folded(title, content) {
    const details = element("details", {}, element("summary", {}, title));
    const update = () => {
        openFolds[details.open ? "add" : "delete"](title);
        if (details.open && details.childNodes.length === 1) {
            details.append(content() || "");
        }
    };
    details.addEventListener("toggle", update);
    details.open = openFolds.has(title);
    update();
    return details;
}

/** @param {string} text */
function caption(text) {
    return text && element("p", {class: "caption"}, text);
}

/**
 * Lets a line break between the parts of a path or a name.
 * @param {string} text
 */
function breakable(text) {
    return text.split(/(?<=[@:/_])(?![\d:])/).flatMap(part => [part, element("wbr")]);
}

/** @param {string} text A line breaks only after one of its commas. */
function remarkCell(text) {
    const parts = text.split(/(?<=,) /).flatMap((part, index) => [index > 0 && " ", element("span", {}, part)]);
    return text && element("span", {class: "remark"}, ...parts);
}

/** @param {string} text @param {string} tone */
function tag(text, tone) {
    return element("span", {class: `tag ${tone}`}, text);
}

/** @param {string} kind @param {string} tone @param {string} text */
function message(kind, tone, text) {
    return element("p", {class: `message ${tone}`}, element("b", {}, `${kind} `), element("span", {}, text));
}

/** @param {{label: string, colour: string, value?: string}[]} entries */
function legend(entries) {
    return element("div", {class: "legend"}, ...entries.map(({label, colour, value}) =>
        element("span", {}, element("i", {style: `background: var(--${colour})`}), label,
                value && element("span", {class: "faint"}, ` ${value}`))));
}

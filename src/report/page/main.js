// Reads the document, and ties the list, the chosen case, the address and the theme together.

/** @returns {Report} */
function readReport() {
    const data = JSON.parse(byId("data").textContent ?? "");
    return data.comparison ? comparisonReport(data.comparison) : resultsReport(data);
}

/**
 * The theme follows the system's until the button is pressed. Paper is light, and its charts are drawn for its width.
 * @param {() => void} redraw
 */
function offerThemes(redraw) {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const button = byId("theme");
    /** @type {boolean | undefined} */
    let chosen;
    let isPrinting = false;
    const isDark = () => !isPrinting && (chosen ?? system.matches);
    const apply = () => {
        document.documentElement.classList.toggle("printing", isPrinting);
        document.documentElement.dataset.theme = isDark() ? "dark" : "light";
        button.textContent = isDark() ? "Light theme" : "Dark theme";
        redraw();
    };
    system.addEventListener("change", apply);
    for (const type of ["beforeprint", "afterprint"]) {
        addEventListener(type, () => {
            isPrinting = type === "beforeprint";
            apply();
        });
    }
    button.addEventListener("click", () => {
        chosen = !isDark();
        apply();
    });
    button.hidden = false;
    apply();
}

/**
 * Puts the case under the list whenever the window is too narrow for its widest table to stand beside it.
 * @param {number} columns The list has so many besides its names.
 */
function stackWhenNarrow(columns) {
    const narrow = matchMedia(`(max-width: ${Math.max(1200, 1000 + 85 * columns)}px)`);
    const apply = () => document.documentElement.classList.toggle("stacked", narrow.matches);
    narrow.addEventListener("change", apply);
    apply();
}

/** @param {Entry} entry */
function addressOf(entry) {
    return `#${new URLSearchParams({case: entry.name})}`;
}

/** @param {Report} report */
function showReport(report) {
    const {entries} = report;
    const addressedName = () => new URLSearchParams(location.hash.slice(1)).get("case");
    const addressed = () => {
        const name = addressedName();
        return name !== null ? entries.find(entry => entry.name === name)
            : entries.find(entry => toneOf(entry.status) === "bad") ?? entries.find(entry => entry.opensFirst) ?? entries[0];
    };
    let chosen = addressed();
    const redraw = () => {
        // If drawing throws, the last case's numbers must not stay up.
        fill(byId("detail"), [chosen ? caption("This case cannot be shown.")
            : entries.length === 0 ? caption("There are no cases.")
            : message("Not found", "warning", `This report has no case named '${addressedName()}'. Choose one from the list.`)]);
        byId("list").hidden = entries.length === 1 && Boolean(chosen);
        list.mark(chosen);
        if (chosen) {
            fill(byId("detail"), chosen.detail());
        }
        drawCharts();
    };
    const list = new CaseList(report, entry => {
        chosen = entry;
        location.replace(addressOf(entry));
        redraw();
    });
    addEventListener("hashchange", () => {
        const entry = addressed();
        if (!entry || entry !== chosen) {
            chosen = entry;
            redraw();
        }
    });

    document.title = `clgauge ${report.kind}`;
    fill(byId("kind"), [report.kind]);
    fill(byId("context"), report.context);
    fill(byId("notices"), [...report.notices, !chartLibrary() && message("No charts", "faint",
        "clgauge was built without Chart.js. Install libjs-chart.js or set CLGAUGE_CHART_JS, and build it again.")]);
    fill(byId("list"), list.parts);
    stackWhenNarrow(list.used.length);
    offerThemes(redraw);
    document.querySelector("[aria-current]")?.scrollIntoView({block: "nearest"});
}

function main() {
    try {
        showReport(readReport());
        performance.mark("shown");
    } catch (error) {
        byId("notices").append(message("Error", "bad", `this report cannot be shown: ${error}`));
        throw error;
    }
}

// A report of results: the columns of its list, and the sections of each case.

/**
 * Returns the sections from top to bottom. Each gives nothing if the case has nothing for it.
 * @returns {((test: Test, tests: Test[]) => Child)[]}
 */
function caseSections() {
    return [problemsOf, tilesOf, programOverview, standingsSection, searchSection, framesSection, timeSection,
            distributionSection, scalingSection, powerSection, measurementsSection, notesSection];
}

// These are titles of a test's `figures`.
const LISTED_FIGURES = ["wall clock", "kernels", "transfers", "frame p99", "energy"];
const TILED_FIGURES = ["wall clock", "kernels", "transfers", "frame latency", "energy", "cold call"];

/** Messages of these kinds stand above the numbers, and the others under them. */
const PROBLEM_KINDS = ["error", "warning"];

/** @param {Results} results @returns {Report} */
function resultsReport({run, subjects, cases}) {
    subjectNames = subjects;
    cases.forEach((test, index) => test.index = index);
    return {
        kind: "results",
        context: [contextOf(run.context)],
        notices: [!run.complete && message("Incomplete", "warning", "The run had not reached its end.")],
        headings: LISTED_FIGURES,
        entries: cases.map(test => ({
            name: test.name,
            status: test.status,
            opensFirst: Boolean(test.advice ?? test.loop ?? test.trials ?? test.standings),
            words: [test.name, test.machine, ...kernelNames(test)].join("\n"),
            cells: LISTED_FIGURES.map(title => {
                const [value, text = "", , doubts = ""] = test.figures?.[title] ?? [];
                return {value, text: text + (doubts.includes("partial") && text[0] !== ">" ? " (partial)" : "")};
            }),
            detail: () => [element("h2", {}, test.name, statusTag(test.status)), caption(dotted(test.machine, test.facts)),
                           ...caseSections().map(make => make(test, cases))],
        })),
    };
}

/** @param {Test} test */
function kernelNames({times}) {
    return (times?.rows ?? []).filter(([, subject]) => subjectNames[subject] === "kernel").map(row => row[3]);
}

/** @param {Context} context */
function contextOf({version, date, command, host, devices}) {
    const quoted = command.map(word => /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
    const lines = [
        element("code", {}, quoted.join(" ")),
        dotted(host.name, host.system, host.processor, version && `clgauge ${version}`),
        ...devices.map(device => dotted(device.name, device.platform, device.driver && `driver ${device.driver}`))];
    const title = dotted(...devices.map(device => device.name), host.name, date.replace("T", " ").replace("Z", " UTC"));
    return folded(title || "About this run", () => element("div", {}, ...lines.map(line => element("p", {}, line))));
}

/** @param {Test} test @param {boolean} areProblems */
function messagesOf({messages = []}, areProblems) {
    return messages.filter(([kind]) => PROBLEM_KINDS.includes(kind) === areProblems)
        .map(([kind, tone, text = ""]) => message(kind, tone, text));
}

/** @param {Test} test */
function problemsOf(test) {
    return element("div", {id: "problems"}, ...messagesOf(test, true),
        !test.figures ? caption("A case that failed shows no timings.")
            : toneOf(test.status) === "bad" && caption("The program failed. These figures are of what ran until then."));
}

/** @param {Test} test */
function tilesOf({figures = {}}) {
    return element("div", {class: "tiles"}, ...TILED_FIGURES.map(title => {
        const [value, text, spread, doubts] = figures[title] ?? [];
        const remark = spread && (title === "energy" ? "" : "median ") + plusMinus(spread);
        return Boolean(value || doubts) && element("div", {class: "tile"}, element("span", {}, title),
            element("b", {}, text), element("span", {}, dotted(remark, doubts)));
    }));
}

/** @param {Test} test */
function notesSection(test) {
    return section("notes", "Notes", ...messagesOf(test, false));
}
